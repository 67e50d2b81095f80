// Package graph ties notes, files, tags, runs, task types and outcomes together. It stores only the links that
// someone stated: every other edge is read from the notes and runs themselves, so it cannot fall behind them.
package graph

import (
	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// A Search finds the notes that words are about. It is passed in because briefs, which own search, use the graph.
type Search func(c *op.Call, words string) ([]*note.Record, error)

// Part returns the engine's part for the graph.
func Part(search Search) op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("link", "Tie two notes, runs or files together, or untie them.", link),
			op.Read("graph", "Get what is tied to a note, a run, a file or some words.",
				func(c *op.Call, request afterword.GraphRequest) (afterword.Graph, error) {
					return explore(c, request, search)
				}),
		},
		Records: []op.Record{op.RecordOf("link", exportLinks, checkLink, importLink)},
		Forget:  forget,
		Move:    move,
	}
}
