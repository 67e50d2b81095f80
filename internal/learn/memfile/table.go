package memfile

import (
	"slices"
	"strings"
)

// row is one line of a table.
type row struct {
	line  int
	cells []string
}

func tableRows(b *block) []row {
	var rows []row
	for i, line := range b.lines {
		if strings.Trim(line, "|-: ") == "" {
			continue
		}
		const escapedBar = "\x00"
		line = strings.TrimSuffix(strings.ReplaceAll(line[1:], `\|`, escapedBar), "|")
		cells := strings.Split(line, "|")
		for j, cell := range cells {
			cells[j] = plain(strings.ReplaceAll(cell, escapedBar, "|"))
		}
		rows = append(rows, row{b.First + i, cells})
	}
	return rows
}

// tableText writes a table without its padding and ruling.
func tableText(b *block) string {
	var lines []string
	for _, r := range tableRows(b) {
		lines = append(lines, strings.Join(r.cells, " | "))
	}
	return strings.Join(lines, "\n")
}

func columnRoles(b *block) []role {
	var roles []role
	if rows := tableRows(&block{lines: b.lines[:1]}); len(rows) > 0 {
		for _, name := range rows[0].cells {
			roles = append(roles, readLabel(name).role)
		}
	}
	return roles
}

func isTableOfLessons(b *block) bool {
	roles := columnRoles(b)
	return slices.ContainsFunc(roles, role.teaches) || slices.Contains(roles, trouble) && slices.Contains(roles, remedy)
}

// table makes a note of each row of a table of lessons. Any other table is one
// note, or several with the same header if it is long; a table of work is none.
func (r *reader) table(b *block, sc scope) {
	rows, roles := tableRows(b), columnRoles(b)
	if len(rows) < 2 {
		return
	}
	header := strings.Join(rows[0].cells, " | ")
	switch {
	case len(header) > longestHeading:
		r.add(tableText(b), b.Span, sc)
	case isTableOfLessons(b):
		for _, each := range rows[1:] {
			r.lessonRow(rows[0].cells, roles, each, sc)
		}
	case hasDate(rows[1].cells[0]) || slices.ContainsFunc(rows[0].cells, func(name string) bool { return strings.EqualFold(name, "status") }):
	default:
		text, from := header, b.First
		for i, each := range rows[1:] {
			text += "\n" + strings.Join(each.cells, " | ")
			if i+2 == len(rows) || len(text) > comfortable {
				r.add(text, Span{from, each.line}, sc)
				text, from = header, each.line+1
			}
		}
	}
}

func (r *reader) lessonRow(names []string, roles []role, each row, sc scope) {
	var parts []part
	var texts []string
	for i, cell := range each.cells[:min(len(each.cells), len(names), len(roles))] {
		if d, rest, ok := leadingDate(cell); ok && rest == "" {
			sc.date = r.resolve(d, each.line)
		} else if roles[i] != bookkeeping && wordCount(names[i]) > 0 && !isFiller(cell) {
			parts, texts = append(parts, part{role: roles[i]}), append(texts, names[i]+": "+strings.TrimSuffix(cell, "."))
		}
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.role.ofRecord() }) {
		sc.role = recordRole(parts, sc.role)
		r.add(strings.Join(texts, ". "), Span{each.line, each.line}, sc)
	}
}
