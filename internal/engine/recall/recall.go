// Package recall answers questions: it ranks notes for a query, and chooses those that a brief holds.
package recall

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

const passagesInRecall = 5

// Part returns the engine's part for recall and the brief.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("recall", "Rank notes and passages against a query.", recall),
		op.Read("brief", "Get the standing notes and those that bear on a task, as text for a prompt.", briefOperation).WritingInRuns(),
	}}
}

func recall(c *op.Call, request afterword.RecallRequest) (response afterword.RecallResponse, err error) {
	limit, err := op.Limit(request.Limit, 10)
	if err := cmp.Or(err, note.CheckKind(request.Kind)); err != nil {
		return response, err
	}
	if strings.TrimSpace(request.Query) == "" {
		return response, afterword.Errorf(afterword.Invalid, "the query is empty: give some words, or use `afterword list`")
	}
	query := Query{Limit: limit, Past: request.All}
	if request.Kind != "" {
		query.Kinds = []afterword.Kind{request.Kind}
	}
	s, err := newSearcher(c, request.Query, "")
	if err != nil {
		return response, err
	}
	matches, err := s.ranked(query)
	for _, match := range matches {
		found := afterword.Match{Note: match.Note, Score: match.Score}
		if request.Explain {
			found.Explanation = match.Why
		}
		response.Notes = append(response.Notes, found)
	}
	if err == nil && request.Kind == "" {
		response.Passages, err = s.passages(index.Search, min(limit, passagesInRecall))
	}
	return response, err
}
