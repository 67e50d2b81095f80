package secret

import (
	"iter"
	"strings"
)

// maxValue bounds each look ahead, which keeps every rule linear on any input.
const maxValue = 4096

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// isBare reports whether c can be part of a value that has no quotes round it.
func isBare(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }

// skip returns the first position from i on whose byte is not in the class.
func skip(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the bytes in the class that end at i.
func skipBack(text string, i int, in func(byte) bool) int {
	for i > 0 && in(text[i-1]) {
		i--
	}
	return i
}

func every(text string, in func(byte) bool) bool { return skip(text, 0, in) == len(text) }

func some(text string, in func(byte) bool) bool {
	return !every(text, func(c byte) bool { return !in(c) })
}

// ahead is text, cut off a bounded distance after i.
func ahead(text string, i int) string { return text[:min(len(text), i+maxValue)] }

// ends yields the position after each occurrence of literal.
func ends(text, literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], literal)
			if at < 0 {
				return
			}
			from += at + len(literal)
			if !yield(from) {
				return
			}
		}
	}
}

// oneOf reports whether word is among words, in any case.
func oneOf(word string, words ...string) bool {
	for _, w := range words {
		if len(w) == len(word) && strings.EqualFold(word, w) {
			return true
		}
	}
	return false
}
