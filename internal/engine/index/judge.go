package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/index/words"
)

// judge rescores candidates on their full text and decides which belong in a brief.
type judge struct {
	shelves collection
	terms   map[string]*term
	phrases map[[2]string]bool // neighbouring terms of the query
	asked   float64            // the summed specificity of the query's terms
}

func newJudge(shelves collection, tokens []words.Token, terms []*term) *judge {
	j := &judge{shelves: shelves, terms: make(map[string]*term, len(terms)), phrases: phrasesOf(tokens)}
	for _, t := range terms {
		j.terms[t.Term] = t
		if t.entries > 0 || t.Form != words.Pair {
			j.asked += j.specificity(t)
		} else {
			j.asked += 0.2 * j.specificity(t)
		}
	}
	return j
}

func phrasesOf(tokens []words.Token) map[[2]string]bool {
	phrases := make(map[[2]string]bool)
	previous := ""
	for _, token := range tokens {
		if token.Form == words.Word {
			if previous != "" && previous != token.Term {
				phrases[[2]string{min(previous, token.Term), max(previous, token.Term)}] = true
			}
			previous = token.Term
		}
	}
	return phrases
}

// specificity says, from 0 to 1, how surely a term names a subject.
func (j *judge) specificity(t *term) float64 {
	const imagined = 100 // entries added to the store, so that a few do not make a term look common
	size := float64(j.shelves.entries) + imagined
	rarity := math.Log(size/float64(max(t.entries, 1))) / math.Log(size)
	return prior(t.Token) * (0.3 + 0.7*rarity)
}

func prior(token words.Token) float64 {
	return [...]float64{words.Distinctive: 1, words.Everyday: 0.4, words.Chatter: 0.1}[token.Familiarity()]
}

func (j *judge) decide(candidates []candidate) []Hit {
	hits := make([]Hit, len(candidates))
	for i, c := range candidates {
		var matched []*term
		var shared, said float64
		for _, t := range distinctTerms(c.tokens) {
			said += prior(t.Token)
			if asked := j.terms[t.Term]; asked != nil {
				matched = append(matched, asked)
				shared += j.specificity(asked)
			}
		}
		var bonus []float64
		for phrase := range phrasesOf(c.tokens) {
			if j.phrases[phrase] {
				bonus = append(bonus, min(j.shelves.rarity(j.terms[phrase[0]]), j.shelves.rarity(j.terms[phrase[1]])))
			}
		}
		slices.Sort(bonus)
		for _, b := range bonus {
			c.Score += phraseShare * b
			shared += 0.3
		}
		strength := shared / math.Sqrt(max(j.asked, 1)) / math.Pow(max(said, 3)/15, 0.2)
		c.Relevant = shared > 0.65 && strength >= 0.45+0.03*math.Log(float64(j.shelves.entries))
		c.Why = j.explain(matched)
		hits[i] = c.Hit
	}
	slices.SortFunc(hits, compareHits)
	for i := range hits {
		hits[i].Relevant = hits[i].Relevant && hits[i].Score >= 0.4*hits[0].Score
	}
	return hits
}

func (j *judge) explain(matched []*term) string {
	const shown = 6
	slices.SortStableFunc(matched, func(a, b *term) int { return cmp.Compare(j.specificity(b), j.specificity(a)) })
	var written []string
	for _, t := range matched[:min(len(matched), shown)] {
		written = append(written, t.Written)
	}
	why := "matches " + strings.Join(written, ", ")
	if len(matched) > shown {
		why += fmt.Sprintf(" and %d more", len(matched)-shown)
	}
	return why
}
