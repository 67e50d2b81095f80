package wordpiece

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Encode returns the ids of the first limit tokens of text, and reads no further than it must.
// It adds no marks for the start or the end.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	e := encoder{Tokenizer: t}
	for text != "" && len(e.ids) < limit {
		if token := t.specialAt(text); token != "" {
			e.endWord()
			id, _ := t.ID(token)
			e.ids = append(e.ids, id)
			text = text[len(token):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		e.read(r)
		text = text[size:]
	}
	e.endWord()
	return e.ids[:max(0, min(len(e.ids), limit))]
}

func (t *Tokenizer) specialAt(text string) (longest string) {
	for _, token := range t.special {
		if token[0] == text[0] && len(token) > len(longest) && strings.HasPrefix(text, token) {
			longest = token
		}
	}
	return longest
}

// encoder is the state of one call of Encode.
type encoder struct {
	*Tokenizer
	ids    []int32
	word   []byte
	length int // of the word, in characters
	key    []byte
}

func (e *encoder) read(r rune) {
	switch {
	case e.clean && isControl(r):
	case unicode.IsSpace(r):
		e.endWord()
	case e.splitHan && isHan(r):
		e.endWord()
		e.decompose(r)
		e.endWord()
	default:
		e.decompose(r)
	}
}

func (e *encoder) decompose(r rune) {
	if r < utf8.RuneSelf || !e.stripAccents {
		e.add(r)
		return
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.Is(unicode.Mn, part) {
			e.add(part)
		}
	}
}

func (e *encoder) add(r rune) {
	if e.lowercase {
		r = unicode.ToLower(r)
	}
	alone := isPunctuation(r)
	if alone {
		e.endWord()
	}
	if e.length++; e.length <= e.longestWord {
		e.word = utf8.AppendRune(e.word, r)
	}
	if alone {
		e.endWord()
	}
}

// endWord spells the word with the longest pieces that fit, from the left.
func (e *encoder) endWord() {
	before := len(e.ids)
	known := e.length <= e.longestWord
	for rest, prefix := e.word, ""; known && len(rest) > 0; prefix = e.prefix {
		id, size := e.longestPiece(prefix, rest)
		e.ids, rest, known = append(e.ids, id), rest[size:], size > 0
	}
	if !known {
		e.ids = append(e.ids[:before], e.unknown)
	}
	e.word, e.length = e.word[:0], 0
}

func (e *encoder) longestPiece(prefix string, rest []byte) (id int32, size int) {
	e.key = append(append(e.key[:0], prefix...), rest...)
	for size = len(rest); size > 0; size-- {
		if size < len(rest) && !utf8.RuneStart(rest[size]) {
			continue
		}
		if id, ok := e.vocabulary.find(e.key[:len(prefix)+size]); ok {
			return id, size
		}
	}
	return 0, 0
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isPunctuation counts ASCII's symbols too, as BERT does.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// isHan has the reference's blocks, which are fewer than Unicode's Han script.
func isHan(r rune) bool {
	within := func(low, high rune) bool { return low <= r && r <= high }
	return within(0x3400, 0x4DBF) || within(0x4E00, 0x9FFF) || within(0xF900, 0xFAFF) || within(0x20000, 0x2A6DF) ||
		within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) || within(0x2F800, 0x2FA1F)
}
