package index

import "slices"

// neighbourReach is how many entries on each side count as written together with an entry. A match gains
// a share of the best score among them, since what is written together tends to be about one thing.
const neighbourReach = 2

// leaders keeps the best of the entries that it is offered.
type leaders struct {
	limit int
	only  func(Key) bool
	hits  []Hit
	floor float32 // no lower score can be among the best
}

func (l *leaders) offer(key Key, own, gained float32) {
	score := own + gained
	if own <= 0 || score < l.floor || l.only != nil && !l.only(key) {
		return
	}
	if l.hits = append(l.hits, Hit{Key: key, Score: float64(score), own: own}); len(l.hits) == 2*l.limit {
		l.hits = l.best()
		l.floor = float32(l.hits[l.limit-1].Score)
	}
}

// offerBlock offers the entries of a block that have a score, each with a share of its best neighbour's.
func (l *leaders) offerBlock(at place, scores []float32, neighbourShare float32) {
	mostGained := neighbourShare * highest(scores)
	for slot, score := range scores {
		if score+mostGained >= l.floor && score > 0 {
			before, after := scores[max(slot-neighbourReach, 0):slot], scores[slot+1:min(slot+1+neighbourReach, len(scores))]
			l.offer(at.key(slot), score, neighbourShare*max(highest(before), highest(after)))
		}
	}
}

// best returns the leaders, best first.
func (l *leaders) best() []Hit {
	slices.SortFunc(l.hits, compareHits)
	return l.hits[:min(len(l.hits), l.limit)]
}

func highest(scores []float32) (best float32) {
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	return best
}
