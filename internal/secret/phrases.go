package secret

import "strings"

// findPhrases finds secrets that follow a space: in a sentence, a command or a header's value.
func findPhrases(spans []span, text string) []span {
	for next := range ends(text, " ") {
		start := skipBack(text, next-1, isWord)
		if found, ok := secretAfter(text, start, next); ok {
			spans = append(spans, found)
		}
	}
	return spans
}

// secretAfter judges what starts at next by the word before it, which starts at start.
func secretAfter(text string, start, next int) (span, bool) {
	switch word := text[start : next-1]; {
	case word == "Bearer" || word == "bearer":
		v := readValue(text, next)
		return v.span, len(v.text) >= 16 && v.isLiteral() && isRandom(v.text)
	case word == "-u" || word == "--user":
		v := readValue(text, next)
		user, pass, ok := strings.Cut(v.text, ":")
		return span{v.start + len(user) + 1, v.end}, ok && !isPlaceholder(pass) && strings.Contains(text[max(0, start-200):start], "curl ")
	case strings.HasPrefix(word, "--"):
		return secretOf(classify(word), readValue(text, next))
	case word == "is" && start > 0:
		if class := classBefore(text, start-1); class != harmless {
			return secretOf(class, readValue(text, next))
		}
	case oneOf(word, "password"):
		v := readValue(text, next)
		found, ok := secretOf(password, v)
		return found, ok && (v.quoted || !isPhrase(v.text) && every(v.text, func(c byte) bool { return c != '/' && c != '.' }))
	}
	return span{}, false
}

// classBefore classifies the name that ends at end, which may be two words: "API key".
func classBefore(text string, end int) class {
	return classify(text[max(0, end-len("subscription key")):end])
}

func secretOf(class class, v value) (span, bool) {
	if class == harmless || !v.isLiteral() || strings.HasPrefix(v.text, "-") {
		return span{}, false
	}
	if class == password {
		return v.span, isUnlikeProse(v.text) && !strings.Contains(v.text, " ")
	}
	return v.span, len(v.text) >= 16 && isRandom(v.text) && !isPhrase(v.text)
}

func (v value) isLiteral() bool { return !isPlaceholder(v.text) && (v.quoted || !isCode(v.text)) }
