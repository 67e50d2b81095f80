// Package note owns notes: their one write path, their history, their confidence and their SQL.
package note

import (
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/index"
)

// Record is a note as it is stored.
type Record struct {
	afterword.Note
	Traits
	Shelf     string
	Num       int64
	ProjectID string
	// Events is the note's evidence, oldest first.
	Events []Event
}

// Traits are what the rules need to know of a note, and its readers do not.
type Traits struct {
	// Start is the confidence that the note began with.
	Start float64 `json:"start,omitempty"`
	// Lasting, Quiet and Occasion are as in a finding.
	Lasting  bool   `json:"lasting,omitempty"`
	Quiet    bool   `json:"quiet,omitempty"`
	Occasion string `json:"occasion,omitempty"`
	// EndedBy says what retired or superseded the note, and so whether a learner may bring it back.
	EndedBy Ender `json:"ended_by,omitempty"`
	// Unaccepted makes a retired note return as a proposal.
	Unaccepted bool `json:"unaccepted,omitempty"`
	// ToReplace is the note that a proposal supersedes when it is accepted.
	ToReplace string `json:"to_replace,omitempty"`
	// CopyOf is the note that this one, in a worker's notebook, was copied from.
	CopyOf string `json:"copy_of,omitempty"`
}

// Ender is what took a note out of use.
type Ender string

// A learner never undoes what someone did; it may undo decay, and its own work.
const (
	BySomeone Ender = "someone"
	ByDecay   Ender = "decay"
	ByLearner Ender = "learner"
)

// Live reports whether the note is active or proposed.
func (r *Record) Live() bool {
	return r.State == afterword.StateActive || r.State == afterword.StateProposed
}

// Standing reports whether the note is of the sort that belongs in every brief.
func (r *Record) Standing() bool {
	return isRule(r.Kind) && len(r.Files) == 0 && r.WhenCommand == "" && r.WhenFile == ""
}

func isRule(kind afterword.Kind) bool {
	return kind == afterword.KindConstraint || kind == afterword.KindPreference
}

// The values of the column "reach".
const (
	reachStanding = "standing"
	reachTrigger  = "trigger"
)

func (r *Record) reach() string {
	switch {
	case r.State != afterword.StateActive:
		return ""
	case r.Standing():
		return reachStanding
	case r.WhenCommand != "" || r.WhenFile != "":
		return reachTrigger
	}
	return ""
}

// IndexKey returns the note's name in the search index.
func (r *Record) IndexKey() index.Key {
	if r.State == afterword.StateActive {
		return index.Key{Shelf: r.Shelf, Num: r.Num}
	}
	return index.Key{Shelf: PastShelf(r.Shelf), Num: r.Num}
}

// SearchText returns the words that the note is found by.
func (r *Record) SearchText() string {
	parts := []string{r.Text}
	if r.Lesson != nil {
		parts = []string{r.Lesson.Family, r.Text}
	}
	return strings.Join(slices.Concat(parts, r.Tags, r.Files), "\n")
}

// FileLabel returns the label of the notes that are anchored to a path, or to a symbol in it.
func FileLabel(anchor string) string {
	path, _, _ := strings.Cut(anchor, "#")
	return "file:" + path
}

// tagLabel returns the label of the notes that have a tag.
func tagLabel(tag string) string { return "tag:" + strings.ToLower(tag) }

// Labels returns the note's rows in the table of labels.
func (r *Record) Labels() []string {
	var labels []string
	for _, anchor := range r.Files {
		labels = append(labels, FileLabel(anchor))
	}
	for _, tag := range r.Tags {
		labels = append(labels, tagLabel(tag))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Public returns the records as callers see them.
func Public(records []*Record) []afterword.Note {
	notes := make([]afterword.Note, len(records))
	for i, record := range records {
		notes[i] = record.Note
	}
	return notes
}
