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
