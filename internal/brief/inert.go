package brief

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// shellInput matches a here-document or a redirection, which a command needs as it is.
const shellInput = `<<[A-Z]+(?:\s|$)|< ?/(?:dev|etc|proc|tmp|var)/\w`

var (
	escapeSequence = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)
	})
	// A "<" straight after a name, as in Vec<T>, is code and opens nothing; a closing tag is defused wherever it stands.
	tagStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(` + shellInput + `)|<[\s\p{Z}\p{Cf}]*/|\B<\p{Cf}*[A-Za-z_!?|]`)
	})
)

// Printable returns text that cannot steer a terminal or hide words: it has no escape sequences, no controls but
// newline and tab, and no invisible direction or tag characters.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	return strings.Map(func(char rune) rune {
		switch {
		case char == '\n' || char == '\t':
			return char
		case char == '\r' || char == '\v' || char == '\f' || char == '\u0085' || char == '\u2028' || char == '\u2029':
			return '\n'
		case unicode.IsControl(char), char >= '\u202a' && char <= '\u202e', char >= '\u2066' && char <= '\u2069', char >= 0xe0000 && char <= 0xe007f,
			char == '\u200b', char == '\ufeff':
			return -1
		}
		return char
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// inert also keeps text from opening or closing a tag that an agent wraps its context in.
func inert(text string) string {
	text = strings.TrimSpace(Printable(text))
	if !strings.Contains(text, "<") {
		return text
	}
	var defused strings.Builder
	copied := 0
	for _, match := range tagStart().FindAllStringSubmatchIndex(text, -1) {
		if isShell := match[2] >= 0; !isShell {
			defused.WriteString(text[copied:match[0]] + "‹")
			copied = match[0] + 1
		}
	}
	return defused.String() + text[copied:]
}

// Block returns stored text as data for a prompt, with each further line set off.
func Block(text string) string { return strings.ReplaceAll(inert(text), "\n", "\n"+continuation) }

// Line is [Block] on one line.
func Line(text string) string { return strings.Join(strings.Fields(inert(text)), " ") }
