package memfile

import (
	"slices"
	"strings"
)

const (
	// maxDepth bounds the nesting of lists; deeper items become siblings.
	maxDepth = 8
	// longestHeading is in bytes; a longer line is text.
	longestHeading = 1000
)

// Span is a range of lines, counted from 1 and inclusive.
type Span struct{ First, Last int }

type blockType int

const (
	paragraph blockType = iota
	item
	fence
	table
)

// block is a paragraph, list item, code fence or table. An item or a paragraph
// that introduces a list holds what stands under it as children.
type block struct {
	Span
	typ      blockType
	lines    []string
	text     string
	number   string // "1." on an item of an ordered list
	indent   int
	field    field
	children []*block
}

// section is a heading with everything up to the next heading of its level.
type section struct {
	Span
	level    int
	heading  string
	blocks   []*block
	children []*section
}

// outliner splits lines into sections and blocks. Memory files only resemble
// Markdown, so a CommonMark parser misreads them: "---" under a text line is a
// rule, each "**Field:**" line stands alone, "•" is a bullet, a bare date is a
// heading, and a fence that never closes must not swallow the entries after it.
type outliner struct {
	lines    []string
	at       int
	sections []*section // the open sections, the root first
	items    []*block   // the open list items, the outermost first
	open     *block     // the block that a text line would continue
	ruled    bool       // a rule came after the last block
	unclosed map[string]bool
}

// outline parses lines[from:].
func outline(lines []string, from int) *section {
	root := &section{Span: Span{First: from + 1}}
	o := outliner{lines: lines, at: from, sections: []*section{root}, unclosed: map[string]bool{}}
	for ; o.at < len(lines); o.at++ {
		o.line()
	}
	for _, s := range o.sections {
		s.Last = len(lines)
	}
	root.finish()
	return root
}

func (o *outliner) line() {
	indent, text := splitIndent(o.lines[o.at])
	switch {
	case text == "":
		o.open = nil
	case o.fence(indent, text), o.hidden(text):
	case isRule(text):
		o.open, o.items, o.ruled = nil, nil, true
	case o.heading(indent, text), o.item(indent, text):
	case text[0] == '|':
		o.continueOr(table, indent, text)
	case o.open != nil && startsBlock(o.open, indent, text):
		o.add(&block{typ: paragraph, indent: indent, lines: []string{text}})
	default:
		o.continueOr(paragraph, indent, text)
	}
}

// closer returns the index of the first line from start that closes a
// construct, or -1. A failed search is not repeated, which keeps parsing linear.
func (o *outliner) closer(key string, start int, closes func(string) bool) int {
	if !o.unclosed[key] {
		if i := slices.IndexFunc(o.lines[start:], closes); i >= 0 {
			return start + i
		}
		o.unclosed[key] = true
	}
	return -1
}

func (o *outliner) fence(indent int, text string) bool {
	mark := fenceMark(text)
	if mark == "" {
		return false
	}
	end := o.closer(mark, o.at+1, func(line string) bool {
		_, line = splitIndent(line)
		return strings.HasPrefix(line, mark) && strings.Trim(line, mark[:1]) == ""
	})
	if end < 0 {
		o.open = nil
		return true
	}
	b := &block{typ: fence, indent: indent}
	margin := strings.Repeat(" ", indent)
	for _, line := range o.lines[o.at : end+1] {
		b.lines = append(b.lines, strings.TrimRight(strings.TrimPrefix(line, margin), " \t"))
	}
	o.add(b)
	o.at, o.open = end, nil
	o.extend(b)
	return true
}

// hidden skips comments, and lines that hold only a tag.
func (o *outliner) hidden(text string) bool {
	if text[0] != '<' {
		return false
	}
	if strings.HasPrefix(text, "<!--") {
		o.at = max(o.at, o.closer("<!--", o.at, func(line string) bool { return strings.Contains(line, "-->") }))
	} else if !syntax().tagLine.MatchString(text) {
		return false
	}
	o.open = nil
	return true
}

func (o *outliner) heading(indent int, text string) bool {
	if len(text) > longestHeading || indent >= 4 || indent >= 2 && len(o.items) > 0 {
		return false
	}
	if level, title := markedHeading(text); level > 0 {
		o.enter(level, title)
		return true
	}
	if o.open != nil || syntax().bullet.MatchString(text) {
		return false
	}
	if o.at+1 < len(o.lines) {
		if level := underline(text, strings.TrimSpace(o.lines[o.at+1])); level > 0 {
			o.enter(level, text)
			o.at++
			return true
		}
	}
	if !isBareEntryHeading(text) {
		return false
	}
	o.enter(bareLevel, text)
	return true
}

func (o *outliner) enter(level int, heading string) {
	for last := len(o.sections) - 1; o.sections[last].level >= level; last-- {
		o.sections[last].Last = o.at
		o.sections = o.sections[:last]
	}
	s := &section{Span: Span{First: o.at + 1}, level: level, heading: heading}
	parent := o.sections[len(o.sections)-1]
	parent.children = append(parent.children, s)
	o.sections = append(o.sections, s)
	o.open, o.items, o.ruled = nil, nil, false
}

func (o *outliner) item(indent int, text string) bool {
	m := syntax().bullet.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	b := &block{typ: item, indent: indent, number: m[1], lines: []string{m[2] + text[len(m[0]):]}}
	o.add(b)
	if len(o.items) < maxDepth {
		o.items = append(o.items, b)
	}
	return true
}

func (o *outliner) continueOr(typ blockType, indent int, text string) {
	if o.open == nil || (o.open.typ == table) != (typ == table) {
		o.add(&block{typ: typ, indent: indent, lines: []string{text}})
		return
	}
	o.open.lines = append(o.open.lines, text)
	o.extend(o.open)
}

func (o *outliner) add(b *block) {
	s := o.sections[len(o.sections)-1]
	if o.ruled && len(s.blocks) > 0 && hasDate(s.heading) {
		o.enter(s.level, "") // a rule ends a dated entry
		s = o.sections[len(o.sections)-1]
	}
	for len(o.items) > 0 && o.items[len(o.items)-1].indent+1 >= b.indent {
		o.items = o.items[:len(o.items)-1]
	}
	if len(o.items) > 0 {
		parent := o.items[len(o.items)-1]
		parent.children = append(parent.children, b)
	} else {
		s.blocks = append(s.blocks, b)
	}
	b.First, o.open, o.ruled = o.at+1, b, false
	o.extend(b)
}

// extend makes b and the items around it reach the current line.
func (o *outliner) extend(b *block) {
	b.Last = o.at + 1
	for _, parent := range o.items {
		parent.Last = b.Last
	}
}

func (s *section) finish() {
	s.blocks = finishBlocks(s.blocks)
	for _, child := range s.children {
		child.finish()
	}
}

// finishBlocks unwraps each block's text and hangs a list under the line that introduces it.
func finishBlocks(blocks []*block) []*block {
	var out []*block
	var lead *block
	for _, b := range blocks {
		if b.typ == fence || b.typ == table {
			b.text = strings.Join(b.lines, "\n")
		} else {
			raw := unwrap(b.lines)
			b.text, b.field = plain(raw), readField(raw)
		}
		b.children = finishBlocks(b.children)
		if lead != nil && b.typ == item && (lead.typ == paragraph || b.field.role == none) {
			lead.children, lead.Last = append(lead.children, b), b.Last
			continue
		}
		out, lead = append(out, b), nil
		if b.introducesList() {
			lead = b
		}
	}
	return out
}

func (b *block) introducesList() bool {
	bareLabel := b.field.name != "" && b.field.value == ""
	if b.typ == item {
		return bareLabel && len(b.children) == 0 && b.field.role.teaches()
	}
	return b.typ == paragraph && (bareLabel || endsInColon(b.text))
}
