package memfile

import (
	"fmt"
	"slices"
	"time"
)

// reader collects a File while walking an outline.
type reader struct {
	File
	order fieldOrder
}

// scope is what the headings and labels around a block say about it.
type scope struct {
	topics   []string
	role     role
	date     time.Time
	journal  bool   // inside a dated or numbered entry
	log      bool   // only what is marked as a lesson counts
	labelled bool   // the entry has a subsection for its lessons
	logFile  bool   // the file's title calls it a log
	preamble bool   // before the first section
	task     string // what the run worked on
}

func (sc scope) under(topic string, l label) scope {
	if topic != "" {
		sc.topics = append(slices.Clip(sc.topics), topic)
	}
	if l.role.teaches() || l.role == reference && !sc.role.teaches() {
		sc.role = l.role
	}
	return sc
}

func (r *reader) document(root *section) {
	r.body(root, heading{label: label{generic: true}}, scope{preamble: true})
	titles := 0
	for _, s := range root.children {
		if s.level == 1 && (len(s.blocks) > 0 || len(s.children) > 0) {
			titles++
		}
	}
	logFile := false
	for i, s := range root.children {
		h := readHeading(s.heading)
		isRule := advises(h.title) && len(s.children) == 0
		if s.level > 1 || h.entry || isRule || titles > 1 && i > 0 {
			r.section(s, scope{logFile: logFile})
			continue
		}
		// The file's title is no topic, unless it turns the meaning of what follows.
		logFile = logFile || h.role == workLog
		sc := scope{logFile: logFile}.under("", h.label)
		if h.role == negative && len(s.children) == 0 {
			sc.topics = []string{h.title}
		}
		if h.role == convention && len(s.children) > 0 {
			sc.role = none // "Agent instructions" heads steps and inventories too
		}
		opening := sc
		opening.preamble = true
		r.body(s, heading{label: label{generic: true}}, opening)
		r.sections(s.children, sc)
	}
}

func (r *reader) sections(sections []*section, sc scope) {
	for _, s := range sections {
		r.section(s, sc)
	}
}

func (r *reader) section(s *section, sc scope) {
	h := readHeading(s.heading)
	sc = sc.under(h.topic(), h.label)
	if h.dated {
		sc.date = r.resolve(h.date, s.First)
	}
	sc = r.withDateField(s.blocks, sc)
	sc.journal = sc.journal || h.entry
	if h.run {
		sc.task = h.title
	}
	switch {
	case h.role.teaches() && !h.run, h.role == remark && h.generic:
		sc.log = false
	case h.isLog() || h.run || h.entry && sc.logFile:
		sc.log = true
	}
	if h.entry && h.role == none && sc.role == lesson {
		sc.role = none // a journal called "Lessons" still reports work
	}
	if h.role == remark && sc.journal {
		sc.role = remark
	}
	if isRecord(s, h, sc) {
		r.sections(r.record(s, h, sc), sc)
		return
	}
	sc.log = sc.log || readsAsLog(s, sc)
	if h.entry {
		sc.labelled = slices.ContainsFunc(s.children, func(child *section) bool { return readHeading(child.heading).role.teaches() })
	}
	r.sections(r.body(s, h, sc), sc)
}

// body reads a section's own blocks and returns the subsections that are left to read.
func (r *reader) body(s *section, h heading, sc scope) []*section {
	if sc.log || readsAsLog(s, sc) {
		return r.log(s, sc)
	}
	r.guidance(s, h, sc)
	return s.children
}

// withDateField applies a field such as "**Date:** 2026-03-04".
func (r *reader) withDateField(blocks []*block, sc scope) scope {
	for _, b := range blocks {
		if b.field.is(bookkeeping) && wordCount(b.field.value) <= 6 {
			if d, _, ok := leadingDate(b.field.value); ok {
				sc.date = r.resolve(d, b.First)
				break
			}
		}
	}
	return sc
}

// resolve returns the day, or zero with a warning if it could be either of two.
func (r *reader) resolve(d spelledDate, line int) time.Time {
	if d.ambiguous() {
		switch r.order {
		case dayFirst:
			d.day, d.month = d.month, d.day
		case unknownOrder:
			if len(r.Warnings) == 0 {
				r.Warnings = append(r.Warnings, fmt.Sprintf(
					"line %d: %q may be day first or month first, so entries dated that way get no date; write dates as YYYY-MM-DD", line, d.text))
			}
			return time.Time{}
		case monthFirst:
		}
	}
	return d.time()
}
