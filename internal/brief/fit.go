// Package brief fits sections of stored text to a budget and lays them out for a prompt. It is pure.
package brief

import (
	"cmp"
	"math"
	"slices"
)

// Bytes returns the size that a budget in tokens allows.
func Bytes(tokens int) int { return 4 * min(tokens, math.MaxInt32/4) }

// Section is a list of entries that competes with others for room. An entry appears whole or not at all.
type Section struct {
	// Entries are in order of importance, each with its line end.
	Entries []string
	// Overhead is what the section costs once it has an entry, such as its heading.
	Overhead int
	// Unbroken keeps entries from being passed over: the first that does not fit ends the section.
	Unbroken bool
}

// Fit returns, for each section, the positions of the entries that fit in the room, in order. Each section is sure
// of an equal share, so that none crowds out another, and what one leaves unused goes to the rest, the first first.
func Fit(sections []Section, room int) [][]int {
	chosen := make([][]int, len(sections))
	taken := make([][]bool, len(sections))
	fill := func(at, allowance int) (spent int) {
		section := sections[at]
		for i, entry := range section.Entries {
			cost := len(entry)
			if len(chosen[at]) == 0 {
				cost += section.Overhead
			}
			if taken[at][i] {
				continue
			} else if spent+cost <= allowance {
				taken[at][i], chosen[at], spent = true, append(chosen[at], i), spent+cost
			} else if section.Unbroken {
				break
			}
		}
		return spent
	}
	// The sections that want least go first, and pass on what they do not need.
	wants, order := make([]int, len(sections)), make([]int, len(sections))
	for at, section := range sections {
		taken[at], order[at] = make([]bool, len(section.Entries)), at
		for _, entry := range section.Entries {
			wants[at] += len(entry)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(wants[a], wants[b]) })
	for served, at := range order {
		share := room / (len(order) - served)
		if entries := sections[at].Entries; len(entries) > 0 && len(entries[0])+sections[at].Overhead <= room*4/5 {
			// A long first entry may exceed the share, or a crowd of short ones elsewhere would always displace it.
			share = max(share, len(entries[0])+sections[at].Overhead)
		}
		room -= fill(at, share)
	}
	for at := range sections {
		room -= fill(at, room)
		slices.Sort(chosen[at])
	}
	return chosen
}
