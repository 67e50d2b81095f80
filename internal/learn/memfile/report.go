package memfile

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Report is what a loop writes about its run.
type Report struct {
	Date time.Time
	// Reason is why the loop stopped, in one word: done, thrash, hard-cap, interrupted or blocked.
	Reason        string
	Goal, Outcome string
	Failures      []Failure
	Lessons       []string
	Run           string
}

// Failure is a failed check, with its fix if it later passed.
type Failure struct{ What, Fix string }

// String returns the entry as Markdown. Each value stays on its own line, so
// nothing that an agent or a tool printed can open a heading or a fence.
func (r Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s — %s\n", r.Date.UTC().Format(time.DateOnly), r.Reason)
	bullet := func(name, value string) {
		if value = OneLine(value); value != "" {
			fmt.Fprintf(&out, "- %s: %s\n", name, value)
		}
	}
	bullet(goalField, r.Goal)
	bullet(outcomeField, r.Outcome)
	for _, failure := range r.Failures {
		bullet(failedField, failure.What)
		bullet(fixField, failure.Fix)
	}
	for _, lesson := range r.Lessons {
		bullet(lessonField, lesson)
	}
	bullet(runField, r.Run)
	return out.String()
}

// Lesson returns the entry that reading a report with this lesson will give, and false if it is filler.
func Lesson(text string) (Entry, bool) {
	entries := Parse(Report{Date: time.Unix(0, 0), Reason: "done", Goal: "-", Outcome: "-", Lessons: []string{text}}.String()).Entries
	if len(entries) == 0 {
		return Entry{}, false
	}
	return entries[0], true
}

// OneLine folds white space and drops control characters.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
