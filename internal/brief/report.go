package brief

import (
	"fmt"
	"slices"
	"strings"
)

// Chapter is a section of a report, which has its heading even when it is empty.
type Chapter struct {
	Heading string
	Entries []string
	// Total is how many entries there are, if Entries holds only the first of them.
	Total int
	// Command shows what is left out.
	Command string
	// NewestFirst marks a log: as many of its first entries as fit are shown, in reverse.
	NewestFirst bool
}

func (c Chapter) total() int { return max(c.Total, len(c.Entries)) }

func (c Chapter) rest(shown int) string {
	switch {
	case c.total() == 0:
		return "- none\n"
	case shown == c.total():
		return ""
	}
	return fmt.Sprintf("- (%d more: `%s`)\n", c.total()-shown, c.Command)
}

// Report lays chapters out under a title within maxBytes, and returns the positions of the entries that it shows.
// If not even the headings fit, it returns those and false.
func Report(title string, chapters []Chapter, maxBytes int) (text string, shown [][]int, fits bool) {
	sections := make([]Section, len(chapters))
	room := maxBytes - len("# "+title+"\n")
	for i, chapter := range chapters {
		sections[i] = Section{Entries: chapter.Entries, Unbroken: chapter.NewestFirst}
		room -= len("\n## "+chapter.Heading+"\n") + len(chapter.rest(chapter.total()))
	}
	// Saying what a chapter left out takes room too, which may make another leave something out.
	cut := make([]bool, len(chapters))
	for settled := false; !settled; {
		shown, settled = Fit(sections, room), true
		for i, chapter := range chapters {
			if !cut[i] && len(shown[i]) < chapter.total() {
				cut[i], settled, room = true, false, room-len(chapter.rest(0))
			}
		}
	}
	var report strings.Builder
	report.WriteString("# " + title + "\n")
	for i, chapter := range chapters {
		lines := append(Pick(chapter.Entries, shown[i]), chapter.rest(len(shown[i])))
		if chapter.NewestFirst {
			slices.Reverse(lines)
		}
		report.WriteString("\n## " + chapter.Heading + "\n" + strings.Join(lines, ""))
	}
	return report.String(), shown, report.Len() <= maxBytes
}
