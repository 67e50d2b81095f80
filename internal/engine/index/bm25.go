package index

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
)

const (
	saturation    = 0.9  // BM25's k1: how slowly repeats of a term stop counting
	lengthPenalty = 0.65 // BM25's b
)

// collection is the shelves of one search that hold anything, with their totals.
type collection struct {
	names          map[int64]string // by shelf id
	entries, words int64
	lastNum        int64
}

func (c collection) ids() []int64 { return slices.Sorted(maps.Keys(c.names)) }

// weight is a term's inverse document frequency, times the stress that the query puts on it.
func (c collection) weight(t *term) float64 {
	return t.emphasis() * math.Log(1+(float64(max(c.entries-t.entries, 0))+0.5)/(float64(t.entries)+0.5))
}

// scoreTerms gives every entry its BM25 score, and notes in each term how many entries hold it.
func scoreTerms(tx *db.Tx, shelves collection, terms []*term) (scores, error) {
	rows, err := readPostings(tx, shelves, termIDs(terms))
	if err != nil {
		return nil, err
	}
	counts := make(map[int64]int64, len(terms))
	for _, row := range rows {
		counts[row.term] += row.entries
	}
	weights := make(map[int64]float32, len(terms))
	for _, t := range terms {
		t.entries = counts[t.id]
		weights[t.id] = float32(shelves.weight(t) * (saturation + 1))
	}
	// A fixed order of terms makes the sums equal to the last bit on every database.
	slices.SortFunc(rows, func(a, b postingRow) int { return cmp.Compare(a.term, b.term) })

	damping, all := shelves.damping(), scores{}
	var postings []posting
	for _, row := range rows {
		if postings, err = decodePostings(postings[:0], row.data); err != nil {
			return nil, err
		}
		block, weight := all.block(place{shelves.names[row.shelf], row.block}), weights[row.term]
		for _, p := range postings {
			count := float32(p.count)
			block[p.slot] += weight * count / (count + damping[p.length])
		}
	}
	return all, nil
}

// damping is BM25's length term for each packed length.
func (c collection) damping() (damping [math.MaxUint8 + 1]float32) {
	meanLength := float64(max(c.words, 1)) / float64(c.entries)
	for packed := range damping {
		length := float64(unpackLength(uint8(packed)))
		damping[packed] = float32(saturation * (1 - lengthPenalty + lengthPenalty*length/meanLength))
	}
	return damping
}
