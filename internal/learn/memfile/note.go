package memfile

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/afterword/afterword"
)

// Sizes of a note's text, in bytes.
const (
	comfortable = 1500 // what is kept together by choice
	longest     = 4000 // beyond this a text is split, so that it can fit a brief
)

// unit is a run of blocks that make one lesson.
type unit []*block

func (u unit) span() Span { return Span{u[0].First, u[len(u)-1].Last} }

func (u unit) has(match func(field) bool) bool {
	for _, b := range u {
		if match(b.field) {
			return true
		}
	}
	return false
}

func (u unit) hasRole(r role) bool { return u.has(func(f field) bool { return f.is(r) }) }

func (u unit) teaches() bool {
	return u.has(func(f field) bool { return f.role.teaches() }) || u.hasRole(trouble) && u.hasRole(remedy)
}

func (u unit) text() string {
	var out strings.Builder
	for _, b := range u {
		b.write(&out, "", len(u) > 1 && u[0].field.name == "" && b != u[0] || b.number != "" && len(u) > 1)
	}
	return strings.TrimSpace(out.String())
}

func (b *block) write(out *strings.Builder, margin string, marked bool) {
	text := b.text
	switch {
	case b.typ == table:
		text = tableText(b)
	case b.typ == fence && isListing(b):
		return
	case b.typ == item && marked && b.number != "":
		text = strings.TrimSpace(b.number) + " " + text
	case b.typ == item && marked:
		text = "- " + text
	}
	out.WriteString(margin + text + "\n")
	if marked && b.typ == item {
		margin += "  "
	}
	for _, child := range b.children {
		child.write(out, margin, true)
	}
}

// isListing reports whether a fence is a folder tree, a drawing or long source
// code: an agent reads those better from the repository itself.
func isListing(b *block) bool {
	const longestExample = 30
	return len(b.lines) > longestExample || strings.Count(b.text, "──") > 2
}

// units groups blocks: code joins the text before it, a field joins its record,
// and a paragraph that leans on the one before joins that.
func units(blocks []*block) []unit {
	var all []unit
	for _, b := range blocks {
		if last := len(all) - 1; last >= 0 && all[last].takes(b) {
			all[last] = append(all[last], b)
		} else {
			all = append(all, unit{b})
		}
	}
	return all
}

func (u unit) takes(b *block) bool {
	const mostBlocks = 12
	last := u[len(u)-1]
	switch {
	case len(u) >= mostBlocks:
		return false
	case b.typ == fence:
		return last.typ != table
	case b.typ == table:
		return endsInColon(last.text) && len(last.children) == 0 && !isTableOfLessons(b)
	case b.field.name == "A" || b.field.name == "Answer":
		return true
	case b.field.ofRecord() && b.field.value != "":
		if u.has(func(f field) bool { return strings.EqualFold(f.name, b.field.name) }) {
			return false
		}
		if b.field.role.teaches() {
			return u[0].field.ofRecord() && (!u[0].field.role.teaches() || u[0].field.role == negative)
		}
		return u[0].field.ofRecord() || b.typ == paragraph && b.field.role != trouble && !u[0].field.is(bookkeeping)
	}
	return b.typ == paragraph && last.typ != table && (leans(b.text) || endsInColon(last.text) && len(last.children) == 0)
}

// add records text as a lesson, unless it is filler.
func (r *reader) add(text string, at Span, sc scope) {
	if d, rest, ok := leadingDate(text); ok {
		text, sc.date, sc.journal = rest, r.resolve(d, at.First), true
		if !sc.role.teaches() || sc.role == lesson {
			if text = cmp.Or(lessonInReport(text), text); reportsWork(text) {
				return
			}
		}
	}
	if d, ok := bracketedDate(text); ok && sc.date.IsZero() {
		sc.date = r.resolve(d, at.First)
	}
	text, sc = unmark(text, sc)
	if isFiller(text) {
		r.filler = append(r.filler, at)
		return
	}
	if isTemplate(text) || isOneWord(text) && len(sc.topics) == 0 || sc.role == remark && reportsWork(text) {
		return
	}
	if sc.task != "" && leans(text) {
		sc.topics = []string{sc.task}
	}
	kind, prefix := kindOf(text, sc), sc.prefix(text)
	for _, part := range split(text, longest) {
		r.Entries = append(r.Entries, Entry{
			Span: at, Text: prefix + part, Kind: kind, Date: sc.date, Journal: sc.journal,
			describes: sc.role == reference && kind == afterword.KindContext && !wording().advice.in(part),
		})
	}
}

// isOneWord spares a long one: in Thai, a whole sentence has no space.
func isOneWord(text string) bool { return len(text) < 40 && wordCount(text) < 2 }

// unmark puts the meaning of a leading sign into words, since "❌ Imported fs" would read as advice.
func unmark(text string, sc scope) (string, scope) {
	sign, size := utf8.DecodeRuneInString(text)
	rest := strings.TrimLeft(text[size:], "\ufe0f ")
	switch sign {
	case '❌', '🚫', '⛔', '✗':
		if !wording().negation.opens(rest) && sc.role != negative {
			rest = "Mistake to avoid: " + rest
		}
		sc.role = gotcha
	case '⚠':
		sc.role = gotcha
	case '✅', '✓', '💡':
		if sc.role == negative {
			rest, sc.role = "Do instead: "+rest, convention
		}
	default:
		return text, sc
	}
	return rest, sc
}

// prefix returns the headings that text needs: the nearest, and the one above it if that is short.
func (sc scope) prefix(text string) string {
	const longestTopic = 300
	topics := sc.topics[max(0, len(sc.topics)-2):]
	if len(topics) == 2 && (wordCount(topics[1]) > 3 || wordCount(topics[0]) > 6) && !readLabel(topics[1]).generic {
		topics = topics[1:]
	}
	title := strings.TrimRight(strings.Join(topics, " / "), ":：.。")
	if title == "" {
		return ""
	}
	title = split(title, longestTopic)[0]
	first, _, more := strings.Cut(text, "\n")
	if more && (fenceMark(first) != "" || syntax().bullet.MatchString(first) || readField(first).ofRecord() || strings.Contains(first, " | ")) {
		return title + ":\n"
	}
	return title + ": "
}

func kindOf(text string, sc scope) afterword.Kind {
	switch w := wording(); {
	case sc.role == gotcha || sc.role == negative || sc.role == trouble:
		return afterword.KindPitfall
	case sc.role == decision || w.choice.in(text):
		return afterword.KindDecision
	case sc.role == convention:
		return afterword.KindPattern
	case w.negation.opens(text) || w.warning.in(text) && sc.role != reference:
		return afterword.KindPitfall
	case sc.role == lesson || sc.journal || len(sc.topics) == 0 && sc.role == none:
		return afterword.KindLearning
	case advises(text) && sc.role != reference:
		return afterword.KindPattern
	}
	return afterword.KindContext
}

// split cuts text into parts of at most limit bytes, at the best break in reach.
func split(text string, limit int) []string {
	var parts []string
	for len(text) > limit {
		cut := limit
		for cut > limit-utf8.UTFMax && !utf8.RuneStart(text[cut]) {
			cut--
		}
		for _, mark := range []string{"\n", ". ", "。", " "} {
			if i := strings.LastIndex(text[:cut], mark); i > limit/2 {
				cut = i + len(mark)
				break
			}
		}
		parts, text = append(parts, strings.TrimSpace(text[:cut])), strings.TrimSpace(text[cut:])
	}
	return append(parts, text)
}
