package index

import (
	"math"
	"strings"

	"github.com/afterword/afterword/internal/engine/index/words"
)

// reading is a query, or one end of a long one, as the judge sees it.
type reading struct {
	specificity map[string]float64 // of each term
	phrases     map[phrase]bool
	asked       float64 // the sum of specificity: how much subject the text has
	keywords    bool    // the text is a few keywords, not a sentence
}

// phrase is two neighbouring terms, in either order.
type phrase [2]string

// evidence is what an entry has in common with a reading, in units of specificity.
type evidence struct {
	shared  float64 // of the terms in both
	phrased float64 // of the terms that are also neighbours in both
}

func (s *search) read(tokens []words.Token, terms map[string]*term) reading {
	r := reading{specificity: make(map[string]float64), phrases: make(map[phrase]bool)}
	terse := strings.Count(strings.TrimSpace(s.Text), " ") < 3
	for _, token := range tokens {
		if _, seen := r.specificity[token.Term]; seen {
			continue
		}
		t := terms[token.Term]
		r.specificity[t.Term] = s.shelves.specificity(t)
		if t.Form == words.Pair && t.entries == 0 { // most likely halves of two words
			r.specificity[t.Term] *= 0.2
		}
		r.asked += r.specificity[t.Term]
		r.keywords = r.keywords || terse && t.Familiarity() != words.Chatter
	}
	for _, p := range phrasesOf(tokens) {
		r.phrases[p] = terms[p[0]].Familiarity() != words.Chatter && terms[p[1]].Familiarity() != words.Chatter
	}
	return r
}

// specificity says, from 0 to 1, how surely a term names a subject: by how ordinary a word it is
// anywhere, and by how many entries hold it here.
func (c collection) specificity(t *term) float64 {
	prior := [...]float64{words.Distinctive: 1, words.Everyday: 0.35, words.Chatter: 0.08}[t.Familiarity()]
	rarity := 1 - math.Log(float64(max(t.entries, 1)))/c.logSize()
	return prior * (0.3 + 0.7*rarity)
}

// logSize pads the collection with imagined entries, so that two of three do not make a term common.
func (c collection) logSize() float64 { return math.Log(float64(c.entries) + 100) }

// heldBy reports an entry that holds nearly all that was asked.
func (r reading) heldBy(e evidence) bool { return e.shared >= 0.8*r.asked }

func (r reading) weigh(c candidate) (e evidence) {
	counted := make(map[phrase]bool) // a lone term is a phrase with an empty half
	var chatter float64
	for _, token := range c.tokens {
		if specificity, ok := r.specificity[token.Term]; ok && !counted[phrase{token.Term}] {
			counted[phrase{token.Term}] = true
			if token.Familiarity() == words.Chatter {
				chatter += specificity
			} else {
				e.shared += specificity
			}
		}
	}
	const mostFromChatter = 0.25 // no amount of it names a subject
	e.shared += min(chatter, mostFromChatter)
	for _, p := range phrasesOf(c.tokens) {
		if r.phrases[p] && !counted[p] {
			counted[p] = true
			e.phrased += r.specificity[p[0]] + r.specificity[p[1]]
		}
	}
	return e
}

func phrasesOf(tokens []words.Token) []phrase {
	var phrases []phrase
	previous := ""
	for _, token := range tokens {
		if token.Form == words.Word {
			if previous != "" && previous != token.Term {
				phrases = append(phrases, phrase{min(previous, token.Term), max(previous, token.Term)})
			}
			previous = token.Term
		}
	}
	return phrases
}
