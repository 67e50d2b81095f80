package memfile

import (
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

// Export writes a project's notes as a memory file: a section for each kind and a
// bullet for each note, the oldest first. A comment holds its id, its date and a checksum, by which Parse knows it again.
func Export(out io.Writer, project string, notes []afterword.Note) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# Memory of %s\n", OneLine(project))
	notes = slices.SortedStableFunc(slices.Values(notes), func(a, b afterword.Note) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, section := range []struct {
		kind    afterword.Kind
		heading string
	}{
		{afterword.KindConstraint, "Constraints"}, {afterword.KindPreference, "Preferences"}, {afterword.KindDecision, "Decisions"},
		{afterword.KindPitfall, "Pitfalls"}, {afterword.KindPattern, "Patterns"}, {afterword.KindLearning, "Learnings"},
		{afterword.KindLesson, "Lessons"}, {afterword.KindFinding, "Findings"}, {afterword.KindContext, "Useful context"},
	} {
		heading := "\n## " + section.heading + "\n\n"
		for _, note := range notes {
			if note.Kind == section.kind {
				text.WriteString(heading + exported(note))
				heading = ""
			}
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func exported(note afterword.Note) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(brief.Printable(note.Text)), "\n")
	if level, _ := markedHeading(first); level > 0 || fenceMark(first) != "" || isRule(first) {
		first = `\` + first
	}
	if len(note.Files) > 0 && !strings.Contains(note.Text, note.Files[0]) {
		first += " (" + OneLine(strings.Join(note.Files, ", ")) + ")"
	}
	if note.Fix != "" {
		rest += "\nFix: " + OneLine(note.Fix)
	}
	first, rest = "- "+defuseComments(first), indented(strings.TrimLeft(rest, "\n"))
	return fmt.Sprintf("%s <!-- %s, %s, %s -->\n%s", first, note.ID, note.CreatedAt.Format(time.DateOnly), checksum(first+"\n"+rest), rest)
}

func checksum(text string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(Identity(text))))
}

var exportComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*) <!-- (\w+), (\d{4}-\d\d-\d\d), ([0-9a-f]{8}) -->\s*$`)
})

// recogniseExported gives the entries that Export wrote, and nobody edited, their note's id and date.
func (r *reader) recogniseExported(lines []string) {
	for i := range r.Entries {
		e := &r.Entries[i]
		if !strings.Contains(lines[e.First-1], "<!--") {
			continue
		}
		m := exportComment().FindStringSubmatch(lines[e.First-1])
		if m != nil && m[4] == checksum(m[1]+"\n"+strings.Join(lines[e.First:e.Last], "\n")) {
			e.Exported = m[2]
			e.Date, _ = time.Parse(time.DateOnly, m[3]) // no such day is no date
		}
	}
}

// defuseComments keeps a note from opening a comment that would hide the notes after it.
func defuseComments(text string) string { return strings.ReplaceAll(text, "<!--", "&lt;!--") }

// indented keeps a note's further lines inside its bullet: none opens a heading, and no fence is left open.
func indented(text string) string {
	var out strings.Builder
	openFence := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		_, bare := splitIndent(line)
		switch level, _ := markedHeading(bare); {
		case openFence != "":
			if strings.HasPrefix(bare, openFence) && strings.Trim(bare, openFence[:1]) == "" {
				openFence = ""
			}
		case fenceMark(bare) != "":
			openFence = fenceMark(bare)
		case level > 0 || isRule(bare):
			line = `\` + bare
		default:
			line = defuseComments(line)
		}
		out.WriteString(strings.TrimRight("  "+line, " ") + "\n")
	}
	if openFence != "" {
		out.WriteString("  " + openFence + "\n")
	}
	return out.String()
}
