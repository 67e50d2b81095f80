// Package edits tells which texts are edited forms of others, by the words that they share.
package edits

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword/internal/engine/index/words"
)

const (
	// editOverlap is the share of their terms that a text and its edited form have in common.
	editOverlap = 0.5
	// maxSharers leaves out a term that so many removed texts have that it tells none apart.
	maxSharers = 200
)

// Pair finds which added texts are edits of removed ones. It maps indexes of added to indexes of removed.
func Pair(added, removed []string) map[int]int {
	if len(removed) == 0 {
		return nil
	}
	var splitter words.Splitter
	terms := func(text string) []string {
		var all []string
		for _, token := range splitter.Split(text) {
			all = append(all, token.Term)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	sharers, sizes := map[string][]int{}, make([]int, len(removed))
	for i, text := range removed {
		for _, term := range terms(text) {
			sharers[term], sizes[i] = append(sharers[term], i), sizes[i]+1
		}
	}
	type pair struct {
		added, removed int
		overlap        float64
	}
	var pairs []pair
	for a, text := range added {
		own, shared := terms(text), map[int]int{}
		for _, term := range own {
			if len(sharers[term]) <= maxSharers {
				for _, r := range sharers[term] {
					shared[r]++
				}
			}
		}
		for r, count := range shared {
			overlap := 2 * float64(count) / float64(len(own)+sizes[r])
			if extended := count == sizes[r] && count > 1; extended || overlap >= editOverlap {
				pairs = append(pairs, pair{a, r, overlap})
			}
		}
	}
	slices.SortFunc(pairs, func(x, y pair) int {
		return cmp.Or(cmp.Compare(y.overlap, x.overlap), x.added-y.added, x.removed-y.removed)
	})
	edits, taken := map[int]int{}, map[int]bool{}
	for _, p := range pairs {
		if _, paired := edits[p.added]; !paired && !taken[p.removed] {
			edits[p.added], taken[p.removed] = p.removed, true
		}
	}
	return edits
}
