package memfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// heading is a section's title, taken apart.
type heading struct {
	label
	title  string // what is left without date, numbers and outcome
	date   spelledDate
	dated  bool
	entry  bool // it opens one entry of a journal
	run    bool // and that entry reports a run
	record bool // it carries a lesson's id
}

var headingPatterns = sync.OnceValue(func() (p struct{ recordID, runID, outcome, revised, numbering, gaps *regexp.Regexp }) {
	p.recordID = regexp.MustCompile(`^\[?(?:(?:LRN|ERR|FEAT|LL|L|ADR|DEC|D|P|R|G|M)-?\d[\w-]*|(?i:lesson|learning|rule|mistake|pitfall|gotcha) #?\d+)\b\]?`)
	p.runID = regexp.MustCompile(`(?i)^[\[(]?(?:(?:iteration|iter|run|session|cycle|attempt|loop|round|story|task|sprint)(?: ?#?\d[\d./]*|\s*$|\s*:)|(?-i:[A-Z]{1,8}(?:-[A-Z]+)?-\d+[a-z]?\b))[\])]?`)
	p.outcome = regexp.MustCompile(`(?i)^(?:done|thrash|hard-cap|human-approved|blocked|interrupted|passed|failed|pass|fail|success|completed?)(?: \(.*\))?$`)
	p.revised = regexp.MustCompile(`(?i)\b(?:updated|as of|since|until|before|revised|reviewed|stand)\b`)
	p.numbering = regexp.MustCompile(`^\d{1,3}(?:(?:\.\d+)*[.)] |、)`)
	p.gaps = regexp.MustCompile(`(?i)[\[(] *(?:(?:last )?updated|as of|revised|added)?:? *\x00 *[\])]|\x00`)
	return p
})

func readHeading(raw string) heading {
	p := headingPatterns()
	var h heading
	title := trimTitle(plain(unwrap([]string{raw})))
	h.date, h.dated = findDate(title)
	if id := p.recordID.FindString(title); id != "" {
		h.record, title = true, title[len(id):]
	}
	if h.dated {
		h.entry = !p.revised.MatchString(title[:max(0, strings.Index(title, h.date.text))])
		title = p.gaps.ReplaceAllString(strings.Replace(title, h.date.text, "\x00", 1), "")
	}
	title = trimTitle(title)
	for id := p.runID.FindString(title); id != ""; id = p.runID.FindString(title) {
		if !h.dated && !strings.ContainsAny(id, "0123456789") || isStandard(id) {
			break
		}
		h.entry, h.run, title = true, true, trimTitle(title[len(id):])
	}
	if h.entry && p.outcome.MatchString(title) {
		h.run, title = true, ""
	}
	h.title = trimTitle(p.numbering.ReplaceAllString(title, ""))
	h.label = readLabel(h.title)
	if h.record && wordCount(h.title) <= 1 {
		h.title, h.generic = "", true // a category, as in "[LRN-20260204-001] correction"
	}
	if !h.generic && wordCount(h.title) > 5 && !opensCollection(h.title) {
		h.role = none
	}
	return h
}

// isStandard tells names such as UTF-8 from the id of a story.
func isStandard(id string) bool {
	prefix, _, _ := strings.Cut(id, "-")
	return strings.Contains(" UTF SHA ISO RFC AES GPT CVE PEP HTTP ", " "+prefix+" ")
}

func trimTitle(title string) string {
	return strings.TrimFunc(title, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("-–—:：|,·\ufe0f\u200d", r) || unicode.Is(unicode.So, r)
	})
}

// isBareEntryHeading recognises, in a plain text file, a line such as
// "2026-03-04" or "Iteration 3 (4 March 2026)" that opens an entry.
func isBareEntryHeading(text string) bool {
	if len(text) > 100 || endsSentence(text) || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	h := readHeading(text)
	return h.entry && (h.title == "" || h.run && h.dated && !advises(h.title))
}

// isLog reports whether everything under the heading is a record of work or a plan.
func (h heading) isLog() bool {
	return h.role == workLog && h.generic || isAboutTheFile(h.title) || strings.HasPrefix(strings.ToLower(h.title), "what changed")
}

// topic returns what the heading adds to the notes under it, if anything.
func (h heading) topic() string {
	if h.run || h.generic && (h.role == none || h.role == remark || h.role == workLog || h.role.teaches() && h.role != negative) {
		return ""
	}
	return h.title
}
