// Package memfile reads and writes the Markdown and text files in which people
// and their agents keep lessons. Parse turns a file into entries that make sense
// alone, Append adds a run's entry, and Compact moves rot to an archive.
package memfile

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

// Entry is one lesson of a memory file.
type Entry struct {
	Span
	// Text carries the headings that it needs to be understood alone.
	Text string
	// Kind is a note's kind. It is never a standing one: a file arrives with a
	// clone, so it cannot put itself into every prompt.
	Kind afterword.Kind
	// Date is the day that the file gives, or zero.
	Date time.Time
	// Journal is set for what a dated or numbered entry says; the rest is guidance.
	Journal bool
	// FailedRun is the id of the run whose failed check this entry restates.
	FailedRun string
	// Exported is the id of the note that [Export] wrote this entry from, unless the entry was edited since.
	Exported string
	// Quiet is set for what is worth finding, but not worth a place in a prompt.
	Quiet bool

	describes bool // it is an inventory or an overview, and gives no advice
}

// Run is a loop's entry about one run, as far as the next run needs it.
type Run struct {
	Span
	Date          time.Time
	Goal, Outcome string
}

// File is what a memory file holds.
type File struct {
	// Entries are in the file's order and may repeat each other.
	Entries []Entry
	// Runs are the entries that name a goal and an outcome, in the file's order.
	Runs []Run
	// Warnings name what could not be read for certain, each with its line.
	Warnings []string

	filler []Span
	logs   []*section
}

// Parse reads the text of a memory file, whose lines end in "\n".
func Parse(text string) File {
	lines := strings.Split(text, "\n")
	spaces := strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\n", " ") // no new line: compaction depends on their numbers
	for i, line := range lines {
		lines[i] = spaces.Replace(brief.Printable(line))
	}
	blankBriefs(lines)
	r := reader{order: orderOf(lines)}
	matter := readFrontMatter(lines)
	root := outline(lines, matter.lines)
	adoptReflections(root)
	if !r.wholeFile(matter, root) {
		r.document(root)
	}
	r.quietenGenerated(lines)
	r.recogniseExported(lines)
	slices.SortStableFunc(r.Entries, func(a, b Entry) int { return a.First - b.First })
	return r.File
}

// blankBriefs empties the lines of a brief that was pasted into the file, so that nothing is learned from it.
func blankBriefs(lines []string) {
	inEntry := false
	for i, line := range lines {
		inEntry = brief.Echoes(line) || inEntry && strings.HasPrefix(strings.TrimSpace(line), "|")
		if inEntry || line != "" && brief.Strip(line) == "" {
			lines[i] = ""
		}
	}
}

// Distinct returns the entries without repeats. Of equal ones it keeps
// guidance before a journal entry, and then the latest.
func (f File) Distinct() []Entry {
	best := map[string]int{}
	kept := make([]bool, len(f.Entries))
	for i, e := range f.Entries {
		key := Identity(e.Text)
		at, seen := best[key]
		if old := f.Entries[at]; seen && (!old.Journal || e.Journal && e.Date.Before(old.Date)) {
			continue
		} else if seen {
			kept[at] = false
		}
		best[key], kept[i] = i, true
	}
	entries := make([]Entry, 0, len(best))
	for i, e := range f.Entries {
		if kept[i] {
			entries = append(entries, e)
		}
	}
	return entries
}

// Identity is equal for texts that differ only in case, spacing and closing punctuation.
func Identity(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), " ")), ".!;,。！ ")
}
