package index

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Ranking is BM25.
var (
	saturation       = 0.9 // k1: how slowly repeats of a term stop counting
	lengthPenalty    = 0.6 // b
	chatterEmphasis  = 0.6
	compoundEmphasis = 1.0
	neighbourShare   = 0.0
	phraseShare      = 0.2
)

// collection is the shelves of one search that hold anything, with their totals.
type collection struct {
	names          map[int64]string // by shelf id
	entries, words int64
	lastBlock      int64
}

func (c collection) ids() []int64 { return slices.Sorted(maps.Keys(c.names)) }

// rarity is BM25's inverse document frequency.
func (c collection) rarity(t *term) float64 {
	return math.Log(1 + (float64(max(c.entries-t.entries, 0))+0.5)/(float64(t.entries)+0.5))
}

func (c collection) weight(t *term) float64 { return c.rarity(t) * t.emphasis() }

// rank scores every entry in rows, a block at a time, and returns the best.
func (c collection) rank(rows []postingRow, weights map[int64]float64, limit int, only func(Key) bool) ([]Hit, error) {
	var damping [math.MaxUint8 + 1]float32
	meanLength := float64(max(c.words, 1)) / float64(c.entries)
	for packed := range damping {
		damping[packed] = float32(saturation * (1 - lengthPenalty + lengthPenalty*float64(unpackLength(uint8(packed)))/meanLength))
	}
	// A fixed order of terms makes the sums equal to the last bit on every database.
	slices.SortFunc(rows, func(a, b postingRow) int {
		return cmp.Or(cmp.Compare(a.shelf, b.shelf), cmp.Compare(b.block, a.block), cmp.Compare(a.term, b.term))
	})
	best := leaders{limit: limit, only: only}
	scores := make([]float32, blockSize)
	var postings []posting
	for i, row := range rows {
		var err error
		if postings, err = decodePostings(postings[:0], row.data); err != nil {
			return nil, err
		}
		weight := float32(weights[row.term] * (saturation + 1))
		for _, p := range postings {
			count := float32(p.count)
			scores[p.slot] += weight * count / (count + damping[p.length])
		}
		if i+1 == len(rows) || rows[i+1].shelf != row.shelf || rows[i+1].block != row.block {
			best.offerBlock(place{c.names[row.shelf], row.block}, scores)
			clear(scores)
		}
	}
	return best.sorted(), nil
}

// leaders keeps the best hits among those offered.
type leaders struct {
	limit int
	only  func(Key) bool
	hits  []Hit
	floor float64 // no lower score can be among the best
}

func (l *leaders) offerBlock(at place, scores []float32) {
	for slot := len(scores) - 1; slot >= 0; slot-- {
		if scores[slot] > 0 {
			var beside float32
			if slot > 0 {
				beside = scores[slot-1]
			}
			if slot+1 < len(scores) {
				beside = max(beside, scores[slot+1])
			}
			l.offer(Key{at.shelf, at.block<<blockBits + int64(slot)}, float64(scores[slot])+neighbourShare*float64(beside))
		}
	}
}

func (l *leaders) offer(key Key, score float64) {
	if score < l.floor || l.only != nil && !l.only(key) {
		return
	}
	if l.hits = append(l.hits, Hit{Key: key, Score: score}); len(l.hits) >= 2*l.limit {
		l.hits = l.sorted()
		l.floor = l.hits[len(l.hits)-1].Score
	}
}

func (l *leaders) sorted() []Hit {
	slices.SortFunc(l.hits, compareHits)
	return l.hits[:min(len(l.hits), l.limit)]
}
