package faillog

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
)

// A weight says how much a line tells about a failure.
type weight int

const (
	plain   weight = iota // no rule knows the line
	noise                 // boilerplate, however alarming its words
	success               // a tool's summary of a run that passed
	echo                  // proves a failure, but the cause is elsewhere: "make: *** Error 1"
	mention               // has a word such as "failed"
	hint                  // has the shape of an error, which runs that pass print too
	trace                 // an exception with its stack
	report                // a tool's own report of what failed
)

// An extent says where the block that a rule starts ends.
type extent int

const (
	details   extent = iota // with what plainly continues it: indentation, frames, carets, "expected"
	alone                   // at once
	indented                // with everything that is indented further, across blank lines
	paragraph               // at a blank line
	traceback               // with the indented frames and the exception after them
)

// A rule recognises the first line of a block. Patterns see a line without its indentation.
type rule struct {
	weight   weight
	category string
	start    string // its first group, if it has any, names the test
	extent   extent
	until    string // in place of extent: the block ends before this line
	through  string // in place of extent: the block ends with this line
	heading  string // the nearest line above that matches belongs to the block
	list     bool   // neighbouring matches are one failure, like a compiler's errors
	title    bool   // the first line only names the failure; the message comes after it
}

type compiledRule struct {
	rule
	start, end, heading *pattern
}

// A match is a line's rule, if it has one, and the test that the line names.
type match struct {
	rule *compiledRule
	test string
}

func (m match) weight() weight {
	if m.rule == nil {
		return plain
	}
	return m.rule.weight
}

const (
	gramSize = 4
	gramBits = 15
)

// A book finds the rules for a line in one pass over it. It looks up every four bytes among the
// starts of the words that the rules require, so that few patterns are run, or even compiled.
type book struct {
	rules     []compiledRule
	slots     [1 << gramBits]uint16 // the hash of four bytes, to an index in buckets
	buckets   [][]keyword
	unindexed []keyword // of the rules that require no long word
}

type keyword struct {
	word []byte
	rule int
}

// rulebook holds every table. The first rule that matches a line counts, so the general ones come last.
var rulebook = sync.OnceValue(func() *book {
	return newBook(slices.Concat(noiseRules, goRules, pythonRules, javascriptRules, rustRules, jvmRules,
		nativeRules, rubyRules, phpRules, otherLanguageRules, toolRules, generalRules))
})

func newBook(rules []rule) *book {
	b := &book{buckets: [][]keyword{nil}}
	for i, r := range rules {
		start := newPattern(r.start)
		b.rules = append(b.rules, compiledRule{r, start, newPattern(r.until + r.through), newPattern(r.heading)})
		words := start.literals()
		if len(words) == 0 {
			words = []string{""}
		}
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			b.index(keyword{[]byte(word), i})
		}
	}
	return b
}

func (b *book) index(k keyword) {
	if len(k.word) < gramSize {
		b.unindexed = append(b.unindexed, k)
		return
	}
	slot := &b.slots[gramHash(k.word)]
	if *slot == 0 {
		*slot = uint16(len(b.buckets)) //nolint:gosec // a few thousand at most
		b.buckets = append(b.buckets, nil)
	}
	b.buckets[*slot] = append(b.buckets[*slot], k)
}

// gramHash ignores the case of ASCII letters.
func gramHash(text []byte) uint32 {
	const knuth = 2654435761
	return (binary.LittleEndian.Uint32(text) | 0x20202020) * knuth >> (32 - gramBits)
}

// candidates appends the indexed rules whose words are in text.
func (b *book) candidates(found []int, text []byte) []int {
	for ; len(text) >= gramSize; text = text[1:] {
		if slot := b.slots[gramHash(text)]; slot != 0 {
			for _, k := range b.buckets[slot] {
				if startsWithFolded(text, k.word) {
					found = append(found, k.rule)
				}
			}
		}
	}
	return found
}

// startsWithFolded may take one punctuation mark for another, which only costs a pattern's run.
func startsWithFolded(text, word []byte) bool {
	if len(text) < len(word) {
		return false
	}
	for i := len(word) - 1; i >= 0; i-- {
		if text[i]|0x20 != word[i]|0x20 {
			return false
		}
	}
	return true
}

// mayMatch is the quick test for the bulk of a huge log: it asks only the indexed rules that can explain a failure.
func (b *book) mayMatch(raw []byte) bool {
	var room [16]int
	body := bytes.TrimSpace(raw)
	return slices.ContainsFunc(b.candidates(room[:0], raw), func(i int) bool {
		return b.rules[i].weight >= hint && b.rules[i].start.regexp().Match(body)
	})
}

func (b *book) match(body string) match {
	if body == "" {
		return match{}
	}
	var room [32]int
	text := []byte(strings.ToLower(body))
	found := b.candidates(room[:0], text)
	for _, k := range b.unindexed {
		if bytes.Contains(text, k.word) {
			found = append(found, k.rule)
		}
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		if r := &b.rules[i]; r.start.matches(body) {
			return match{r, strings.Join(r.start.find(body)[1:], "")}
		}
	}
	return match{}
}
