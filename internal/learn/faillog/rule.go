package faillog

import (
	"bytes"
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

// A book finds the rule for a line. It tries only the rules whose required words are in the line,
// so that few patterns are run, or even compiled.
type book struct {
	rules    []compiledRule
	all      wordIndex
	suspects wordIndex // of the rules that can explain a failure: the quick test for the bulk of a huge log
	short    []keyword // too short to index
}

// rulebook holds every table. The first rule that matches a line counts, so the general ones come last.
var rulebook = sync.OnceValue(func() *book {
	return newBook(slices.Concat(noiseRules, goRules, pythonRules, javascriptRules, rustRules, jvmRules,
		nativeRules, rubyRules, phpRules, otherLanguageRules, toolRules, generalRules))
})

func newBook(rules []rule) *book {
	b := &book{}
	for i, r := range rules {
		start := newPattern(r.start)
		b.rules = append(b.rules, compiledRule{r, start, newPattern(r.until + r.through), newPattern(r.heading)})
		words := start.literals()
		if len(words) == 0 {
			words = []string{""}
		}
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			k := keyword{[]byte(word), i}
			if len(word) < gramSize {
				b.short = append(b.short, k)
				continue
			}
			b.all.add(k)
			if r.weight >= hint {
				b.suspects.add(k)
			}
		}
	}
	return b
}

func (b *book) match(body string) match {
	if body == "" {
		return match{}
	}
	var room [16]hit
	found := make([]int, 0, 32)
	text := []byte(strings.ToLower(body))
	for _, h := range b.all.find(room[:0], text) {
		found = append(found, h.rule)
	}
	for _, k := range b.short {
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
