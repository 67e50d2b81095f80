// Package recall answers questions: it ranks notes for a query, and chooses those that a brief holds.
package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// MaxQuery is the limit on a query or a task, in bytes.
const MaxQuery = 1 << 20

// Part returns the engine's part for recall and the brief.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("recall", "Rank notes and passages against a query.", recall),
		op.Read("brief", "Get the standing notes and those that bear on a task, as text for a prompt.", briefOperation).WritingInRuns(),
	}}
}

// Query is a search of the notes that the caller sees.
type Query struct {
	Text     string
	Limit    int
	Kinds    []afterword.Kind
	TaskType string
	// Past includes the notes that are not active.
	Past bool
}

// Match is a note that a search found.
type Match struct {
	*note.Record
	Score    float64
	Relevant bool
	Why      string
}

// Search returns the best matches first.
func Search(c *op.Call, query Query) ([]Match, error) {
	if err := op.Within("the query", query.Text, MaxQuery); err != nil {
		return nil, err
	}
	loader := note.NewLoader(c)
	search := index.Query{Text: query.Text, Shelves: note.Shelves(c), Limit: max(query.Limit, 30), Load: loader.Texts}
	if query.Past {
		for _, shelf := range note.Shelves(c) {
			search.Shelves = append(search.Shelves, note.PastShelf(shelf))
		}
	}
	var err error
	if search.Only, err = ofKinds(c, query.Kinds); err != nil {
		return nil, err
	}
	hits, err := index.Search(c.Tx, search)
	if err != nil {
		return nil, err
	}
	hits, err = loader.LoadHits(hits)
	matches := make([]Match, len(hits))
	for i, hit := range hits {
		record := loader.Records[hit.Key]
		matches[i] = Match{Record: record, Score: hit.Score * note.Weight(c, record, query.TaskType), Relevant: hit.Relevant, Why: hit.Why}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(len(matches), query.Limit)], err
}

func ofKinds(c *op.Call, kinds []afterword.Kind) (func(index.Key) bool, error) {
	if len(kinds) == 0 {
		return nil, nil
	}
	var args db.Args
	query := `SELECT shelf, num FROM notes WHERE shelf IN ` + db.List(&args, note.Shelves(c)) + ` AND kind IN ` + db.List(&args, kinds)
	wanted := map[index.Key]bool{}
	err := c.Each(func(row db.Row) error {
		var key index.Key
		err := row.Scan(&key.Shelf, &key.Num)
		wanted[key], wanted[index.Key{Shelf: note.PastShelf(key.Shelf), Num: key.Num}] = true, true
		return err
	}, query, args...)
	return func(key index.Key) bool { return wanted[key] }, err
}

func recall(c *op.Call, request afterword.RecallRequest) (response afterword.RecallResponse, err error) {
	limit, err := op.Limit(request.Limit, 10)
	if err := cmp.Or(err, note.CheckKind(request.Kind)); err != nil {
		return response, err
	}
	if strings.TrimSpace(request.Query) == "" {
		return response, afterword.Errorf(afterword.Invalid, "the query is empty: give some words, or use `afterword list`")
	}
	query := Query{Text: request.Query, Limit: limit, Past: request.All}
	if request.Kind != "" {
		query.Kinds = []afterword.Kind{request.Kind}
	}
	matches, err := Search(c, query)
	for _, match := range matches {
		found := afterword.Match{Note: match.Note, Score: match.Score}
		if request.Explain {
			found.Explanation = match.Why
		}
		response.Notes = append(response.Notes, found)
	}
	return response, err
}
