package convention

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// testLayout finds where each language's tests go and what they are called. Go's toolchain leaves no choice in either.
func (r *repository) testLayout() []convention {
	samples := r.samples(func(f file) string {
		if f.testName == "" || f.language == "Go" {
			return ""
		}
		return f.language
	})
	var found []convention
	for _, language := range sortedKeys(samples) {
		s := samples[language]
		var places, names poll
		for _, f := range s.files {
			places.add(testPlaces(f)...)
			names.add(f.testName+f.ext, f.testName+".*")
		}
		// Of two answers that both hold, the narrower says more.
		if all := places.winners(); len(all) > 0 {
			place := slices.MaxFunc(all, func(a, b string) int { return strings.Count(a, "under") - strings.Count(b, "under") })
			found = append(found, convention{key: "test-place:" + language, kind: typeStructure,
				rule: fmt.Sprintf("Add %s tests %s", language, place), support: places.support(place, s.of("tests")), trigger: s.beforeEdit()})
		}
		if all := names.winners(); len(all) > 0 {
			name := slices.MaxFunc(all, func(a, b string) int { return len(a) - len(b) })
			found = append(found, convention{key: "test-name:" + language, kind: typeNaming,
				rule: fmt.Sprintf("Name %s test files %s", language, code(name)), support: names.support(name, s.of("tests"))})
		}
	}
	return found
}

func testPlaces(f file) []string {
	folder := testFolder(f.dir)
	if folder == "" {
		return []string{"beside the code that they test"}
	}
	return []string{"under " + code(folder+"/"), "in a " + code(path.Base(folder)+"/") + " folder"}
}

type namePatterns struct{ numbered, kebab, snake, camel, pascal *regexp.Regexp }

var nameShapes = sync.OnceValue(func() namePatterns {
	re := regexp.MustCompile
	return namePatterns{
		numbered: re(`^(V?\d+(?:-\d\d-\d\d)?)[-_]+\D`),
		kebab:    re(`^[a-z0-9]+(-[a-z0-9]+)+$`),
		snake:    re(`^[a-z0-9]+(_[a-z0-9]+)+$`),
		camel:    re(`^[a-z][a-z0-9]*([A-Z][a-z0-9]*)+$`),
		pascal:   re(`^([A-Z]+[a-z0-9]+)+[A-Z]*$`),
	}
})

// fileNames finds the case of file names, in the languages that do not settle it, and folders of numbered files.
func (r *repository) fileNames() []convention {
	samples := r.samples(func(f file) string {
		free := slices.Contains([]string{"TypeScript", "JavaScript", "Vue", "C and C++", "shell"}, f.language)
		// A name of one lower-case word fits most cases, so it casts no vote.
		if !free || f.inTests || f.stem == strings.ToLower(f.stem) && !strings.ContainsAny(f.stem, "-_") {
			return ""
		}
		return f.ext
	})
	var found []convention
	for _, ext := range sortedKeys(samples) {
		s := samples[ext]
		var cases poll
		for _, f := range s.files {
			cases.add(caseOf(f.stem))
		}
		if style, ok := cases.winner(); ok {
			what := languageOf(ext) + " module"
			if slices.Contains([]string{".tsx", ".jsx", ".vue"}, ext) {
				what = "component"
			} else if ext == ".sh" {
				what = "shell script"
			}
			found = append(found, convention{key: "name-case:" + ext, kind: typeNaming,
				rule: fmt.Sprintf("Name a new %s's %s file in %s", what, code(ext), style), support: cases.support(style, s.of("files"))})
		}
	}
	return append(found, r.numberedFolders()...)
}

func caseOf(stem string) string {
	switch shapes := nameShapes(); {
	case shapes.kebab.MatchString(stem):
		return "kebab-case"
	case shapes.snake.MatchString(stem):
		return "snake_case"
	case shapes.camel.MatchString(stem):
		return "camelCase"
	case shapes.pascal.MatchString(stem):
		return "PascalCase"
	}
	return ""
}

// maxPerMiner keeps a repository of many like folders from filling the store with one kind of convention.
const maxPerMiner = 12

func (r *repository) numberedFolders() []convention {
	folders, latest := polls{}, map[string]string{}
	for _, f := range r.files {
		if f.inTests || f.dir == "." {
			continue
		}
		shape := ""
		if parts := nameShapes().numbered.FindStringSubmatch(f.stem); parts != nil {
			shape = numberShape(parts[1])
			latest[f.dir] = max(latest[f.dir], path.Base(f.path))
		}
		folders.of(f.dir).add(shape)
	}
	var found []convention
	for _, dir := range folders.busiest() {
		if shape, ok := folders[dir].winner(); ok && len(found) < maxPerMiner {
			found = append(found, convention{key: "numbered:" + dir, kind: typeNaming,
				rule:    fmt.Sprintf("Start the name of a new file in %s with %s", code(dir+"/"), shape),
				support: folders[dir].support(shape, "files") + ", such as " + code(latest[dir])})
		}
	}
	return found
}

func numberShape(number string) string {
	switch {
	case number[0] == 'V':
		return "`V` and the next version"
	case strings.Contains(number, "-") || len(number) == len("20060102"):
		return "the date"
	case len(number) > len("20060102"):
		return "a timestamp"
	case len(number) > 1:
		return fmt.Sprintf("the next number, in %d digits", len(number))
	}
	return "the next number"
}

// homes finds the folder that holds a sort of file: those of one extension, or with one last word, like "UserController".
func (r *repository) homes() []convention {
	samples := r.samples(sortOf)
	var found []convention
	for _, sort := range sortedKeys(samples) {
		s := samples[sort]
		var folders poll
		for _, f := range s.files {
			var ancestors []string
			for dir := f.dir; dir != "."; dir = path.Dir(dir) {
				ancestors = append(ancestors, dir)
			}
			folders.add(ancestors...)
		}
		all := folders.winners()
		if len(all) == 0 || len(found) == maxPerMiner {
			continue
		}
		if home := slices.MaxFunc(all, func(a, b string) int { return len(a) - len(b) }); isSpecific(home) {
			found = append(found, convention{key: "home:" + sort, kind: typeStructure,
				rule: fmt.Sprintf("Add a new %s under %s", sort, code(home+"/")), support: folders.support(home, s.of("files"))})
		}
	}
	return found
}

// isSpecific is false for a folder like "src" that holds most of the code anyway.
func isSpecific(dir string) bool {
	return !slices.Contains([]string{"src", "lib", "app", "packages", "pkg", "internal", "apps"}, path.Base(dir))
}

var role = sync.OnceValue(func() *regexp.Regexp {
	const roles = `controller|service|handler|repository|model|route|middleware|command|job|worker|serializer|resolver|reducer|store|schema|migration|provider|adapter`
	return regexp.MustCompile(`[._-](` + roles + `)$|[a-z]((?i:` + roles + `))$`)
})

func sortOf(f file) string {
	if f.inTests {
		return ""
	}
	switch f.ext {
	case ".sql":
		return "SQL file"
	case ".proto":
		return "protobuf file"
	case ".graphql":
		return "GraphQL file"
	case ".tf":
		return "Terraform file"
	case ".sh":
		return "shell script"
	}
	name := strings.TrimSuffix(path.Base(f.path), f.ext)
	if parts := role().FindStringSubmatch(name); parts != nil && f.language != "" && (parts[2] == "" || parts[2] != strings.ToLower(parts[2])) {
		return strings.ToLower(parts[1] + parts[2])
	}
	switch {
	case (f.ext == ".tsx" || f.ext == ".jsx" || f.ext == ".vue") && caseOf(f.stem) == "PascalCase":
		return "UI component"
	case (f.language == "TypeScript" || f.language == "JavaScript") && strings.HasPrefix(f.stem, "use") && caseOf(f.stem) == "camelCase":
		return "React hook"
	}
	return ""
}
