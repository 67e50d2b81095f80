package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/afterword/afterword/internal/gitcmd"
)

// Symbols are found by their spelling and not by parsing, so that every language works alike.

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}

// symbolNames splits "Cart.total()" or "money::round" into names. A line range such as "L10-L20" has none.
func symbolNames(symbol string) []string {
	if strings.Trim(symbol, "L0123456789-") == "" {
		return nil
	}
	return strings.FieldsFunc(symbol, func(r rune) bool { return !isNameRune(r) })
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc"}, strings.ToLower(path.Ext(file)))
}

// mentionsAll reports whether a file has each name as a whole word. In code a comment does not count; in prose, where
// a symbol is a heading, case does not.
func mentionsAll(file, source string, names []string) bool {
	if isProse(file) {
		source = strings.ToLower(source)
		return !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(source, strings.ToLower(name)) })
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !mentions(source, name) })
}

func mentions(source, name string) bool {
	for line := range strings.Lines(source) {
		if strings.Contains(line, name) {
			if _, _, ok := cutWord(withoutComment(line), name); ok {
				return true
			}
		}
	}
	return false
}

func withoutComment(line string) string {
	line = " " + strings.TrimSpace(line)
	if strings.HasPrefix(line, " * ") || strings.HasPrefix(line, " -- ") || strings.HasPrefix(line, " /*") && !strings.Contains(line, "*/ ") {
		return ""
	}
	for _, opener := range []string{" //", " # "} {
		line, _, _ = strings.Cut(line, opener)
	}
	return strings.TrimSpace(line)
}

// cutWord cuts line round the first place where name is a whole word.
func cutWord(line, name string) (before, after string, found bool) {
	for from := 0; ; from += len(name) {
		at := strings.Index(line[from:], name)
		if at < 0 {
			return "", "", false
		}
		from += at
		before, after = line[:from], line[from+len(name):]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !isNameRune(previous) && !isNameRune(next) {
			return before, after, true
		}
	}
}

// defines reports whether a line of code looks like the definition of name, rather than a use.
func defines(line, name string) bool {
	before, after, ok := cutWord(withoutComment(line), name)
	words := strings.Fields(strings.ToLower(strings.TrimSuffix(before, "self.")))
	after = strings.TrimSpace(after)
	if !ok || slices.ContainsFunc(words, startsUse) || strings.Contains(after, "require(") {
		return false
	}
	if len(words) == 0 { // a constant, or a method of a class
		return strings.HasPrefix(after, "= ") ||
			strings.HasPrefix(after, "(") && strings.HasSuffix(after, "{") && strings.Count(after, "(") == strings.Count(after, ")")
	}
	if startsDefinition(words[len(words)-1]) || words[0] == "func" && strings.Count(before, "(") == 1 && strings.HasSuffix(before, ") ") {
		return true
	}
	// A function after its modifiers and result type, as in C or Java.
	return strings.HasPrefix(after, "(") && !strings.HasSuffix(after, ";") && words[0] != "if" && !strings.ContainsAny(before, "=(.\"'+|!{") &&
		!strings.HasSuffix(before, ": ") && !strings.HasSuffix(before, ", ")
}

func startsDefinition(word string) bool {
	switch word {
	case "func", "function", "function*", "def", "defp", "defmodule", "fn", "fun", "sub", "proc", "procedure", "#define", "macro_rules!",
		"class", "struct", "enum", "trait", "interface", "protocol", "type", "typealias", "record", "object", "module", "namespace",
		"const", "let", "var", "val", "static", "table", "view", "exists", "message", "service", "rpc":
		return true
	}
	return false
}

func startsUse(word string) bool {
	switch word {
	case "import", "from", "use", "using", "return", "await", "yield", "new", "throw", "raise", "assert", "defer", "go",
		"while", "for", "elif", "else", "case", "switch", "match", "with", "in", "puts", "echo", "drop", "alter":
		return true
	}
	return false
}

// movedSymbol returns the one file that has gained a definition of the anchor's symbol since commit, or "".
func (c *checker) movedSymbol(ctx context.Context, was anchor, commit string) string {
	names := symbolNames(was.symbol)
	if len(names) == 0 || isProse(was.path) {
		return ""
	}
	name := names[len(names)-1]
	files := slices.DeleteFunc(c.definers(ctx, name, ""), func(file string) bool {
		source, _ := c.read(file)
		return !mentionsAll(file, source, names)
	})
	if len(files) > 0 && isHash(commit) {
		namesakes := c.definers(ctx, name, commit, files[:min(len(files), maxCompared)]...)
		files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(namesakes, file) })
	}
	if len(files) > 1 {
		files = slices.DeleteFunc(files, func(file string) bool {
			return path.Ext(file) != path.Ext(was.path) || isTest(file) != isTest(was.path)
		})
	}
	if len(files) != 1 || ctx.Err() != nil {
		return ""
	}
	return files[0]
}

func isTest(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "test" || word == "tests" || word == "spec" || word == "mock" || word == "mocks"
	})
}

// definers lists the files that define name.
func (h *history) definers(ctx context.Context, name, commit string, within ...string) []string {
	matches, _ := h.grep(ctx, name, commit, within...)
	maps.DeleteFunc(matches, func(file string, lines []string) bool {
		return isProse(file) || !slices.ContainsFunc(lines, func(line string) bool { return defines(line, name) })
	})
	return slices.Sorted(maps.Keys(matches))
}

// grep returns, by file, the lines that hold the word name: at a commit, or else in the working tree.
func (h *history) grep(ctx context.Context, name, commit string, within ...string) (map[string][]string, error) {
	if !h.tree.InRepository {
		return nil, errors.New("not in a repository")
	}
	args := []string{"grep", "-I", "-z", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules",
		"-e", name, cmp.Or(commit, "--untracked"), "--"}
	out, err := h.git().Text(ctx, append(args, within...)...)
	if err != nil && gitcmd.ExitCode(err) != 1 { // 1 means that nothing matched
		return nil, err
	}
	matches := map[string][]string{}
	for match := range strings.Lines(out) {
		file, line, _ := strings.Cut(strings.TrimPrefix(match, commit+":"), "\x00")
		matches[file] = append(matches[file], line)
	}
	return matches, nil
}
