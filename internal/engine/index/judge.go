package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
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
	certainOdds = 6.0
	// Any other must have this share of the best relevant score, neighbours aside. Hybrid scores lie closer together.
	leastShareByWords = 0.45
	leastShareHybrid  = 0.6

	// A query longer than pasteTokens is also judged by the endTokens at each end,
	// where people put the request that goes with a pasted log.
	pasteTokens = 100
	endTokens   = 12
	endPenalty  = 2.0

	// Of entries that share more than repeatOverlap of their words, or are closer than repeatCloseness, the
	// best mostAlike are kept: two, so that a statement and its contradiction are seen together.
	repeatOverlap   = 0.7
	repeatCloseness = 0.85
	mostAlike       = 2
)

// oddsByWords rises with what the texts share, and falls with the chances for a coincidence:
// the size of the store and the length of the query.
func (s *search) oddsByWords(r reading, e evidence) float64 {
	odds := 1.75 + 4.5*math.Log(e.shared+0.3) + 3.0*math.Log1p(e.phrased) -
		0.36*math.Log(float64(s.shelves.entries)+10) - 3.4*math.Log(min(max(r.asked/4, 1), 40))
	// An entry that holds all that was asked is relevant, however common the words, if they amount to a subject.
	if e.shared >= 0.8*r.asked && (e.shared >= 0.55 || r.keywords) {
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
	return -1.3 + near.closeness*max(13.8+56*near.distinction, 0) + 0.95*math.Log1p(e.phrased) + 3.4*e.shared/max(r.asked, 0.7) -
		0.57*size - vagueness*(2.8+0.42*(size-math.Log(10))) - 1.3*length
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
	chosen := make(map[Key]termSet)
	for i, c := range candidates {
		verdict, wording := "", c.terms.withoutNumbers()
		switch {
		case opener < 0 || odds[i] < followingOdds:
			verdict = "too weak a match for a brief"
		case odds[i] < certainOdds && c.own < leastShare*candidates[opener].own:
			verdict = "too far behind the best for a brief"
		case s.countAlike(chosen, c.Key, wording) >= mostAlike:
			verdict = "repeats better matches"
			repeats++
		default:
			c.Relevant, chosen[c.Key] = true, wording
		}
		c.Why = s.explain(readings[0], c, odds[i], verdict)
		hits = append(hits, c.Hit)
	}
	return hits, repeats
}

func (s *search) countAlike(chosen map[Key]termSet, key Key, wording termSet) (count int) {
	for other, otherWording := range chosen {
		if wording.overlap(otherWording) > repeatOverlap || s.hybrid != nil && s.hybrid.between(key, other) > repeatCloseness {
			count++
		}
	}
	return count
}

func (s *search) explain(r reading, c candidate, odds float64, verdict string) string {
	reasons := []string{sharedWords(r, c)}
	if near, ok := s.nearness(c.Key); ok {
		reasons = append(reasons, fmt.Sprintf("meaning %.2f", near.closeness))
		if math.Abs(near.distinction) >= 0.02 {
			reasons = append(reasons, fmt.Sprintf("distinct %+.2f", near.distinction))
		}
	}
	reasons = append(reasons, fmt.Sprintf("relevance %.2f", 1/(1+math.Exp(-odds))))
	if verdict != "" {
		reasons = append(reasons, verdict)
	}
	return strings.Join(reasons, "; ")
}

// sharedWords names the most specific words of the entry that the query has too.
func sharedWords(r reading, c candidate) string {
	const most = 6
	var shared []string
	for term := range c.terms {
		if r.specificity[term] > 0 {
			shared = append(shared, term)
		}
	}
	if len(shared) == 0 {
		return "no word in common"
	}
	slices.SortFunc(shared, func(a, b string) int {
		return cmp.Or(cmp.Compare(r.specificity[b], r.specificity[a]), cmp.Compare(a, b))
	})
	var written []string
	for _, term := range shared[:min(len(shared), most)] {
		written = append(written, c.terms[term])
	}
	if len(shared) > most {
		written = append(written, fmt.Sprintf("and %d more", len(shared)-most))
	}
	return "words: " + strings.Join(written, ", ")
}
