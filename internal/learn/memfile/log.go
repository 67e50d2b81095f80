package memfile

import (
	"slices"
	"strings"
)

// The names of the fields in a loop's entry.
const (
	goalField    = "goal"
	outcomeField = "outcome"
	failedField  = "failed"
	fixField     = "fixed by"
	lessonField  = "lesson"
	runField     = "run id"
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

// loopEntry reads the entry that a loop writes: bullets named goal, outcome and lesson.
func (r *reader) loopEntry(s *section, sc scope) bool {
	value := func(name string) string {
		if i := slices.IndexFunc(s.blocks, named(name)); i >= 0 {
			return s.blocks[i].field.value
		}
		return ""
	}
	run := Run{Span: s.Span, Date: sc.date, Goal: value(goalField), Outcome: value(outcomeField)}
	if run.Goal == "" || run.Outcome == "" {
		return false
	}
	r.Runs = append(r.Runs, run)
	id := value(runField)
	for i := 0; i < len(s.blocks); i++ {
		switch b := s.blocks[i]; {
		case named(failedField)(b):
			i += r.failure(s.blocks[i:], id, sc)
		case named(lessonField)(b):
			i += r.loopLesson(s, i, id != "", sc)
		case b.field.is(bookkeeping) || b.field.is(remedy):
		default:
			r.unit(unit{b}, sc) // a person added it
		}
	}
	if !slices.ContainsFunc(s.blocks, named(lessonField)) {
		r.sections(s.children, sc)
	}
	return true
}

func named(name string) func(*block) bool {
	return func(b *block) bool { return b.typ == item && strings.EqualFold(b.field.name, name) }
}

// failure records a failed check with its fix, and returns how many more blocks it took.
func (r *reader) failure(blocks []*block, run string, sc scope) int {
	u := unit(blocks[:1])
	text := "Failed: " + u[0].field.value
	if len(blocks) > 1 && named(fixField)(blocks[1]) {
		u = blocks[:2]
		text += "\nFixed by: " + u[1].field.value
	}
	sc.role = trouble
	before := len(r.Entries)
	r.add(text, u.span(), sc)
	for i := before; i < len(r.Entries); i++ {
		r.Entries[i].FailedRun = run
	}
	return len(u) - 1
}

// loopLesson records the lesson in s.blocks[i], and returns how many more blocks it took.
// LoopFlow writes a model's reflection there as it came, paragraphs and headings included;
// in an entry of our own, a lesson is one line.
func (r *reader) loopLesson(s *section, i int, ownEntry bool, sc scope) int {
	b := s.blocks[i]
	var out strings.Builder
	out.WriteString(strings.TrimLeft(b.field.value, "# ") + "\n")
	for _, child := range b.children {
		child.write(&out, "", true)
	}
	at, taken := b.Span, 0
	for _, next := range s.blocks[i+1:] {
		if ownEntry || isFiller(b.field.value) && b.field.value != "" || next.typ == item && (next.field.generic || taken == 0 && !endsInColon(b.text)) {
			break
		}
		next.write(&out, "", true)
		at.Last, taken = next.Last, taken+1
	}
	if !slices.ContainsFunc(s.blocks[i+1:], named(lessonField)) {
		if ownEntry || i+taken+1 < len(s.blocks) {
			r.sections(s.children, scope{})
		} else if len(s.children) > 0 {
			out.WriteString(sectionText(&section{children: s.children}))
			at.Last = s.Last
		}
	}
	sc.role = lesson
	r.add(strings.TrimSpace(out.String()), at, sc)
	return taken
}

// adoptReflections moves a heading such as "## Root cause" back into the loop's
// entry before it, whose lesson it belongs to.
func adoptReflections(s *section) {
	var kept []*section
	for _, child := range s.children {
		adoptReflections(child)
		if last := len(kept) - 1; last >= 0 && slices.ContainsFunc(kept[last].blocks, named(lessonField)) && isReflection(child) {
			kept[last].children, kept[last].Last = append(kept[last].children, child), child.Last
			continue
		}
		kept = append(kept, child)
	}
	s.children = kept
}

func isReflection(s *section) bool {
	h := readHeading(s.heading)
	title := strings.ToLower(h.title)
	return !h.entry && (h.role == trouble || h.role == remedy || h.role == background && h.generic ||
		strings.HasPrefix(title, "next") || strings.HasSuffix(title, "plan") || title == "reflection")
}
