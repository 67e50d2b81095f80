package engine

import (
	"slices"

	"github.com/afterword/afterword/internal/engine/failure"
	"github.com/afterword/afterword/internal/engine/graph"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/pattern"
	"github.com/afterword/afterword/internal/engine/recall"
)

func failureParts() []op.Part {
	return []op.Part{failure.Part(), pattern.Part(), graph.Part(startingNotes)}
}

// startingNotes are where the graph starts for some words: the relevant matches, or else the best few.
func startingNotes(c *op.Call, words string) (records []*note.Record, err error) {
	matches, err := recall.Search(c, recall.Query{Text: words, Limit: 5})
	anyRelevant := slices.ContainsFunc(matches, func(match recall.Match) bool { return match.Relevant })
	for _, match := range matches {
		if match.Relevant || !anyRelevant {
			records = append(records, match.Record)
		}
	}
	return records, err
}
