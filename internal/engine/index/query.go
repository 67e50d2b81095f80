package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
)

// A long query is cut down twice: to the terms whose frequency is looked up, and then
// to the rarest of those, whose postings are read.
const (
	maxCountedTerms = 2048
	maxReadTerms    = 96
)

// abridge bounds what is split, since a token takes many times its text's memory. Of a very long text it keeps
// both ends, and from between them each word once, so that one telling line in a repetitive log is still heard.
func abridge(text string) string {
	const part = 16 << 10
	if len(text) <= 3*part {
		return text
	}
	var middle strings.Builder
	seen := make(map[string]bool)
	for word := range strings.FieldsFuncSeq(text[part:len(text)-part], func(r rune) bool { return unicode.IsSpace(r) || r == ':' }) {
		if middle.Len()+len(word) < part && !seen[word] && !unicode.IsDigit(rune(word[0])) { // times and counts never repeat
			seen[word] = true
			middle.WriteString(word + " ")
		}
	}
	return text[:part] + " " + middle.String() + text[len(text)-part:]
}

// openingTokens is about the first sentence of a task, which tends to state its subject.
const openingTokens = 8

// term is a distinct term of a query.
type term struct {
	words.Token
	id      int64
	opening bool  // it is among the query's first words
	count   int   // occurrences in the query
	entries int64 // entries that hold it
}

// emphasis is how much the query stresses the term, whatever the store holds.
func (t *term) emphasis() float64 {
	emphasis := [...]float64{words.Distinctive: 1, words.Everyday: 0.85, words.Chatter: 0.7}[t.Familiarity()]
	if t.opening {
		emphasis *= 1.4
	}
	return emphasis * (1 + 1.5*math.Log(float64(t.count)))
}

// distinctTerms returns the terms of tokens in order of first appearance.
func distinctTerms(tokens []words.Token) []*term {
	var terms []*term
	seen := make(map[string]*term)
	for i, token := range tokens {
		if seen[token.Term] == nil {
			seen[token.Term] = &term{Token: token, id: termID(token.Term), opening: i < openingTokens}
			terms = append(terms, seen[token.Term])
		}
		seen[token.Term].count++
	}
	return terms
}

// tellingTerms returns the terms whose postings are worth reading.
func tellingTerms(tx *db.Tx, shelves collection, terms []*term) ([]*term, error) {
	if len(terms) <= maxReadTerms {
		return terms, nil
	}
	if len(terms) > maxCountedTerms { // people say what they want before or after what they paste
		terms = slices.Concat(terms[:maxCountedTerms/2], terms[len(terms)-maxCountedTerms/2:])
	}
	counts, err := countEntries(tx, shelves, termIDs(terms), 0)
	if err != nil {
		return nil, err
	}
	var found []*term
	for _, t := range terms {
		if t.entries = counts[t.id]; t.entries > 0 {
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b *term) int { return cmp.Compare(shelves.weight(b), shelves.weight(a)) })
	return found[:min(len(found), maxReadTerms)], nil
}

func termIDs(terms []*term) []int64 {
	ids := make([]int64, len(terms))
	for i, t := range terms {
		ids[i] = t.id
	}
	return ids
}
