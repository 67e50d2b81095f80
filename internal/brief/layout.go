package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
)

const (
	title           = "# Afterword: notes from earlier work\n"
	standingHeading = "\n## Standing notes\n"
	taskHeading     = "\n## For this task\n"
	passageHeading  = "\n## From the project's documents\n"
	omittedPrefix   = "(Afterword left out "
)

func omittedLine(count int) string {
	return fmt.Sprintf("\n%s%d more: see `afterword list`, or raise `brief --budget`.)\n", omittedPrefix, count)
}

// Layout fits a brief's notes and passages into maxBytes and writes its text. What does not fit is dropped and added
// to Omitted. Stale notes go after the others. A laid-out brief can be laid out again, as after marking stale notes.
func Layout(chosen afterword.BriefResponse, maxBytes int) afterword.BriefResponse {
	var standing, task []afterword.Briefed
	for _, note := range chosen.Notes {
		if note.Why == afterword.WhyStanding {
			standing = append(standing, note)
		} else {
			task = append(task, note)
		}
	}
	slices.SortStableFunc(task, func(a, b afterword.Briefed) int { return cmp.Compare(min(1, len(a.Stale)), min(1, len(b.Stale))) })
	briefed := func(note afterword.Briefed) string { return Entry(note.Note) }
	sections := []Section{
		{Entries: Each(task, briefed), Overhead: len(taskHeading)},
		{Entries: Each(standing, briefed), Overhead: len(standingHeading)},
		{Entries: Each(chosen.Passages, PassageEntry), Overhead: len(passageHeading)},
	}
	all := chosen.Omitted + len(chosen.Notes) + len(chosen.Passages)
	fitted := Fit(sections, maxBytes-len(title))
	if len(slices.Concat(fitted...)) < all {
		fitted = Fit(sections, maxBytes-len(title)-len(omittedLine(all)))
	}
	result := afterword.BriefResponse{
		Notes:    append(Pick(standing, fitted[1]), Pick(task, fitted[0])...),
		Passages: Pick(chosen.Passages, fitted[2]),
		Omitted:  all - len(slices.Concat(fitted...)),
	}
	body := section(standingHeading, Pick(sections[1].Entries, fitted[1])) + section(taskHeading, Pick(sections[0].Entries, fitted[0])) +
		section(passageHeading, Pick(sections[2].Entries, fitted[2]))
	if body != "" {
		result.Text = title + body
	}
	if line := omittedLine(result.Omitted); result.Omitted > 0 && len(result.Text)+len(line) <= maxBytes {
		result.Text = strings.TrimPrefix(result.Text+line, "\n")
	}
	return result
}

func section(heading string, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return heading + strings.Join(entries, "")
}

// Each renders values as the entries of a section.
func Each[T any](values []T, render func(T) string) []string {
	entries := make([]string, len(values))
	for i, value := range values {
		entries[i] = render(value)
	}
	return entries
}

// Pick returns the values at the positions that [Fit] chose.
func Pick[T any](values []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = values[position]
	}
	return picked
}
