package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

// maxListed holds the largest note, and stays well below the size at which clients cut a result.
const maxListed = 32 << 10

// fit joins the whole entries that fit in an answer, and counts the rest.
func fit(lists ...[]string) string {
	sections, omitted := make([]brief.Section, len(lists)), 0
	for i, list := range lists {
		sections[i].Entries = list
		omitted += len(list)
	}
	var text strings.Builder
	for i, fitting := range brief.Fit(sections, maxListed) {
		for _, position := range fitting {
			text.WriteString(lists[i][position])
			omitted--
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&text, "%d more did not fit.\n", omitted)
	}
	return text.String()
}

func entries(notes []afterword.Note) []string { return brief.Each(notes, brief.Entry) }

// written shows a note as it was stored, with a mistyped anchor marked at once, and says what happens to it next.
func (s session) written(ctx context.Context, verb string, note afterword.Note, masked int) string {
	text := verb + ":\n" + brief.Entry(s.marked(ctx, note)[0])
	switch {
	case note.State == afterword.StateProposed:
		text += fmt.Sprintf("It is only proposed, and in no brief until the user runs `afterword accept %s`. Tell them so.\n", brief.Line(note.ID))
	case note.Replaces != "":
		text += fmt.Sprintf("It replaces %s.\n", brief.Line(note.Replaces))
	}
	return text + maskedNotice(masked)
}

func maskedNotice(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("Secrets masked before storing: %d.\n", count)
}
