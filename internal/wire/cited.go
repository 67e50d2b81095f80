package wire

import (
	"regexp"
	"slices"
	"sync"
)

var noteID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bn_[a-z0-9]+`) })

// NoteIDs returns the words in text that look like a note's id, each once.
func NoteIDs(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(noteID().FindAllString(text, -1))))
}
