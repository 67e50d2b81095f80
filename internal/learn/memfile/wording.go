package memfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// phrases matches lower-case text against words and phrases, which is many
// times faster than a pattern with as many alternatives.
type phrases struct {
	spaced map[string]bool // false for a word that only starts a phrase
	wide   []string
}

func newPhrases(list string) phrases {
	p := phrases{spaced: map[string]bool{}}
	for phrase := range strings.SplitSeq(list, ",") {
		if phrase = strings.TrimSpace(phrase); strings.ContainsFunc(phrase, isWide) {
			p.wide = append(p.wide, phrase)
		} else {
			first, _, _ := strings.Cut(phrase, " ")
			if _, known := p.spaced[first]; !known {
				p.spaced[first] = false
			}
			p.spaced[phrase] = true
		}
	}
	return p
}

func trimWord(word string) string {
	return strings.ReplaceAll(strings.Trim(word, `.,;:!?()"“”_`), "’", "'")
}

// in reports whether text holds one of the phrases, each of one or two words.
func (p phrases) in(text string) bool {
	previous, mayGoOn := "", false
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word = trimWord(word)
		whole, known := p.spaced[word]
		if whole || mayGoOn && p.spaced[previous+" "+word] {
			return true
		}
		previous, mayGoOn = word, known
	}
	for _, phrase := range p.wide {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// opens reports whether text begins with one of the phrases.
func (p phrases) opens(text string) bool {
	first, rest, _ := strings.Cut(text, " ")
	second, _, _ := strings.Cut(rest, " ")
	first = trimWord(strings.ToLower(first))
	for _, phrase := range p.wide {
		if strings.HasPrefix(text, phrase) {
			return true
		}
	}
	return p.spaced[first] || p.spaced[first+" "+trimWord(strings.ToLower(second))]
}

var wording = sync.OnceValue(func() (w struct{ advice, command, warning, choice, work, verb, joining, leaning, negation, absolute phrases }) {
	w.advice = newPhrases(`must, mustn't, never, always, should, shouldn't, don't, do not, avoid, prefer, needs, need to, requires,
		has to, have to, cannot, can't, won't, doesn't, does not, only works, otherwise, because, beware, careful, remember, make sure,
		turns out, turned out, learned, gotcha, important, critical, workaround, next time, — use, - use, muss, müssen, nie, niemals, immer,
		nicht, toujours, jamais, siempre, nunca, 必须, 不要, 不能, 禁止, 务必, 一律, 记得, 注意, 应该, 否则, 必ず`)
	w.command = newPhrases(`use, run, keep, check, call, set, pass, add, write, put, follow, ensure, verify, wrap, treat, read, ask, no`)
	w.warning = newPhrases(`beware, breaks, fails, silently, crashes, hangs, flaky, gotcha, pitfall, mistake,
		deadlock, deadlocks, leaks, 不要, 不能, 禁止, 坑`)
	w.choice = newPhrases(`we decided, decided to, decided against, we chose, opted for, entschieden, 决定`)
	w.work = newPhrases(`added, created, implemented, fixed, updated, removed, deleted, refactored, renamed, moved, wrote, ran, re-ran, reran,
		completed, finished, started, merged, committed, pushed, deployed, released, shipped, bumped, upgraded, migrated, replaced, registered,
		verified, confirmed, tested, reviewed, investigated, documented, wired, built, changed, modified, extended, extracted, cleaned, installed,
		configured, integrated, marked, opened, closed, resolved, worked on, working on, set up, continued, rewrote, introduced, improved, regenerated,
		implementiert, hinzugefügt, erledigt, 完成, 已完成, 新增, 添加了, 修复了, 实现了, 更新了`)
	w.verb = newPhrases(`is, are, can, will, may, live, lives, go, goes, get, gets, need, stay`)
	w.joining = newPhrases(`for, to, and, in, on, of, from, with, at, by, into, across, after, that, so, as, under, via, per`)
	w.absolute = newPhrases(`always, never, immer, nie, niemals`)
	w.leaning = newPhrases(`it, it's, its, this, that, that's, these, those, they, so, then, otherwise, instead, but, however, therefore,
		thus, hence, also, because, which, for example, e.g, das, dies, deshalb, sonst, →, 这, 它, 否则, 所以, 因此`)
	w.negation = newPhrases(`don't, do not, never, avoid, nie, 不要, 禁止`)
	return w
})

var formulas = sync.OnceValue(func() (p struct{ filler, promise, status, story, howFixed, aside, template, aboutFile, preamble *regexp.Regexp }) {
	p.filler = regexp.MustCompile(`^(?:goal met cleanly; no correction needed|none|n/?a|tbd|todo|keine?|无|暂无|same as (?:above|before)|see above|` +
		`(?:none|nothing)(?: (?:new|yet|notable|special|significant|so far|else|needed|recorded|learned|of note|to (?:add|report|note|record)|this \w+))*|` +
		`no (?:(?:new|major|significant|notable|further|additional|special|particular) )*(?:learnings?|lessons?|reflection|notes?|issues?|gotchas?|problems?|entries|surprises|patterns?|blockers?)` +
		`(?: (?:was|were|recorded|found|encountered|discovered|learned|needed|yet|here|so far|to report|(?:for |in |from )?this \w+))*|` +
		`(?:add|write|record) (?:\w+ ){1,4}(?:here|below)\b.*|` +
		`\[[^\]]*\]|<[^>]*>|\{[^}]*\}|@\S+|see also\b.*|(?:last updated|started|updated|created):.*)$`)
	p.promise = regexp.MustCompile(` will (?:be (?:added|appended|recorded)|appear|go) (?:here|below)\b`)
	p.status = regexp.MustCompile(`^(?:all |\d+(?:/\d+)? )*(?:\w+ )?(?:tests?|checks?|typecheck|lint|build|ci)(?:(?:,| and|, and) \w+)* (?:are |is |still |all |now )*(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed))(?: \(.*\))?$|` +
		`^(?:\S+ ){0,6}(?:reported an error|completed successfully|went (?:smoothly|fine|well)|worked as expected)$`)
	p.story = regexp.MustCompile(`^(?:US|STORY|TASK)-\d+\b`)
	p.howFixed = regexp.MustCompile(`^(?i:fixed|resolved) .*\bby \w+ing\b`)
	p.aside = regexp.MustCompile(`[.;!] +(?i:learned|learnt|lesson(?: learned)?|learning|gotcha|note|til): +(\S.*)`)
	p.template = regexp.MustCompile(`(?m)^#+ .*(?:YYYY|\[Date)|: \[\pL[\pL ]*\]\n.*: \[\pL[\pL ]*\]$`)
	p.aboutFile = regexp.MustCompile(`(?i)\bth(?:is|e present) (?:file|document|log|journal|section|supplement|page)\b|\bdiese[rs]? (?:datei|dokument)|本文件|本文档|此文件|このファイル`)
	p.preamble = regexp.MustCompile(`(?i)\b(?:lessons?|learnings|run history|append-only|newest first|entries|corrections|(?:a|same|past) mistakes?|session start|captured during|memory (?:file|index|bank)|(?:CLAUDE|AGENTS|GEMINI)\.md|` +
		`(?:notes|guidance|instructions|memory) (?:for|from|that|about|at)|lektionen)\b|^(?:format|freshness|purpose|version|maintained|areas|statuses|categories)\b|教训|经验|写在这里|记录|补充约定`)
	return p
})

// advises reports whether text tells its reader what to do or why.
func advises(text string) bool { return wording().advice.in(text) || wording().command.opens(text) }

// leans reports whether text needs what came before it.
func leans(text string) bool { return wording().leaning.opens(text) }

// isFiller reports whether text says nothing: "None", a template's placeholder, an import line.
func isFiller(text string) bool {
	if len(text) > 200 {
		return false
	}
	bare := strings.ToLower(strings.Trim(text, " .!。_*()"))
	p := formulas()
	return wordCount(bare) == 0 || p.filler.MatchString(bare) || p.promise.MatchString(bare) || p.status.MatchString(bare)
}

// isTemplate reports whether text is a form for entries, still to be filled in.
func isTemplate(text string) bool {
	return strings.Contains(text, "\n") && formulas().template.MatchString(text)
}

// reportsWork reports whether text says what was done, and nothing to learn from it.
func reportsWork(text string) bool {
	if formulas().story.MatchString(text) {
		return true
	}
	text = strings.TrimLeft(text, "✅✓ ")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "I "), "We ")
	if !wording().work.opens(text) || wording().advice.in(text) {
		return false
	}
	if formulas().howFixed.MatchString(text) {
		return false
	}
	// In "Fixed timeouts are flaky" the first word is an adjective.
	words := strings.SplitN(text, " ", 4)
	return len(words) < 3 || !wording().verb.opens(words[2])
}

// hasPluralSubject tells "Closed tickets reopen" from "Closed tickets for the release". It is
// only a guess, good where a report of work is not expected and a lost lesson would be worse.
func hasPluralSubject(text string) bool {
	words := strings.SplitN(text, " ", 4)
	return len(words) == 4 && strings.HasSuffix(words[1], "s") && !startsUpper(words[1]) && !wording().joining.opens(words[2]) &&
		!slices.Contains([]string{"Added", "Created", "Implemented", "Wrote", "Ran"}, words[0])
}

// lessonInReport returns what follows a mark such as "Learned:" inside a report of work, or "".
func lessonInReport(text string) string {
	if _, rest, _ := leadingDate(text); wording().work.opens(rest) {
		if m := formulas().aside.FindStringSubmatch(rest); m != nil {
			return m[1]
		}
	}
	return ""
}

// isTask reports whether text is an item of a to-do list.
func isTask(text string) bool {
	return len(text) > 3 && text[0] == '[' && text[2] == ']' && strings.ContainsRune(" xX~-", rune(text[1]))
}

func isAboutTheFile(text string) bool { return formulas().aboutFile.MatchString(text) }

// introducesFile reports whether a paragraph under the title only says what the file is for.
func introducesFile(text string) bool {
	w, at := wording(), formulas().preamble.FindStringIndex(text)
	instructs := w.negation.opens(text) || w.advice.opens(text) || w.command.opens(text)
	return isAboutTheFile(text) || at != nil && (at[0] == 0 || !instructs)
}
