package memfile

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

// Export writes a project's notes as a memory file: a section for each kind and a
// bullet for each note, the oldest first. Ids and dates stand in comments, which Parse passes over.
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
	text := fmt.Sprintf("- %s <!-- %s, %s -->\n", defuseComments(first), note.ID, note.CreatedAt.Format(time.DateOnly))
	return text + indented(strings.TrimLeft(rest, "\n"))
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
