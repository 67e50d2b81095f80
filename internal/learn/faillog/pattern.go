package faillog

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A pattern is a regular expression that is compiled on first use.
type pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func newPattern(source string) *pattern { return &pattern{source: source} }

func (p *pattern) regexp() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

func (p *pattern) matches(text string) bool { return p.regexp().MatchString(text) }

func (p *pattern) find(text string) []string { return p.regexp().FindStringSubmatch(text) }

// literals returns words, in lower case, of which every match holds one; or none, if there are no such words.
func (p *pattern) literals() []string {
	tree, err := syntax.Parse(p.source, syntax.Perl)
	if err != nil {
		panic(err) // the tables are constants, and a test compiles them all
	}
	words, _ := requiredIn(tree)
	return words
}

// maxSpellings bounds how far requiredIn multiplies alternatives out.
const maxSpellings = 32

// requiredIn also says whether the words are all that the expression can match.
func requiredIn(tree *syntax.Regexp) (words []string, exact bool) {
	switch tree.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(tree.Rune))}, true
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary:
		return []string{""}, true
	case syntax.OpCharClass:
		return classMembers(tree.Rune)
	case syntax.OpCapture:
		return requiredIn(tree.Sub[0])
	case syntax.OpQuest:
		if words, exact = requiredIn(tree.Sub[0]); exact {
			return append(words, ""), true
		}
	case syntax.OpPlus:
		words, _ = requiredIn(tree.Sub[0])
		return words, false
	case syntax.OpAlternate:
		return requiredInAny(tree.Sub)
	case syntax.OpConcat:
		return requiredInAll(tree.Sub)
	default:
	}
	return nil, false
}

func classMembers(ranges []rune) (words []string, exact bool) {
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if words = append(words, strings.ToLower(string(r))); len(words) > 6 {
				return nil, false
			}
		}
	}
	return words, true
}

func requiredInAny(choices []*syntax.Regexp) (words []string, exact bool) {
	exact = true
	for _, choice := range choices {
		some, whole := requiredIn(choice)
		if some == nil {
			return nil, false
		}
		words, exact = append(words, some...), exact && whole
	}
	return words, exact
}

// requiredInAll joins neighbouring exact parts, and picks the run whose shortest word is longest.
func requiredInAll(parts []*syntax.Regexp) (best []string, exact bool) {
	run := []string{""}
	exact = true
	for _, part := range parts {
		words, whole := requiredIn(part)
		switch {
		case whole && len(run)*len(words) <= maxSpellings:
			run = product(run, words)
		case whole:
			best, run, exact = better(best, run), words, false
		default:
			best, run, exact = better(better(best, run), words), []string{""}, false
		}
	}
	if exact {
		return run, true
	}
	return better(best, run), false
}

func product(heads, tails []string) (words []string) {
	for _, head := range heads {
		for _, tail := range tails {
			words = append(words, head+tail)
		}
	}
	return words
}

func better(a, b []string) []string {
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
