package review

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxSnippet is the longest suggested code, in bytes, that stays in a note.
const maxSnippet = 120

type markup struct {
	comment, details, tag, image, link, bareLink, commitLine, commitPrefix, item, badge, label, mention, emphasis, code *regexp.Regexp
}

var markupPatterns = sync.OnceValue(func() *markup {
	re := regexp.MustCompile
	return &markup{
		comment:      re(`(?s)<!--.*?-->`),
		details:      re(`(?i)</?details\b[^>]*>`),
		tag:          re(`(?i)</?(?:a|b|i|p|br|em|strong|sub|sup|img|div|span|summary|blockquote|picture|source)(?:\s[^>]*)?/?>|\B:[a-z_]+:\B`),
		image:        re(`!\[[^\]]*\]\([^)]*\)`),
		link:         re(`\[([^\]]+)\]\([^)]*\)`),
		bareLink:     re(`\s*\((?:[Ss]ee|cf\.?|e\.g\.|ref)?[^()\s]*(?: e\.g\.)? ?https?://[^()]*\)|,? (?:see|like)(?: e\.g\.| also)?:? https?://\S*[^\s.,]|^(?:As p|P)er https?://\S+,`),
		commitLine:   re(`^(?:https?://\S+/commits?/[0-9a-f]{7,40}|[0-9a-f]{40}\s|https?://\S+$|Also applies to:|\|)`),
		commitPrefix: re(`^(?:[Ii]n (?:commit )?)?[0-9a-f]{7,40}(?: "[^"]*")?:\s*`),
		item:         re(`^(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?`),
		badge:        re(`^(?:_[^_]+_[\s|]*)+$|^[-=*_]{2,}$|^#{1,6} |^\*\*Actionable comments posted|^Useful\? React|^✅ Addressed`),
		label: re(`(?i)^\W{0,6}(?:(?:micro|minor|tiny|small|style|super)[- ]?)?(?:nits?|nitpick|minor|optional|suggestion|issue|question|thought|note|warning|todo|blocker|blocking|non-blocking|style|fyi)` +
			`(?: \([^)]*\))?\**(?:[:\]),]| -)[:*]*\s*`),
		mention:  re(`^(?:@[\w-]+[,:]?\s+)+`),
		emphasis: re(`(^|[\s(])\*\*(\S|\S.*?\S)\*\*`),
		code:     re("``[^`].*?``|`[^`]+`"),
	}
})

// paragraph is a run of prose or one list item.
type paragraph struct {
	text string
	item bool
}

// paragraphs returns the author's own prose: no quotations, folded sections, long code or labels.
func paragraphs(body string) []paragraph {
	m := markupPatterns()
	body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
	lines := strings.Split(unfolded(m.comment.ReplaceAllString(body, "")), "\n")
	var out []paragraph
	open := false // whether the next line continues the last paragraph
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if fence := fenceOf(line); fence != "" {
			end := i + 1
			for end < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[end]), fence) {
				end++
			}
			attachSnippet(out, lines[i+1:end])
			i, open = end, false
			continue
		}
		if strings.HasPrefix(line, ">") || m.badge.MatchString(line) || m.commitLine.MatchString(line) {
			line = ""
		}
		item := m.item.MatchString(line)
		line = plain(m.item.ReplaceAllString(line, ""))
		switch {
		case line == "":
		case open && !item && !startsUpper(line):
			out[len(out)-1].text += " " + line
		default:
			out = append(out, paragraph{line, item})
		}
		open = line != ""
	}
	return out
}

func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, mark)
		if n := len(line) - len(rest); n >= 3 && !strings.Contains(rest, mark) {
			return line[:n]
		}
	}
	return ""
}

// attachSnippet completes a sentence that ends in a colon with the one line of code that follows it.
func attachSnippet(before []paragraph, code []string) {
	if len(before) == 0 || len(code) != 1 {
		return
	}
	last, line := &before[len(before)-1], strings.TrimSpace(code[0])
	if strings.HasSuffix(last.text, ":") && line != "" && len(line) <= maxSnippet && !strings.Contains(line, "`") {
		last.text += " `" + line + "`"
	}
}

// unfolded drops <details> sections, which may nest.
func unfolded(body string) string {
	var out strings.Builder
	depth, from := 0, 0
	for _, at := range markupPatterns().details.FindAllStringIndex(body, -1) {
		if at[0] > 0 && body[at[0]-1] == '`' {
			continue
		}
		if depth == 0 {
			out.WriteString(body[from:at[0]])
		}
		if body[at[0]+1] == '/' {
			depth = max(0, depth-1)
		} else {
			depth++
		}
		from = at[1]
	}
	if depth == 0 {
		out.WriteString(body[from:])
	}
	return out.String()
}

// plain removes a line's decoration and leaves its code spans as they are.
func plain(line string) string {
	m := markupPatterns()
	line = m.link.ReplaceAllString(m.image.ReplaceAllString(line, ""), "$1")
	line = m.emphasis.ReplaceAllString(line, "$1$2")
	var out strings.Builder
	from := 0
	for _, span := range append(m.code.FindAllStringIndex(line, -1), []int{len(line), len(line)}) {
		out.WriteString(m.bareLink.ReplaceAllString(m.tag.ReplaceAllString(line[from:span[0]], ""), ""))
		out.WriteString(line[span[0]:span[1]])
		from = span[1]
	}
	line = strings.Join(strings.Fields(out.String()), " ")
	for _, prefix := range []*regexp.Regexp{m.commitPrefix, m.mention, m.label} {
		line = prefix.ReplaceAllString(line, "")
	}
	return line
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// sentences splits prose at full stops outside code spans, quotations and brackets.
func sentences(text string) []string {
	var out []string
	start, brackets := 0, 0
	var quote rune // the mark that opened the code span or quotation that we are in
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case (r == '`' || r == '"') && strings.ContainsRune(text[end:], r):
			quote = r
		case r == '(' && strings.Contains(text[end:], ")"):
			brackets++
		case r == ')' && brackets > 0:
			brackets--
			if brackets == 0 && text[start] == '(' && strings.ContainsRune(".?!", rune(text[i-1])) {
				out, start = append(out, text[start:end]), end
			}
		case brackets > 0:
		case strings.ContainsRune("。！？", r), strings.ContainsRune(".?!", r) && strings.HasPrefix(text[end:], " ") && !abbreviated(text[start:end]):
			out, start = append(out, text[start:end]), end
		case r == ' ' && i == start:
			start = end
		}
	}
	if start < len(text) {
		out = append(out, text[start:])
	}
	return out
}

func abbreviated(text string) bool {
	switch strings.ToLower(text[strings.LastIndexAny(text, " (")+1:]) {
	case "e.g.", "i.e.", "eg.", "ie.", "vs.", "cf.", "etc.", "approx.", "resp.", "z.b.", "1.", "2.", "3.":
		return true
	}
	return false
}
