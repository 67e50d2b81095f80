package vector

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// foreignParticles are frequent in other languages of the Latin alphabet, and rare in English.
const foreignParticles = " aux das de del der des die du een el en est et het il ist la las le les los nicht para por que um un una und une "

// foreign reports a text in a language that the model does not know, and so must spell out in pieces.
// An English model puts any two such texts close together, and words do better alone.
func foreign(text string, countTokens func(string) int) bool {
	var words, tokens, particles float64
	for word := range strings.FieldsSeq(text) {
		if word = strings.TrimRight(word, ".,?!"); isPlainWord(word) {
			words, tokens = words+1, tokens+float64(countTokens(word))
			if strings.Contains(foreignParticles, " "+strings.ToLower(word)+" ") {
				particles++
			}
		}
	}
	// English takes about 1.1 tokens a word, and a few words of jargon up to 2.
	return mostlyNonLatin(text) || words >= 5 && tokens > 1.7*words || particles > 0.1*words && tokens > 1.3*words
}

// isPlainWord leaves out identifiers and paths, which come in pieces in any language.
func isPlainWord(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first) && !strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// latinOnly drops the letters of other scripts from an English text, or they would draw in every note in their script.
func latinOnly(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
			return ' '
		}
		return r
	}, text)
}

func mostlyNonLatin(text string) bool {
	balance := 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			balance--
		} else if unicode.IsLetter(r) {
			balance += utf8.RuneLen(r) // an ideograph says as much as several letters
		}
	}
	return balance > 0
}
