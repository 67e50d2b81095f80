package memfile

import (
	"strings"
)

func isGoal(f field) bool {
	return strings.EqualFold(f.name, goalField) || strings.EqualFold(f.name, "task")
}

// readsAsLog reports whether a section that is not called a log is one.
func readsAsLog(s *section, sc scope) bool {
	var work, all int
	for _, b := range s.blocks {
		if sc.journal && (isGoal(b.field) || b.field.is(workLog)) {
			return true
		}
		if b.typ == item || b.typ == paragraph {
			all++
		}
		if b.number == "" && reportsWork(b.text) && (sc.journal || !hasPluralSubject(b.text)) {
			work++
		}
	}
	if sc.journal && !sc.role.teaches() {
		return work > 0 && 2*work >= all || work > 0 && unit(s.blocks).has(func(f field) bool { return f.role.teaches() })
	}
	return !sc.role.teaches() && work > 1 && 2*work > all
}

// log reads an account of work for its lessons, and returns the subsections left to read.
func (r *reader) log(s *section, sc scope) []*section {
	sc.topics, sc.role = nil, none
	if sc.journal {
		r.logs = append(r.logs, s)
	}
	if r.loopEntry(s, sc) {
		return nil
	}
	rest := r.troubleAndRemedy(s, sc)
	labelled := r.marked(s.blocks, sc) || sc.labelled
	for _, u := range units(s.blocks) {
		switch b := u[0]; {
		case b.typ == fence || b.typ == table || u.teaches() || b.field.is(remark) || isTask(b.text):
		case r.addLessonInReport(b, sc):
		case !labelled && b.field.role == none && soundsLikeALesson(b.text, sc):
			r.add(u.text(), u.span(), sc)
		}
	}
	return rest
}

// soundsLikeALesson judges a line of a log that marks none. Outside an entry, as under "History", only a rule counts.
func soundsLikeALesson(text string, sc scope) bool {
	if !sc.journal {
		return wording().absolute.opens(text)
	}
	return !wording().work.opens(text) && advises(text)
}

// addLessonInReport records the end of a line such as "Fixed lint. Learned: …", and reports whether there was one.
func (r *reader) addLessonInReport(b *block, sc scope) bool {
	text := lessonInReport(b.text)
	if text == "" {
		return false
	}
	if d, _, ok := leadingDate(b.text); ok {
		sc.date, sc.journal = r.resolve(d, b.First), true
	}
	r.add(text, b.Span, sc)
	return true
}

// marked reads the blocks whose labels call them lessons, at any depth, and reports whether there were any.
func (r *reader) marked(blocks []*block, sc scope) bool {
	found := false
	for _, u := range units(blocks) {
		b := u[0]
		switch {
		case u.teaches():
			r.unit(u, sc.under("", b.field.label))
			found = true
		case b.field.is(remark):
			remarks := sc
			remarks.role = remark
			r.unit(u, remarks)
		case b.typ == table && isTableOfLessons(b):
			r.table(b, sc)
		default:
			found = r.marked(b.children, sc) || found
		}
	}
	return found
}

// troubleAndRemedy joins subsections such as "Problem" and "Fix", and returns the others.
func (r *reader) troubleAndRemedy(s *section, sc scope) []*section {
	var rest []*section
	var texts []string
	var at Span
	roles := map[role]bool{}
	for _, child := range s.children {
		h, ok := isPart(child)
		if !ok || h.role != trouble && h.role != remedy {
			rest = append(rest, child)
			continue
		}
		if len(texts) == 0 {
			at.First = child.First
		}
		at.Last, roles[h.role] = child.Last, true
		texts = append(texts, h.title+": "+sectionText(child))
	}
	if len(roles) < 2 {
		return s.children
	}
	sc.role = trouble
	r.add(strings.Join(texts, "\n"), at, sc)
	return rest
}
