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
	lastNums       map[int64]int64
	entries, words int64
}

func (c collection) ids() []int64 { return slices.Sorted(maps.Keys(c.names)) }

// weight is a term's inverse document frequency, times the stress that the query puts on it.
func (c collection) weight(t *term) float64 {
	return t.emphasis() * math.Log(1+(float64(max(c.entries-t.entries, 0))+0.5)/(float64(t.entries)+0.5))
}

// scorer holds the postings of a query's terms.
type scorer struct {
	shelves collection
	rows    []postingRow
	weights map[int64]float32 // by term
}

// newScorer also notes in each term how many entries hold it.
func newScorer(tx *db.Tx, shelves collection, terms []*term) (*scorer, error) {
	rows, err := readPostings(tx, shelves, termIDs(terms))
	if err != nil {
		return nil, err
	}
	// A fixed order of terms makes the sums equal to the last bit on every database.
	slices.SortFunc(rows, func(a, b postingRow) int {
		return cmp.Or(cmp.Compare(a.shelf, b.shelf), cmp.Compare(a.block, b.block), cmp.Compare(a.term, b.term))
	})
	counts := make(map[int64]int64, len(terms))
	for _, row := range rows {
		counts[row.term] += row.entries
	}
	s := &scorer{shelves: shelves, rows: rows, weights: make(map[int64]float32, len(terms))}
	for _, t := range terms {
		t.entries = counts[t.id]
		s.weights[t.id] = float32(shelves.weight(t))
	}
	return s, nil
}

// eachBlock visits the BM25 scores of all entries, by slot. It uses one buffer for every block,
// because a short-lived process pays more for fresh memory than for the sums.
func (s *scorer) eachBlock(visit func(at place, scores []float32)) (err error) {
	damping, scores := s.shelves.damping(), make([]float32, blockSize)
	var postings []posting
	used := 0
	for i, row := range s.rows {
		if postings, err = decodePostings(postings[:0], row.data); err != nil {
			return err
		}
		weight := s.weights[row.term]
		for _, p := range postings {
			scores[p.slot] += p.score(weight, &damping)
			used = max(used, int(p.slot)+1)
		}
		if i+1 == len(s.rows) || s.rows[i+1].shelf != row.shelf || s.rows[i+1].block != row.block {
			visit(place{s.shelves.names[row.shelf], row.block}, scores[:used])
			clear(scores[:used])
			used = 0
		}
	}
	return nil
}

func (s *scorer) best(limit int, neighbourShare float32, only func(Key) bool) ([]Hit, error) {
	top := leaders{limit: limit, only: only}
	err := s.eachBlock(func(at place, scores []float32) { top.offerBlock(at, scores, neighbourShare) })
	return top.best(), err
}

// wordMatch is how well an entry's words match a query's.
type wordMatch struct {
	score  float64 // BM25
	weight float64 // of the terms that it holds, whatever its length
}

// matchesOf leaves out the entries that hold no term.
func (s *scorer) matchesOf(keys []Key) (matches map[Key]wordMatch, err error) {
	wanted := make(map[place]*[blockSize]bool)
	for _, key := range keys {
		if wanted[key.place()] == nil {
			wanted[key.place()] = new([blockSize]bool)
		}
		wanted[key.place()][key.slot()] = true
	}
	matches, damping := make(map[Key]wordMatch, len(keys)), s.shelves.damping()
	var postings []posting
	for _, row := range s.rows {
		at := place{s.shelves.names[row.shelf], row.block}
		slots := wanted[at]
		if slots == nil {
			continue
		}
		if postings, err = decodePostings(postings[:0], row.data); err != nil {
			return nil, err
		}
		for _, p := range postings {
			if slots[p.slot] {
				key, weight := at.key(int(p.slot)), s.weights[row.term]
				matches[key] = wordMatch{matches[key].score + float64(p.score(weight, &damping)), matches[key].weight + float64(weight)}
			}
		}
	}
	return matches, nil
}

// score is what one term adds to an entry's BM25.
func (p posting) score(weight float32, damping *[math.MaxUint8 + 1]float32) float32 {
	count := float32(p.count)
	return weight * (saturation + 1) * count / (count + damping[p.length])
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
