package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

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
