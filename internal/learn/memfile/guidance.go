package memfile

import (
	"slices"
	"strings"
)

// guidance reads a section in which everything may be worth keeping.
func (r *reader) guidance(s *section, h heading, sc scope) {
	blocks := slices.DeleteFunc(slices.Clone(s.blocks), func(b *block) bool { return isAside(b, sc) })
	if len(s.blocks) == 0 && len(s.children) == 0 && wordCount(h.title) >= 4 && (advises(h.title) || sc.role.teaches() && !h.generic) {
		sc.topics = sc.topics[:max(0, len(sc.topics)-1)]
		r.add(h.title, Span{s.First, s.First}, sc) // the heading is the whole lesson
		return
	}
	if len(blocks) == 0 {
		return
	}
	if text := unit(blocks).text(); h.topic() != "" && len(text) <= comfortable && isOneThought(blocks, h) {
		if wording().negation.opens(h.title) || wording().warning.in(h.title) {
			sc.role = gotcha
		}
		r.add(text, s.own(), sc)
		return
	}
	r.blocks(blocks, sc)
}

// own returns the lines of the section without its subsections.
func (s *section) own() Span {
	if len(s.children) > 0 {
		return Span{s.blocks[0].First, s.children[0].First - 1}
	}
	return s.Span
}

// isAside reports whether a block is about the file, or is code that no text explains.
func isAside(b *block, sc scope) bool {
	switch b.typ {
	case paragraph:
		signature := strings.HasPrefix(b.text, "_") && strings.HasSuffix(b.text, "_") && !advises(b.text)
		bareField := b.field.is(bookkeeping) && len(b.children) == 0 && (sc.preamble || sc.journal || hasDate(b.field.value))
		return signature || bareField || strings.HasPrefix(b.text, "![") || strings.HasPrefix(b.text, "[![") ||
			sc.preamble && len(b.children) == 0 && introducesFile(b.text) || isPlaceholder(b.text)
	case fence:
		return isListing(b)
	case item:
		return sc.journal && b.field.is(bookkeeping)
	case table:
	}
	return false
}

// isPlaceholder recognises the notice that a generator leaves in its block.
func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "not yet configured") || len(text) < comfortable && leans(text) && isAboutTheFile(text)
}

// isOneThought reports whether a section is prose that develops its heading, not a collection.
func isOneThought(blocks []*block, h heading) bool {
	prose, lists := 0, 0
	for _, b := range blocks {
		switch {
		case b.typ == item || b.typ == table || len(b.children) > 0:
			lists++
		case b.typ == paragraph && b.field.bold:
			lists++
		case b.typ == paragraph:
			prose++
		}
	}
	statement := h.entry || h.record || h.role == none && advises(h.title)
	return prose > 0 && (statement || lists == 0 && !h.role.teaches())
}

// blocks reads each lesson of a series of blocks.
func (r *reader) blocks(blocks []*block, sc scope) {
	all := units(blocks)
	for len(all) > 0 {
		n := 0
		for n < len(all) && all[n][0].typ == item && (all[n][0].number == "") == (all[0][0].number == "") {
			n++
		}
		if n > 1 && belongTogether(all[:n], sc) {
			r.list(all[:n], sc)
		} else {
			for _, u := range all[:max(n, 1)] {
				r.unit(u, sc)
			}
		}
		all = all[max(n, 1):]
	}
}

// belongTogether reports whether a list's items are steps, fragments or an
// inventory, of which one alone would tell nothing.
func belongTogether(items []unit, sc scope) bool {
	if len(sc.topics) == 0 {
		return false
	}
	var fragments, advice, named int
	for _, u := range items {
		b := u[0]
		if isTask(b.text) || b.field.role.teaches() || reportsWork(b.text) && b.number == "" {
			return false
		}
		switch {
		case advises(b.text):
			advice++
		case wordCount(b.text) <= 4 && len(b.children) == 0:
			fragments++
		}
		if b.field.name != "" || strings.HasPrefix(b.lines[0], "**") {
			named++
		}
	}
	if items[0][0].number != "" && !sc.role.teaches() {
		return named < len(items)
	}
	return 2*fragments > len(items) || sc.role == reference && 3*advice < len(items)
}

// list keeps items together, starting a new note where the first item's name comes round again.
func (r *reader) list(items []unit, sc scope) {
	var text strings.Builder
	name, from := items[0][0].field.name, 0
	for i, u := range items {
		for _, b := range u {
			b.write(&text, "", true)
		}
		if i+1 == len(items) || text.Len() > comfortable || name != "" && items[i+1][0].field.name == name {
			r.add(strings.TrimSpace(text.String()), Span{items[from][0].First, u.span().Last}, sc)
			text.Reset()
			from = i + 1
		}
	}
}

func (r *reader) unit(u unit, sc scope) {
	b := u[0]
	switch {
	case b.typ == table:
		r.table(b, sc)
	case b.typ == fence:
		if len(sc.topics) > 0 && (isCommands(b) || sc.role != reference) {
			r.add(u.text(), u.span(), sc)
		}
	case isTask(b.text):
		if topic := strings.ToLower(strings.Join(sc.topics, " ")); strings.Contains(topic, "checklist") || strings.Contains(topic, "before") {
			r.add(strings.TrimSpace(b.text[3:]), u.span(), sc)
		}
	case b.field.is(workLog) && (b.field.value == "" || sc.journal || !advises(b.field.value)):
	case len(u) == 1 && b.isHeading():
		topic := heading{label: b.field.label, title: b.field.name}.topic()
		r.blocks(b.children, sc.under(topic, b.field.label))
	case u.isReport(sc):
		r.addLessonInReport(b, sc)
	case !u.isBareLabel():
		r.lesson(u, sc)
	}
}

// isReport reports whether a unit tells of work that was done, in a place where that is no lesson.
func (u unit) isReport(sc scope) bool {
	text := u[0].text
	if formulas().story.MatchString(text) {
		return true
	}
	return len(u) == 1 && !sc.role.teaches() && reportsWork(text) && (sc.journal || len(sc.topics) == 0 && !hasPluralSubject(text))
}

// isBareLabel reports whether a unit announces something that does not follow.
func (u unit) isBareLabel() bool {
	b := u[0]
	announces := endsInColon(b.text) || b.field.bold && b.field.value == ""
	return announces && len(u) == 1 && len(b.children) == 0 && !b.field.role.teaches() && !advises(b.text)
}

// isHeading reports whether a block only names the list under it.
func (b *block) isHeading() bool {
	return len(b.children) > 0 && b.field.name != "" && b.field.value == "" && (isPlural(b.field.name) || !b.children[0].field.ofRecord()) &&
		(b.field.role.teaches() || b.field.is(remark) || b.typ == paragraph && wordCount(b.field.name) <= 4 && (b.field.bold || !advises(b.field.name)))
}

func isCommands(b *block) bool {
	switch strings.ToLower(strings.Trim(b.lines[0], "`~ ")) {
	case "", "sh", "bash", "shell", "zsh", "console", "powershell", "cmd":
		return true
	}
	return false
}

// lesson records a unit, without a label such as "lesson:" that adds nothing to it.
func (r *reader) lesson(u unit, sc scope) {
	f, text := u[0].field, u.text()
	if f.role.teaches() && f.generic {
		sc.role = f.role
	}
	if u.hasRole(trouble) && u.hasRole(remedy) {
		sc.role = trouble
	}
	alone := !u[1:].has(field.ofRecord)
	if alone && (f.is(lesson) || f.is(gotcha) || f.is(remark) || f.is(convention) && sc.journal || f.generic && f.name != "" && isFiller(f.value) && len(u[0].children) == 0) {
		text = strings.TrimSpace(f.value + strings.TrimPrefix(text, u[0].text))
	}
	if len(u[0].children) > 0 {
		sc = r.withDateField(u[0].children, sc)
	}
	r.add(text, u.span(), sc)
}
