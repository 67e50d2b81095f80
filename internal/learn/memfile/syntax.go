package memfile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// bareLevel is the level of a heading that has no marks: below every marked one.
const bareLevel = 7

var syntax = sync.OnceValue(func() (p struct{ bullet, tagLine, banner, comment, localLink, entity, struck *regexp.Regexp }) {
	p.bullet = regexp.MustCompile(`^(?:[-*+–—](?:[ \t]+|$)|[•◦▪‣·●・][ \t]*|(\d{1,3}(?:[.)][ \t]|、))[ \t]*|([❌✅⚠🚫⛔💡✓✗]))`)
	p.tagLine = regexp.MustCompile(`^(?:</?[A-Za-z][^<>]*>\s*)+$|^<summary>.*</summary>$`)
	p.banner = regexp.MustCompile(`^(?:={2,}|-{3,})\s+(.*?)\s+(?:={2,}|-{3,})$`)
	p.comment = regexp.MustCompile(`\s*<!--[^<>]*-->$`)
	p.localLink = regexp.MustCompile(`(^|[\s(])\[([^\[\]]+)\]\(([^():\s]+)\)`)
	p.struck = regexp.MustCompile(`~~[^~]+~~ ?`)
	p.entity = regexp.MustCompile(`&#\d{3,7};`)
	return p
})

// splitIndent returns a line's indentation in columns and its text, without quote marks.
func splitIndent(line string) (int, string) {
	for strings.HasPrefix(line, "> ") || line == ">" {
		line = strings.TrimPrefix(line[1:], " ")
	}
	text := strings.TrimLeftFunc(line, unicode.IsSpace)
	margin := line[:len(line)-len(text)]
	return utf8.RuneCountInString(margin) + 3*strings.Count(margin, "\t"), strings.TrimSpace(text)
}

func isRule(text string) bool {
	return len(text) >= 3 && strings.Trim(text, "-=_*─━═ ") == ""
}

// fenceMark returns the backticks or tildes with which text opens a code fence.
func fenceMark(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return text[:min(len(text)-len(info), maxDepth)]
}

func markedHeading(text string) (level int, title string) {
	rest := strings.TrimLeft(text, "#")
	level = len(text) - len(rest)
	first, _ := utf8.DecodeRuneInString(rest)
	// "##Title" is a slip of the hand, but "#123" and "#include" are not headings.
	if level >= 1 && level <= 6 && (unicode.IsSpace(first) || level > 1 && rest != "") {
		if closed := strings.TrimRight(rest, "#"); strings.HasSuffix(closed, " ") {
			rest = closed
		}
		return level, strings.TrimSpace(rest)
	}
	if m := syntax().banner.FindStringSubmatch(text); m != nil {
		return 2, m[1]
	}
	return 0, ""
}

// underline returns the level of the heading that next makes of text, or 0.
// Dashes count only when they were drawn to the length of the title.
func underline(text, next string) int {
	switch width := utf8.RuneCountInString(text); {
	case len(next) < 3 || width > 80 || endsSentence(text):
		return 0
	case strings.Trim(next, "=") == "":
		return 1
	case strings.Trim(next, "-") == "" && len(next) > 3 && len(next) >= width-2 && len(next) <= width+2:
		return 2
	}
	return 0
}

// startsBlock tells a line that stands alone from the rest of a hard-wrapped one.
func startsBlock(open *block, indent int, text string) bool {
	previous := open.lines[len(open.lines)-1]
	if f := readField(text); f.name != "" && (f.bold && f.colon || f.generic && f.role != none && startsUpper(f.name)) {
		return true
	}
	if open.typ != paragraph {
		return indent <= open.indent && startsUpper(text) && endsInColon(text) // it introduces the next list
	}
	if _, _, ok := leadingDate(text); ok {
		return true
	}
	const wrapWidth = 60
	return startsUpper(text) && !leans(text) &&
		(len(open.lines) == 1 && endsSentence(previous) || len(previous) < wrapWidth && !strings.HasSuffix(previous, ","))
}

// unwrap joins hard-wrapped lines, less their closing comments, with no space inside scripts that use none.
func unwrap(lines []string) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			last, _ := utf8.DecodeLastRuneInString(lines[i-1])
			first, _ := utf8.DecodeRuneInString(line)
			if !isWide(last) || !isWide(first) {
				out.WriteByte(' ')
			}
		}
		if strings.HasSuffix(line, "-->") {
			line = syntax().comment.ReplaceAllString(line, "")
		}
		out.WriteString(line)
	}
	return out.String()
}

// plain drops the markup that would only be noise in a prompt, and text that is struck out.
func plain(text string) string {
	if strings.Contains(text, "](") {
		text = syntax().localLink.ReplaceAllStringFunc(text, plainLink)
	}
	if strings.Contains(text, "~~") {
		text = syntax().struck.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "&#") {
		text = syntax().entity.ReplaceAllStringFunc(text, plainEntity)
	}
	return strings.TrimSpace(dropBold(text))
}

func plainLink(link string) string {
	m := syntax().localLink.FindStringSubmatch(link)
	if strings.Trim(m[2], "`") == strings.TrimPrefix(m[3], "./") || m[3][0] == '#' {
		return m[1] + m[2]
	}
	return m[1] + m[2] + " (" + m[3] + ")"
}

// plainEntity reads the references that Append writes for characters outside a file's encoding.
func plainEntity(ref string) string {
	if n, err := strconv.ParseInt(ref[2:len(ref)-1], 10, 32); err == nil && n > 255 && utf8.ValidRune(rune(n)) {
		return string(rune(n))
	}
	return ref
}

// dropBold removes paired "**" outside code spans and globs.
func dropBold(text string) string {
	var out strings.Builder
	done, opened, inCode := 0, -1, false
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '`' {
			inCode = !inCode
		}
		if inCode || text[i] != '*' || text[i+1] != '*' {
			continue
		}
		switch glob := i > 0 && text[i-1] == '/' || strings.HasPrefix(text[i+2:], "/"); {
		case glob:
		case opened < 0 && !strings.HasPrefix(text[i+2:], " "):
			opened = i
		case opened >= 0 && text[i-1] != ' ':
			out.WriteString(text[done:opened])
			out.WriteString(text[opened+2 : i])
			done, opened = i+2, -1
		}
		i++
	}
	return out.String() + text[done:]
}

func isWide(r rune) bool {
	return r >= 0x2e80 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || unicode.IsPunct(r))
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?。！？", last)
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// wordCount counts words, taking two characters for one where a script has no spaces.
func wordCount(text string) int {
	halves, inWord := 0, false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			inWord = false
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		case isWide(r):
			halves++
		case !inWord:
			halves, inWord = halves+2, true
		}
	}
	return halves / 2
}
