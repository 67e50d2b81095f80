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
	all := make([]*filling, len(sections))
	for i, section := range sections {
		all[i] = &filling{Section: section, taken: make([]bool, len(section.Entries))}
	}
	// A first entry may exceed the share, or a crowd of short ones elsewhere would always displace a long one.
	most := room * 4 / 5
	for _, f := range sortedBy(all, (*filling).firstCost) {
		if f.firstCost() <= min(room, most) {
			room -= f.fill(f.firstCost())
		}
	}
	// The sections that want least go first, and pass on what they do not need.
	for waiting := sortedBy(all, (*filling).want); len(waiting) > 0; waiting = waiting[1:] {
		pool := room
		for _, f := range waiting {
			pool += f.spent
		}
		room -= waiting[0].fill(min(room, pool/len(waiting)-waiting[0].spent))
	}
	chosen := make([][]int, len(all))
	for i, f := range all {
		room -= f.fill(room)
		chosen[i] = slices.Sorted(slices.Values(f.chosen))
	}
	return chosen
}

// filling is a section, and what it has been given so far.
type filling struct {
	Section
	taken  []bool
	chosen []int
	spent  int
}

func (f *filling) firstCost() int {
	if len(f.Entries) == 0 {
		return 0
	}
	return f.Overhead + len(f.Entries[0])
}

func (f *filling) want() (bytes int) {
	for _, entry := range f.Entries {
		bytes += len(entry)
	}
	return bytes
}

// fill takes further entries within an allowance, and returns what they cost.
func (f *filling) fill(allowance int) (spent int) {
	for i, entry := range f.Entries {
		if f.taken[i] {
			continue
		}
		cost := len(entry)
		if len(f.chosen) == 0 {
			cost += f.Overhead
		}
		if spent+cost <= allowance {
			f.taken[i], f.chosen, spent = true, append(f.chosen, i), spent+cost
		} else if f.Unbroken {
			break
		}
	}
	f.spent += spent
	return spent
}

func sortedBy(all []*filling, measure func(*filling) int) []*filling {
	return slices.SortedStableFunc(slices.Values(all), func(a, b *filling) int { return cmp.Compare(measure(a), measure(b)) })
}
