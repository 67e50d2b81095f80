package pilot

import (
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword/internal/textfile"
)

// Pilot bounds nothing, and one value over the store's limits would refuse the whole import.
// These bounds leave room for masking, which can lengthen a text.
const (
	maxText  = 12 << 10
	maxAside = 600 // an example or a context
	maxName  = 500
	maxTags  = 50
	maxCount = 1e12
	maxUSD   = 1e6
)

func (d *Data) fitLimits() {
	for i := range d.Runs {
		run := &d.Runs[i]
		run.Task = shorten(run.Task, maxText)
		clip(&run.Project, &run.TaskID, &run.Model, &run.Commit, &run.Branch, &run.PRURL)
	}
	for i := range d.Notes {
		note := &d.Notes[i]
		tooLong := func(name string) bool { return len(name) > maxName }
		note.Tags, note.Files = distinct(slices.DeleteFunc(note.Tags, tooLong)), slices.DeleteFunc(note.Files, tooLong)
		note.Tags = note.Tags[:min(len(note.Tags), maxTags)]
		clip(&note.Ref, &note.Category)
		for j := range note.Projects {
			clip(&note.Projects[j])
		}
	}
}

func clip(names ...*string) {
	for _, name := range names {
		*name = textfile.Clip(*name, maxName)
	}
}

// shorten cuts what a note could not hold, and says so. The whole stays in Pilot's folder, under the note's Ref.
// A text with nothing to see becomes empty.
func shorten(text string, limit int) string {
	text = strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")
	switch {
	case !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }):
		return ""
	case len(text) > limit:
		return textfile.Clip(text, limit) + " [cut; the rest is in Pilot's data]"
	}
	return text
}
