// Package words turns text into the terms that the index matches on.
//
// A term is a word without its case, accents or ending. An identifier yields its parts and
// itself, so RoundCents, round_cents and "round cents" all meet. Scripts that are written
// without spaces yield overlapping pairs of characters.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Form says how a term came from the text.
type Form uint8

const (
	// Word is a word, or a part of an identifier.
	Word Form = iota
	// Compound is a whole identifier, file name or version, whose parts are also terms.
	Compound
	// Pair is two neighbouring characters of an unspaced script. About half of all pairs straddle two words.
	Pair
	// Character is one ideograph, whose pairs with its neighbours are also terms.
	Character
)

// Token is one occurrence of a term.
type Token struct {
	Term    string
	Written string // as it stands in the text, for explanations
	Form    Form
}

// maxWordBytes keeps encoded blobs and minified code out of the index.
const maxWordBytes = 96

// Splitter splits texts, and remembers the stems that it has worked out.
// The zero value is ready. It is not safe for concurrent use.
type Splitter struct {
	stems  map[string]stem
	tokens []Token
	fluff  []Token
}

// Split returns the terms of text in order, valid until the next call. Function words
// are left out, unless the text has nothing else.
func (s *Splitter) Split(text string) []Token {
	s.tokens, s.fluff = s.tokens[:0], s.fluff[:0]
	if !isASCII(text) {
		text = foldAccents(text)
	}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isUnspaced(r):
			size = span(text, func(r rune) bool { return isUnspaced(r) || unicode.IsMark(r) })
			s.addPairs(text[:size])
		case isWordRune(r):
			size = chainLength(text)
			s.addChain(text[:size])
		}
		text = text[size:]
	}
	if len(s.tokens) == 0 {
		return s.fluff
	}
	return s.tokens
}

// chainLength measures words that are joined by single dots, dashes or apostrophes, or by underscores.
func chainLength(text string) int {
	end := span(text, isWordRune)
	for end < len(text) {
		gap := span(text[end:], func(r rune) bool { return r == '_' })
		if gap == 0 && strings.IndexByte(".-'", text[end]) >= 0 {
			gap = 1
		}
		next := span(text[end+gap:], isWordRune)
		if gap == 0 || next == 0 {
			break
		}
		end += gap + next
	}
	return end
}

// addChain adds a dotted name such as config.max_size or 2.9.10: each name in it, and the whole.
func (s *Splitter) addChain(chain string) {
	if stem, ending, found := strings.Cut(chain, "'"); found {
		s.addContraction(stem, ending)
		return
	}
	for name := range strings.SplitSeq(chain, ".") {
		s.addName(name)
	}
	if strings.Contains(chain, ".") && len(chain) > len("e.g") {
		s.add(chain, Compound)
	}
}

// addContraction drops the grammar from "can't", "Marta's" and "l'index".
func (s *Splitter) addContraction(stem, rest string) {
	switch strings.ToLower(rest) {
	case "t":
	case "s", "d", "m", "ll", "re", "ve":
		s.addChain(stem)
	default:
		for part := range strings.SplitSeq(stem+"'"+rest, "'") {
			s.addChain(part)
		}
	}
}

// addName adds the parts of an identifier and, if there are several, the identifier.
func (s *Splitter) addName(name string) {
	pieces := 0
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		pieces++
		if s.addHumps(piece) > 1 {
			s.add(piece, Compound)
		}
	}
	if pieces > 1 {
		s.add(name, Compound)
	}
}

func (s *Splitter) addHumps(piece string) (humps int) {
	for ; piece != ""; humps++ {
		size := humpLength(piece)
		s.add(piece[:size], Word)
		piece = piece[size:]
	}
	return humps
}

// humpLength measures the first word of a camelCase name. It splits parseHTTPHeader in three
// and sha256 in two, and leaves URLs, s3a, 40P01 and commit hashes whole.
func humpLength(name string) int {
	var previous rune
	letters := -1 // how many the name starts with, once that is known
	for at, r := range name {
		if letters < 0 && !unicode.IsLetter(r) {
			letters = at
		}
		rest := name[at+utf8.RuneLen(r):]
		switch {
		case at == 0:
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			return at
		case unicode.IsUpper(r) && span(rest, unicode.IsLower) > 1:
			return at
		case unicode.IsDigit(r) && at > 2 && at == letters && span(rest, unicode.IsDigit) == len(rest):
			return at
		}
		previous = r
	}
	return len(name)
}

func (s *Splitter) add(written string, form Form) {
	if len(written) > maxWordBytes {
		return
	}
	known, ok := s.stems[written]
	if !ok {
		if s.stems == nil {
			s.stems = make(map[string]stem)
		}
		known = stemOf(written)
		s.stems[written] = known
	}
	token := Token{Term: known.term, Written: written, Form: form}
	switch {
	case !known.fluff:
		s.tokens = append(s.tokens, token)
	case len(s.tokens) == 0:
		s.fluff = append(s.fluff, token)
	}
}

// addPairs adds every two neighbouring characters, and each ideograph, which can be a word alone.
func (s *Splitter) addPairs(run string) {
	previous := -1
	for at, r := range run {
		end := at + utf8.RuneLen(r)
		if previous >= 0 {
			s.tokens = append(s.tokens, Token{Term: run[previous:end], Written: run[previous:end], Form: Pair})
		}
		if unicode.Is(unicode.Han, r) || end-at == len(run) {
			s.tokens = append(s.tokens, Token{Term: run[at:end], Written: run[at:end], Form: Character})
		}
		previous = at
	}
}

// foldAccents brings text to one Unicode form and drops the accents of the alphabets in
// which people often leave them out. In other scripts marks are part of the spelling.
func foldAccents(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, r >= 0x591 && r <= 0x5c7, r >= 0x64b && r <= 0x65f:
			return -1 // Latin, Greek and Cyrillic accents; Hebrew and Arabic vowel points
		case r == '\u00ad', r == '\u200c', r == '\u200d', r >= 0xfe00 && r <= 0xfe0f:
			return -1 // invisible
		case r == '’':
			return '\''
		}
		return r
	}, norm.NFKD.String(text))
	return norm.NFC.String(plain)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

// isUnspaced reports letters of scripts that do not mark where words end. Korean has spaces,
// but joins particles to its words.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.IsLetter(r) && unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// span returns the length of the longest prefix whose runes all belong.
func span(text string, belongs func(rune) bool) int {
	for at, r := range text {
		if !belongs(r) {
			return at
		}
	}
	return len(text)
}
