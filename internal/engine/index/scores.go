package index

import (
	"maps"
	"slices"
)

// neighbourReach is how many entries on each side count as written together with an entry.
const neighbourReach = 2

// scores holds a score for every entry, by block. Zero means no match.
type scores map[place]*[blockSize]float32

func (s scores) block(at place) *[blockSize]float32 {
	if s[at] == nil {
		s[at] = new([blockSize]float32)
	}
	return s[at]
}

func (s scores) of(key Key) float64 {
	if block := s[key.place()]; block != nil {
		return float64(block[key.slot()])
	}
	return 0
}

func (s scores) set(key Key, score float64) { s.block(key.place())[key.slot()] = float32(score) }

// best returns the entries with the highest scores. Each match gains neighbourShare of the best
// score beside it, since what is written together tends to be about one thing.
func (s scores) best(limit int, neighbourShare float32, only func(Key) bool) []Hit {
	var hits []Hit
	var floor float32 // no lower score can be among the best
	for _, at := range slices.Backward(slices.SortedFunc(maps.Keys(s), comparePlaces)) {
		block := s[at]
		mostGained := neighbourShare * highest(block[:])
		for slot := blockSize - 1; slot >= 0; slot-- {
			if block[slot]+mostGained < floor || block[slot] <= 0 {
				continue
			}
			score := block[slot] + neighbourShare*bestBeside(block, slot)
			key := Key{at.shelf, at.block<<blockBits + int64(slot)}
			if score < floor || only != nil && !only(key) {
				continue
			}
			if hits = append(hits, Hit{Key: key, Score: float64(score)}); len(hits) == 2*limit {
				slices.SortFunc(hits, compareHits)
				hits, floor = hits[:limit], float32(hits[limit-1].Score)
			}
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits[:min(len(hits), limit)]
}

func bestBeside(block *[blockSize]float32, slot int) float32 {
	return max(highest(block[max(slot-neighbourReach, 0):slot]), highest(block[slot+1:min(slot+1+neighbourReach, blockSize)]))
}

func highest(scores []float32) (best float32) {
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	return best
}
