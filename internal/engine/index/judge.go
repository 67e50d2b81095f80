package index

import (
	"math"
	"slices"
)

// The judge gives each candidate log-odds of bearing on the query, from two logistic models
// whose weights were fitted on labelled tasks (see docs/recall.md). These are its limits.
const (
	// openingOdds is what one of the first openingRanks candidates must reach, or none is relevant.
	openingOdds  = 0.0
	openingRanks = 10
	// followingOdds is enough for the others, once the query is known to concern the store.
	followingOdds = -1.0
	// certainOdds makes a candidate relevant however far it trails the best.
	certainOdds = 3.0
	// Any other must have this share of the best relevant score, neighbours aside. Hybrid scores lie closer together.
	leastShareByWords = 0.45
	leastShareHybrid  = 0.6
	// subjectSpecificity is how much shared specificity amounts to a subject.
	subjectSpecificity = 0.55

	// A query longer than pasteTokens is also judged by the endTokens at each end,
	// where people put the request that goes with a pasted log.
	pasteTokens = 100
	endTokens   = 12
	endPenalty  = 2.0
)

// oddsByWords rises with what the texts share, and falls with the chances for a coincidence:
// the size of the store and the length of the query.
func (s *search) oddsByWords(r reading, e evidence) float64 {
	odds := 1.75 + 4.5*math.Log(e.shared+0.3) + 3.0*math.Log1p(e.phrased) -
		0.36*math.Log(float64(s.shelves.entries)+10) - 3.4*math.Log(min(max(r.asked/4, 1), 40))
	// An entry that holds all that was asked is relevant, however common the words, if they amount to a subject.
	if r.heldBy(e) && (e.shared >= subjectSpecificity || r.keywords) {
		return max(odds, openingOdds)
	}
	return odds
}

// oddsByMeaning also distrusts a query with little subject, such as "try that again", the more so
// the larger the store, which will hold something that sounds like it.
func (s *search) oddsByMeaning(r reading, e evidence, near nearness) float64 {
	size := math.Log(float64(s.shelves.entries) + 10)
	vagueness := max(1-r.asked/3, 0)
	length := math.Log(min(max(float64(len(r.specificity))/10, 1), 6))
	odds := -1.3 + near.closeness*max(13.8+56*near.distinction, 0) + 0.95*math.Log1p(e.phrased) + 3.4*e.shared/max(r.asked, 0.7) -
		0.57*size - vagueness*(2.8+0.42*(size-math.Log(10))) - 1.3*length
	// A keyword or two mean little to the model, and whoever types them wants the entry that holds them.
	if r.keywords && r.heldBy(e) && e.shared >= subjectSpecificity {
		return max(odds, openingOdds)
	}
	return odds
}

// readings returns the whole query, and the ends of a long one.
func (s *search) readings() []reading {
	terms := make(map[string]*term, len(s.terms))
	for _, t := range s.terms {
		terms[t.Term] = t
	}
	readings := []reading{s.read(s.tokens, terms)}
	if len(s.tokens) > pasteTokens {
		readings = append(readings, s.read(s.tokens[:endTokens], terms), s.read(s.tokens[len(s.tokens)-endTokens:], terms))
	}
	return readings
}

func (s *search) odds(readings []reading, c candidate) float64 {
	whole := readings[0].weigh(c)
	odds := s.oddsByWords(readings[0], whole)
	for _, end := range readings[1:] {
		odds = max(odds, s.oddsByWords(end, end.weigh(c))-endPenalty)
	}
	if near, ok := s.nearness(c.Key); ok {
		// The model overrules a weak match of words, but it knows no identifier and reads only part of a long text.
		const benefitOfDoubt = 2.5
		return max(odds-benefitOfDoubt, s.oddsByMeaning(readings[0], whole, near))
	}
	return odds
}

// judge decides which candidates, given best first, belong in a brief. It also counts the repeats.
func (s *search) judge(candidates []candidate) (hits []Hit, repeats int) {
	readings := s.readings()
	odds := make([]float64, len(candidates))
	for i, c := range candidates {
		odds[i] = s.odds(readings, c)
	}
	opener := slices.IndexFunc(odds[:min(len(odds), openingRanks)], func(odds float64) bool { return odds >= openingOdds })
	leastShare := float32(leastShareByWords)
	if s.hybrid != nil {
		leastShare = leastShareHybrid
	}
	chosen := choice{hybrid: s.hybrid}
	if len(s.tokens) <= pasteTokens {
		chosen.named = readings[0].specificity
	}
	for i, c := range candidates {
		verdict := ""
		switch {
		case opener < 0 || odds[i] < followingOdds:
			verdict = "too weak a match for a brief"
		case odds[i] < certainOdds && c.own < leastShare*candidates[opener].own:
			verdict = "too far behind the best for a brief"
		case !chosen.take(c):
			verdict = "repeats better matches"
			repeats++
		default:
			c.Relevant = true
		}
		c.Why = s.explain(readings[0], c, odds[i], verdict)
		hits = append(hits, c.Hit)
	}
	return hits, repeats
}
