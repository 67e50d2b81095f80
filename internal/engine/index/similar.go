package index

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
)

const (
	// similarOverlap is the share of their terms that two similar texts have in common.
	similarOverlap = 0.5
	// maxProbes bounds the terms looked up for one text, and so the cost of every write.
	maxProbes = 8
	// similarCandidates is how many entries are compared in full.
	similarCandidates = 8
)

// Similar returns the entries that say nearly the same as q.Text, or its opposite: negations
// are function words, so they do not count. A hit's score is the share of terms in common.
func Similar(tx *db.Tx, q Query) ([]Hit, error) {
	hits, err := similar(tx, q)
	if err != nil {
		return nil, fmt.Errorf("look for similar entries: %w", err)
	}
	return hits, nil
}

func similar(tx *db.Tx, q Query) ([]Hit, error) {
	shelves, err := readShelves(tx, q.Shelves)
	if err != nil || shelves.entries == 0 || q.Limit <= 0 {
		return nil, err
	}
	var splitter words.Splitter
	tokens := splitter.Split(q.Text)
	own := setOf(tokens)
	probes, err := probeTerms(tx, shelves, distinctTerms(tokens))
	if err != nil {
		return nil, err
	}
	byWords, err := newScorer(tx, shelves, probes)
	if err != nil {
		return nil, err
	}
	hits, err := byWords.best(max(q.Limit, similarCandidates), 0, q.Only)
	if err != nil {
		return nil, err
	}
	candidates, err := loadCandidates(q, hits, &splitter)
	if err != nil {
		return nil, err
	}
	var alike []Hit
	for _, c := range candidates {
		if share := own.overlap(c.terms); share >= similarOverlap {
			alike = append(alike, Hit{Key: c.Key, Score: share, Relevant: true, Why: fmt.Sprintf("%.0f%% of the words are the same", 100*share)})
		}
	}
	slices.SortFunc(alike, compareHits)
	return alike[:min(len(alike), q.Limit)], nil
}

// probeTerms picks the rarest terms of a text. An entry that shares half of the terms holds one
// of any larger half, so the common ones, with their long postings, need not be read.
func probeTerms(tx *db.Tx, shelves collection, terms []*term) ([]*term, error) {
	if len(terms) <= maxProbes {
		return terms, nil
	}
	terms = terms[:min(len(terms), db.ListSize)]
	lastBlock := slices.Max(slices.Collect(maps.Values(shelves.lastNums))) >> blockBits
	counts, err := countEntries(tx, shelves, termIDs(terms), lastBlock-1)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(terms, func(a, b *term) int { return cmp.Compare(counts[a.id], counts[b.id]) })
	unseen := slices.IndexFunc(terms, func(t *term) bool { return counts[t.id] > 0 }) // these cost next to nothing
	return terms[:min(len(terms)/2+1, max(unseen, 0)+maxProbes)], nil
}
