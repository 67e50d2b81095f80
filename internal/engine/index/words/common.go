package words

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Familiarity says how ordinary a term is in what people type to an agent. A small store cannot
// tell by itself that "fix" says less than "webhook": both may be in one note of three.
type Familiarity uint8

const (
	// Distinctive terms name a subject: "webhook", "invoice", "RoundCents".
	Distinctive Familiarity = iota
	// Everyday terms name a subject only together with others: "test", "order", "branch".
	Everyday
	// Chatter appears in requests on any subject: "fix", "make", "thanks".
	Chatter
)

// The lists hold terms as [Splitter.Split] yields them, which are stems. Chatter also has the function words of
// some other languages: they cannot be left out of the index, since "die" and "con" are English too.
var (
	//go:embed everyday.txt
	everydayStems string
	//go:embed chatter.txt
	chatterStems string
)

var familiarities = sync.OnceValue(func() map[string]Familiarity {
	known := make(map[string]Familiarity, 1200)
	for stem := range strings.FieldsSeq(everydayStems) {
		known[stem] = Everyday
	}
	for stem := range strings.FieldsSeq(chatterStems) {
		known[stem] = Chatter
	}
	return known
})

// Familiarity rates the token's term.
func (t Token) Familiarity() Familiarity {
	first, _ := utf8.DecodeRuneInString(t.Term)
	switch {
	case t.Form == Character, len(t.Term) == 1, isFunctionWord(t.Term), span(t.Term, isHiragana) == len(t.Term):
		return Chatter
	case t.Form == Pair && strings.ContainsAny(t.Term, chineseParticles):
		return Chatter
	case len(t.Term) == 2 && unicode.IsDigit(first):
		return Everyday
	}
	return familiarities()[t.Term]
}

// chineseParticles are seldom part of a word that names a subject, so a pair with one most likely straddles two words.
const chineseParticles = "的了是我你他这那个们吗呢吧也就都"

// isHiragana reports the script in which Japanese writes its grammar.
func isHiragana(r rune) bool { return r >= 0x3041 && r <= 0x309f }
