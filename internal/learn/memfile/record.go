package memfile

import (
	"slices"
	"strings"
)

// part is one named piece of a record, written as a field or as a subsection.
type part struct {
	role role
	text string
}

// isPart reports whether a subsection is a field of its parent, like "### Summary".
func isPart(s *section) (heading, bool) {
	h := readHeading(s.heading)
	return h, h.generic && !h.entry && h.title != "" && h.role != none && h.role != reference
}

// isRecord reports whether a section tells one lesson in named parts.
func isRecord(s *section, h heading, sc scope) bool {
	if h.generic && !h.record && !h.entry || h.run && !h.record {
		return false
	}
	roles, others := map[role]int{}, 0
	for _, b := range s.blocks {
		switch f := b.field; {
		case f.role.teaches() && f.value == "" && len(b.children) > 1 && isPlural(f.name), isGoal(f):
			return false
		case f.ofRecord():
			roles[f.role]++
		case b.typ == item && !f.is(bookkeeping):
			others++
		}
	}
	for _, child := range s.children {
		if ch, ok := isPart(child); ok && ch.role.ofRecord() && (h.record || !ch.role.teaches() || !isPlural(ch.title)) {
			roles[ch.role]++
		}
	}
	advice := roles[lesson] + roles[remedy] + roles[decision] + roles[convention] + roles[gotcha]
	if h.record {
		return len(s.blocks) > 0 || len(roles) > 0
	}
	if h.topic() == "" || sc.log && roles[trouble] == 0 && roles[remedy] == 0 {
		return false
	}
	return advice > 0 && (len(roles) > 1 && others <= 2*len(roles) || advice == 1 && others == 0 && !h.role.teaches()) ||
		h.entry && !sc.log && isForm(s.blocks)
}

// isForm reports whether blocks are a few bold fields, each with its own name: a record in any language.
func isForm(blocks []*block) bool {
	const mostFields = 5
	names := map[string]bool{}
	for _, b := range blocks {
		if !b.field.bold || b.field.value == "" || wordCount(b.field.name) > 2 || reportsWork(b.field.value) {
			return false
		}
		names[b.field.name] = true
	}
	return len(names) == len(blocks) && len(blocks) > 1 && len(blocks) <= mostFields
}

// isPlural tells the name of a collection, "Gotchas found", from that of one lesson.
func isPlural(name string) bool {
	return slices.ContainsFunc(labelWords(name), func(word string) bool {
		return strings.HasSuffix(word, "s") && vocabulary()[word].teaches()
	})
}

// record makes one note of a section and returns the subsections that are no part of it.
func (r *reader) record(s *section, h heading, sc scope) []*section {
	parts := fieldParts(s.blocks)
	at, rest := s.Span, s.children
	for ; len(rest) > 0; rest = rest[1:] {
		ch, ok := isPart(rest[0])
		if !ok {
			at.Last = rest[0].First - 1
			break
		}
		if text := sectionText(rest[0]); ch.role != bookkeeping && ch.role != workLog && !isFiller(text) {
			if len(parts) > 0 || h.title != "" {
				text = scope{topics: []string{ch.title}}.prefix(text) + text
			}
			parts = append(parts, part{ch.role, text})
		}
	}
	if len(parts) > 0 {
		sc.role = recordRole(parts, sc.role)
		r.add(recordText(parts, h.title != ""), at, sc)
	}
	return rest
}

// fieldParts makes a part of each field and of what follows it, leaving out bookkeeping.
func fieldParts(blocks []*block) []part {
	var groups []unit
	for _, b := range blocks {
		switch f := b.field; {
		case f.is(bookkeeping) || f.is(workLog), f.ofRecord() && len(b.children) == 0 && f.value != "" && isFiller(f.value):
		case f.ofRecord() || len(groups) == 0:
			groups = append(groups, unit{b})
		default:
			groups[len(groups)-1] = append(groups[len(groups)-1], b)
		}
	}
	parts := make([]part, len(groups))
	for i, group := range groups {
		var text strings.Builder
		for j, b := range group {
			b.write(&text, "", j > 0)
		}
		parts[i] = part{group[0].field.role, strings.TrimSpace(text.String())}
	}
	return parts
}

// sectionText returns all that stands under a heading.
func sectionText(s *section) string {
	var out strings.Builder
	for _, b := range s.blocks {
		b.write(&out, "", true)
	}
	for _, child := range s.children {
		out.WriteString(plain(child.heading) + ":\n" + sectionText(child) + "\n")
	}
	return strings.TrimSpace(out.String())
}

func recordRole(parts []part, outer role) role {
	for _, r := range []role{decision, negative, gotcha, trouble} {
		if slices.ContainsFunc(parts, func(p part) bool { return p.role == r }) {
			return r
		}
	}
	if outer.teaches() {
		return outer
	}
	return lesson
}

// recordText joins the parts. A long record with a title and advice sheds its
// story first and then its account of the trouble; the file still has them.
func recordText(parts []part, titled bool) string {
	join := func() string {
		texts := make([]string, len(parts))
		for i, p := range parts {
			texts[i] = p.text
		}
		return strings.Join(texts, "\n")
	}
	if titled && slices.ContainsFunc(parts, func(p part) bool { return p.role == remedy || p.role == lesson }) {
		for _, shed := range []struct {
			role role
			over int
		}{{background, comfortable}, {trouble, 2 * comfortable}} {
			if len(join()) > shed.over {
				parts = slices.DeleteFunc(parts, func(p part) bool { return p.role == shed.role })
			}
		}
	}
	return join()
}
