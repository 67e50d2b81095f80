package index

import (
	"fmt"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
)

// minCandidates is how many entries are read and judged, however few were asked for.
const minCandidates = 30

// Search returns up to q.Limit entries that match q.Text, best first, each judged for relevance.
func Search(tx *db.Tx, q Query) ([]Hit, error) {
	hits, err := search(tx, q)
	if err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	return hits, nil
}

func search(tx *db.Tx, q Query) ([]Hit, error) {
	shelves, err := readShelves(tx, q.Shelves)
	if err != nil || shelves.entries == 0 || q.Limit <= 0 {
		return nil, err
	}
	var splitter words.Splitter
	tokens := slices.Clone(splitter.Split(q.Text))
	terms := distinctTerms(tokens)
	telling, err := tellingTerms(tx, shelves, terms)
	if err != nil {
		return nil, err
	}
	hits, err := rankTerms(tx, shelves, telling, max(q.Limit, minCandidates), q.Only)
	if err != nil {
		return nil, err
	}
	candidates, err := loadCandidates(q, hits, &splitter)
	if err != nil {
		return nil, err
	}
	hits = newJudge(shelves, tokens, terms).decide(candidates)
	return hits[:min(len(hits), q.Limit)], nil
}

// rankTerms reads the postings of terms, notes how many entries hold each, and ranks those entries.
func rankTerms(tx *db.Tx, shelves collection, terms []*term, limit int, only func(Key) bool) ([]Hit, error) {
	rows, err := readPostings(tx, shelves, termIDs(terms))
	if err != nil {
		return nil, err
	}
	counts := make(map[int64]int64, len(terms))
	for _, row := range rows {
		counts[row.term] += row.entries
	}
	weights := make(map[int64]float64, len(terms))
	for _, t := range terms {
		t.entries = counts[t.id]
		weights[t.id] = shelves.weight(t)
	}
	return shelves.rank(rows, weights, limit, only)
}

// candidate is a hit with its words.
type candidate struct {
	Hit
	tokens []words.Token
	terms  termSet
}

func loadCandidates(q Query, hits []Hit, splitter *words.Splitter) ([]candidate, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	keys := make([]Key, len(hits))
	for i, hit := range hits {
		keys[i] = hit.Key
	}
	texts, err := q.Load(keys)
	if err != nil {
		return nil, err
	}
	candidates := make([]candidate, 0, len(hits))
	for _, hit := range hits {
		if text, ok := texts[hit.Key]; ok {
			tokens := slices.Clone(splitter.Split(text))
			candidates = append(candidates, candidate{Hit: hit, tokens: tokens, terms: setOf(tokens)})
		}
	}
	return candidates, nil
}
