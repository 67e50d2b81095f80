package convention

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// file is a path, taken apart.
type file struct {
	path, dir, ext string
	stem           string // the name up to its first dot
	language       string // empty unless it is source code
	testName       string // for a test, the shape of its name, such as "*.test.ts"
	inTests        bool   // it is a test, or lies among tests
	isNew          bool
}

var testName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(test_).+$|^.+?([._-](?:test|spec)|Tests?|Spec)$`)
})

func describe(name string, isNew bool) file {
	base := path.Base(name)
	f := file{path: name, dir: path.Dir(name), ext: path.Ext(base), isNew: isNew}
	f.stem, _, _ = strings.Cut(base, ".")
	f.language = languageOf(f.ext)
	if parts := testName().FindStringSubmatch(strings.TrimSuffix(base, f.ext)); parts != nil && f.language != "" {
		f.testName = parts[1] + "*" + parts[2]
	}
	f.inTests = f.testName != "" || testFolder(f.dir) != ""
	return f
}

func languageOf(ext string) string {
	switch ext {
	case ".go":
		return "Go"
	case ".py":
		return "Python"
	case ".ts", ".tsx", ".mts":
		return "TypeScript"
	case ".js", ".jsx", ".mjs", ".cjs":
		return "JavaScript"
	case ".rs":
		return "Rust"
	case ".java":
		return "Java"
	case ".kt":
		return "Kotlin"
	case ".cs":
		return "C#"
	case ".c", ".h", ".cc", ".cpp", ".hpp":
		return "C and C++"
	case ".rb":
		return "Ruby"
	case ".php":
		return "PHP"
	case ".swift":
		return "Swift"
	case ".ex", ".exs":
		return "Elixir"
	case ".dart":
		return "Dart"
	case ".vue":
		return "Vue"
	case ".sh":
		return "shell"
	}
	return ""
}

// testFolder returns dir up to its first folder of tests, or "".
func testFolder(dir string) string {
	parts := strings.Split(dir, "/")
	i := slices.IndexFunc(parts, func(part string) bool {
		return slices.Contains([]string{"__tests__", "tests", "test", "spec", "specs", "e2e"}, strings.ToLower(part))
	})
	return strings.Join(parts[:i+1], "/")
}

// isOurs leaves out what was copied in or generated, and names that could not stand in a note as they are.
func isOurs(name string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		switch part {
		case "vendor", "node_modules", "third_party", "testdata", "fixtures", "__snapshots__", "dist", "generated", ".venv", ".yarn":
			return false
		}
	}
	const maxPath = 300
	return len(name) <= maxPath && !strings.ContainsFunc(name, func(r rune) bool { return r == '`' || r == '#' || r == unicode.ReplacementChar || unicode.IsControl(r) })
}

// isLock reports whether a package manager keeps the file in step by itself.
func isLock(name string) bool {
	base := path.Base(name)
	return base == "go.sum" || strings.HasSuffix(base, ".lock") || strings.Contains(base, "-lock.") || base == "bun.lockb"
}

func isChangelog(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return languageOf(path.Ext(name)) == "" && slices.Contains([]string{"changelog", "changes", "news", "history", "release_notes", "release-notes"}, stem)
}

// isConfig reports whether a tool dictates the file's form, as for "vite.config.js".
func (f file) isConfig() bool { return f.stem == "" || strings.Contains(path.Base(f.path), ".config.") }

func code(text string) string { return "`" + text + "`" }
