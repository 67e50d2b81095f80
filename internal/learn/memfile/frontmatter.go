package memfile

import (
	"slices"
	"strings"
)

// frontMatter is the YAML head of a file, as far as it describes a note.
type frontMatter struct {
	lines  int
	values map[string]string
}

func readFrontMatter(lines []string) frontMatter {
	if strings.TrimSpace(lines[0]) != "---" {
		return frontMatter{}
	}
	values := map[string]string{}
	for i, line := range lines[1:] {
		key, value, isPair := strings.Cut(strings.TrimSpace(line), ":")
		switch {
		case key == "---" && len(values) > 0:
			return frontMatter{i + 2, values}
		case isPair && !strings.ContainsAny(key, " *#"):
			values[key] = strings.Trim(value, ` "'>|`)
		case len(values) == 0:
			return frontMatter{} // the dashes were a rule
		}
	}
	return frontMatter{}
}

// wholeFile reads a file that is one note, as Claude Code's memory files are.
func (r *reader) wholeFile(matter frontMatter, root *section) bool {
	if matter.values["name"] == "" || matter.values["type"] == "" {
		return false
	}
	root.blocks = slices.DeleteFunc(root.blocks, func(b *block) bool { return b.typ == paragraph && isFiller(b.text) })
	text := strings.TrimSpace(matter.values["description"] + "\n" + sectionText(root))
	if len(text) > longest {
		return false
	}
	sc := scope{role: lesson}
	if matter.values["type"] != "feedback" {
		sc.role = reference
	}
	for _, key := range []string{"modified", "updated", "date", "created"} {
		if d, ok := findDate(matter.values[key]); ok && sc.date.IsZero() {
			sc.date = r.resolve(d, 1)
		}
	}
	r.add(text, Span{1, root.Last}, sc)
	return true
}
