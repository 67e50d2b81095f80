package secret

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// value is what follows a name.
type value struct {
	span
	text   string
	quoted bool
}

// readValue reads the quoted or bare value at i. Quotes may be escaped, as in JSON held in a string.
func readValue(text string, i int) value {
	text = ahead(text, i)
	open := skip(text, i, func(c byte) bool { return c == '\\' })
	if open < len(text) && isQuote(text[open]) {
		if length := quotedLength(text[open+1:], text[i:open+1]); length >= 0 {
			return value{span{open + 1, open + 1 + length}, text[open+1 : open+1+length], true}
		}
		i = open + 1
	}
	bare := text[i:skip(text, i, isBare)]
	bare = strings.TrimRight(bare[:nextField(bare)], ".,;:)]}>")
	return value{span{i, i + len(bare)}, bare, false}
}

// quotedLength is the distance to the closing quote on this line, or -1.
func quotedLength(text, quote string) int {
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return -1
}

// nextField finds where a value ends without a space: at the next name=value of a query or a connection string, at a
// link's address, or where a Chinese or Japanese sentence goes on.
func nextField(bare string) int {
	for i := range len(bare) {
		switch c := bare[i]; {
		case c == '&' || c == ';' || c == ',':
			if end := skip(bare, i+1, isDotted); end > i+1 && end < len(bare) && bare[end] == '=' {
				return i
			}
		case c >= 0xE3, c == ']' && strings.HasPrefix(bare[i:], "]("):
			return i
		}
	}
	return len(bare)
}

// assignment is a name that promises a secret, and the way in which a value is given to it.
type assignment struct {
	name  string
	class class
	value value
	tight bool // name=value, as in a shell, a URL or a connection string
	alone bool // nothing else is on the line, as in a configuration file
}

// findAssignments finds secrets by the name that they are assigned to, with = or :.
func findAssignments(spans []span, text string) []span {
	for i := 0; i < len(text); i++ {
		if text[i] != '=' && text[i] != ':' {
			continue
		}
		if a, ok := readAssignment(text, i); ok && a.holdsSecret() {
			if a.value.end-i >= maxValue { // it goes on beyond the look ahead
				a.value.end = skip(text, a.value.end, isBare)
			}
			spans = append(spans, a.value.span)
			i = a.value.end - 1
		}
	}
	return spans
}

// readAssignment reads both sides of the sign at i.
func readAssignment(text string, sign int) (a assignment, ok bool) {
	nameEnd := skipBack(text, sign, isBlank)
	nameEnd = skipBack(text, nameEnd, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	nameStart := skipBack(text, nameEnd, isWord)
	a.name = text[nameStart:nameEnd]
	if a.class = classify(a.name); a.class == harmless && endsWith(text[max(0, nameEnd-len("api key")):nameEnd], "apikey") {
		a.class = key
	}
	if a.class == harmless || strings.HasPrefix(text[sign:], "::") ||
		strings.HasSuffix(text[:nameStart], "${") || strings.HasSuffix(text[:nameStart], "://") {
		return a, false
	}
	signEnd := skip(text, sign+1, func(c byte) bool { return c == '=' || c == '>' })
	if strings.HasPrefix(text[signEnd:], "** ") { // **Password:** in Markdown
		signEnd += 2
	}
	start := skip(text, signEnd, isBlank)
	if a.class == header {
		a.value = readCredential(text, start)
		return a, true
	}
	a.value = readValue(text, start)
	if text[sign:start] == ":" && nameEnd == sign && strings.ContainsAny(a.value.text, ":/.") {
		return a, false // a qualified name, such as hadoop-auth:jar:3.5
	}
	a.tight = text[sign:start] == "=" && !isBlank(text[sign-1])
	before := skipBack(text, nameStart, func(c byte) bool { return isBlank(c) || c == '-' || isDotted(c) && text[nameStart-1] == '.' })
	after := skip(text, a.value.end, isBlank)
	a.alone = (before == 0 || text[before-1] == '\n') && (after == len(text) || text[after] == '\n' || text[after] == '\r')
	return a, true
}

// readCredential skips the scheme of an Authorization header.
func readCredential(text string, i int) value {
	i = skip(text, i, func(c byte) bool { return isQuote(c) || c == '\\' })
	if end := skip(text, i, isWord); oneOf(text[i:end], "bearer", "basic", "token", "bot", "apikey", "negotiate") {
		i = skip(text, end, isBlank)
	}
	return readValue(text, i)
}

func isBasicCredential(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && utf8.Valid(decoded) && bytes.ContainsRune(decoded, ':')
}

func (a assignment) holdsSecret() bool {
	text := a.value.text
	switch {
	case isPlaceholder(text), a.isExpression():
		return false
	case a.class == header:
		return isRandom(text) || isBasicCredential(text)
	case a.class == token && (strings.HasSuffix(a.name, "KEY") || oneOf(a.name, "sig", "auth")):
		return len(text) >= 20 && isRandom(text) && !isPhrase(text) && !oneOf(firstOf(a.name, "_"), "cache", "idempotency", "public")
	case isRandom(text):
		return true
	case a.namesAnother():
		return false
	case a.class == password:
		return a.value.quoted || a.tight || a.alone && !isTerm(text) || isUnlikeProse(text)
	case a.tight && isVariable(a.name):
		return len(text) >= 6
	case a.class == key:
		return len(text) >= 6 && (a.tight || a.value.quoted && !strings.Contains(text, " ") || isUnlikeProse(text))
	}
	return false
}

// isExpression reports whether the value only leads to the secret. A variable's password may well hold dots.
func (a assignment) isExpression() bool {
	text := a.value.text
	if a.class == password && a.tight && isVariable(a.name) && every(text, isDotted) && !strings.Contains(text, "env.") {
		return false
	}
	return !a.value.quoted && isCode(text)
}

// namesAnother reports whether the value talks about a secret: password=db_password, "password": "Wrong password".
func (a assignment) namesAnother() bool {
	text := a.value.text
	if a.value.quoted && strings.Contains(text, " ") {
		return strings.Contains(strings.ToLower(text), "password")
	}
	if classify(text) == harmless || !isIdentifier(text) {
		return false
	}
	return isVariable(text) || !a.value.quoted && !isVariable(a.name) &&
		(text == a.name || strings.Contains(text, "_") || some(text[1:], isUpper))
}
