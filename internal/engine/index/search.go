package index

import (
	"fmt"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
)

const (
	// minCandidates is how many entries are read and judged, however few were asked for.
	minCandidates = 20
	// maxCandidates is how far Select reads on to get past near-duplicates.
	maxCandidates = 1280
	// The shares that an entry gains of its best neighbour's score. Meaning leaves less to guess from context.
	neighbourShareByWords = 0.35
	neighbourShareHybrid  = 0.12
)

// Search returns up to q.Limit entries that match q.Text, best first, each judged for relevance.
func Search(tx *db.Tx, q Query) ([]Hit, error) {
	s, err := newSearch(tx, q)
	if err != nil || s == nil {
		return nil, err
	}
	hits, _, err := s.judgeBest(max(q.Limit, minCandidates))
	if s.hybrid != nil && len(hits) > 0 {
		best := hits[0].Score
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return !hit.Relevant && s.hybrid.remote(hit, best) })
	}
	return hits[:min(len(hits), q.Limit)], err
}

// Select returns only the relevant entries, up to q.Limit. Unlike [Search] it looks past
// near-duplicates and the entries that q.Load withholds, however many of them rank first.
func Select(tx *db.Tx, q Query) ([]Hit, error) {
	s, err := newSearch(tx, q)
	if err != nil || s == nil {
		return nil, err
	}
	for pool := max(q.Limit, minCandidates); ; pool *= 4 {
		hits, wasted, err := s.judgeBest(pool)
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return !hit.Relevant })
		if err != nil || wasted < pool/2 || len(hits) >= q.Limit || pool >= maxCandidates {
			return hits[:min(len(hits), q.Limit)], err
		}
	}
}

// search is a query with the scores of all entries.
type search struct {
	Query
	shelves  collection
	splitter words.Splitter
	tokens   []words.Token
	terms    []*term
	byWords  *scorer
	hybrid   *hybrid // nil without a model, or before any entry has a vector
}

// newSearch returns nil if there is nothing to search.
func newSearch(tx *db.Tx, q Query) (*search, error) {
	s := &search{Query: q}
	if err := s.score(tx); err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	if s.byWords == nil {
		return nil, nil
	}
	return s, nil
}

func (s *search) score(tx *db.Tx) (err error) {
	if s.shelves, err = readShelves(tx, s.Shelves); err != nil || s.shelves.entries == 0 || s.Limit <= 0 {
		return err
	}
	s.tokens = slices.Clone(s.splitter.Split(abridge(s.Text)))
	if s.terms = distinctTerms(s.tokens); len(s.terms) == 0 {
		return nil
	}
	telling, err := tellingTerms(tx, s.shelves, s.terms)
	if err != nil {
		return err
	}
	if s.byWords, err = newScorer(tx, s.shelves, telling); err != nil || s.Meaning == nil {
		return err
	}
	s.hybrid, err = s.addMeaning(tx, telling)
	return err
}

// judgeBest reads and judges the best entries. It also says how many were withheld or repeat a better one.
func (s *search) judgeBest(count int) (hits []Hit, wasted int, err error) {
	if s.hybrid == nil {
		hits, err = s.byWords.best(count, neighbourShareByWords, s.Only)
	} else {
		hits = s.hybrid.best(count)
	}
	if err != nil {
		return nil, 0, err
	}
	candidates, err := loadCandidates(s.Query, hits, &s.splitter)
	if err != nil {
		return nil, 0, err
	}
	judged, repeats := s.judge(candidates)
	return judged, len(hits) - len(candidates) + repeats, nil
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
	texts, err := q.Load(keysOf(hits))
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

func keysOf(hits []Hit) []Key {
	keys := make([]Key, len(hits))
	for i, hit := range hits {
		keys[i] = hit.Key
	}
	return keys
}
