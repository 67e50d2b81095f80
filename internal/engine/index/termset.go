package index

import (
	"strings"

	"github.com/afterword/afterword/internal/engine/index/words"
)

// termSet maps the terms of a text to how it writes them.
type termSet map[string]string

func setOf(tokens []words.Token) termSet {
	set := make(termSet, len(tokens))
	for _, token := range tokens {
		set[token.Term] = token.Written
	}
	return set
}

// overlap is the Jaccard index: the terms in both sets, as a share of those in either.
func (s termSet) overlap(other termSet) float64 {
	shared := 0
	for term := range s {
		if _, ok := other[term]; ok {
			shared++
		}
	}
	return float64(shared) / float64(max(len(s)+len(other)-shared, 1))
}

// withoutNumbers leaves out the counts, dates and hashes in which repeats of one remark differ.
func (s termSet) withoutNumbers() termSet {
	wording := make(termSet, len(s))
	for term, written := range s {
		if !strings.ContainsAny(term, "0123456789") {
			wording[term] = written
		}
	}
	return wording
}
