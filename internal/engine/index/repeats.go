package index

import "slices"

const (
	// Of entries that share more than repeatOverlap of their words, or are closer than repeatCloseness, the
	// best mostAlike are kept: two, so that a statement and its contradiction are seen together.
	repeatOverlap   = 0.7
	repeatCloseness = 0.85
	mostAlike       = 2
	// mostCompared is far more than a brief holds, and keeps a long listing from comparing every pair.
	mostCompared = 64
	// namingSpecificity is what a term needs to tell alike entries apart: more than chatter has.
	namingSpecificity = 0.1
)

// choice is the entries that a brief would hold so far.
type choice struct {
	hybrid *hybrid
	// named is the query's terms, and nil for a pasted text, which holds many by chance.
	named  map[string]float64
	chosen []chosenEntry
}

type chosenEntry struct {
	candidate
	wording termSet
}

// take adds the candidate, unless it repeats those before it. One that alone among its like holds
// a term of the query is no repeat: "the password in production" beside those in dev and staging.
func (ch *choice) take(c candidate) bool {
	wording := c.terms.withoutNumbers()
	var alike []termSet
	for _, other := range ch.chosen {
		if wording.overlap(other.wording) > repeatOverlap || ch.hybrid != nil && ch.hybrid.between(c.Key, other.Key) > repeatCloseness {
			alike = append(alike, other.terms)
		}
	}
	if len(alike) >= mostAlike && !ch.namedApart(c.terms, alike) {
		return false
	}
	if len(ch.chosen) < mostCompared {
		ch.chosen = append(ch.chosen, chosenEntry{c, wording})
	}
	return true
}

func (ch *choice) namedApart(terms termSet, alike []termSet) bool {
	for term := range terms {
		if ch.named[term] > namingSpecificity && !slices.ContainsFunc(alike, func(other termSet) bool { return other[term] != "" }) {
			return true
		}
	}
	return false
}
