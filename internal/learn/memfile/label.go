package memfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// role is what a heading or a field's name says about the text under it.
// Where a name has words of several roles, the greatest wins.
type role int

const (
	none        role = iota
	background       // sets the scene of a record
	reference        // describes the project
	bookkeeping      // a fact about a run or a record; outside one, an ordinary label
	remark           // may be a lesson or a work log
	remedy           // what to do about the trouble
	trouble          // what went wrong
	workLog          // what was done or is left to do
	convention
	decision
	lesson
	gotcha
	negative // the text under it says what not to do, and misleads without it
)

func (r role) teaches() bool { return r >= convention }

// ofRecord reports whether a field of this role is one part of a lesson.
func (r role) ofRecord() bool { return r == background || r == remedy || r == trouble || r.teaches() }

// roleWords lists each role's phrases. Those of none say nothing about a topic.
func roleWords() map[role]string {
	return map[role]string{
		none: `a, an, the, and, or, of, for, from, to, in, on, so far, by, my, our, this, these, key, main, general, common, critical,
			new, other, more, misc, miscellaneous, additional, future, iteration, iterations, run, runs, session, sessions, codebase,
			project, repo, agent, agents, claude, gemini, md, ai, loop, ralph, learned, learnt, encountered, discovered, found, known,
			hard won, things, what, i, we, was, were, active, archive, archived, recent, suggested, recommended, consolidated, memory,
			knowledge, base, index, entries, entry, items, standing, made, aktiv, archiv, wichtige, und, 的, 一个, 已知, 与, 和`,
		background: `context, background, summary, details, detail, description, situation, scenario, trigger, when, why, reason,
			why it matters, rationale, example, examples, evidence, impact, consequence, consequences, alternatives, applies to, what happened, kontext,
			hintergrund, warum, beispiel, was passiert ist, contexte, contexto, 背景, 场景, 示例, 理由`,
		reference: `overview, architecture, stack, languages, frameworks, dependencies, runtime, structure, layout, layers, modules,
			components, abstractions, entry points, data flow, data model, api, endpoints, environment variables, configuration,
			requirements, features, directories, key files, tools, überblick, architektur, 架构, 技术栈, 概述, 目录结构`,
		bookkeeping: `goal, goal met, outcome, result, results, status, cost, steps, task, story, commit, commits, branch, pr, date, logged,
			priority, severity, area, tags, category, source, metadata, related, related files, see also, id, author, duration, time, started,
			updated, last updated, created, files, tests, verification, validation, thread, confidence, starting state, run id, added after,
			datum, ziel, ergebnis, 日期, 状态, 任务, 结果`,
		remark: `note, notes, observation, observations, notizen, hinweis, hinweise, notas, 备注, 笔记, メモ`,
		remedy: `fix, fixes, fixed by, solution, solutions, resolution, workaround, action, prevention, correction, how to apply,
			instruction, what to do, do instead, instead, correct approach, better way, right way, mitigation, recommendation, korrektur, lösung, loesung, solución, 解决, 解决方案,
			solução, решение, 正确做法, 修复, 对策, 対策, 해결`,
		trouble: `problem, problems, issue, symptom, symptoms, error, cause, root cause, bug, failure, failed, vulnerability, diagnosis,
			analysis, went wrong, did wrong, challenge, challenges, fehler, ursache, problème, problema, erro, causa,
			ошибка, проблема, причина, 问题, 现象, 原因, 根因, 错误, 問題, 문제, 원인`,
		workLog: `changelog, change log, changes, what changed, recent changes, progress, progress log, work log, worklog, activity log,
			session log, run log, history, completed, done, implemented, what i did, what we did, accomplished, accomplishments, files changed,
			files modified, files created, changed files, todo, to do, next steps, next, backlog, still open, remaining, in progress,
			current status, current state, current focus, current task, recent work, open questions, next session should,
			table of contents, contents, toc, license, template, entry format,
			erledigt, 待办, 进度, 已完成, 更新日志`,
		convention: `pattern, patterns, convention, conventions, guideline, guidelines, guidance, best practice, best practices, practices,
			what worked, what works, went well, worked well, rules, principles, instructions, preferences, constraints, style,
			konventionen, regeln, 约定, 规范`,
		decision: `decision, decisions, adr, entscheidung, entscheidungen, décision, decisión, 决策, 决定`,
		lesson: `lesson, lessons, learning, learnings, what i learned, what we learned, takeaway, takeaways, insight, insights, finding,
			findings, discovery, discoveries, tip, tips, rule, remember, reflection, til, next time, next run, useful context,
			erkenntnis, erkenntnisse, regel, lektion, lektionen, leçon, leçons, règle, lección, lecciones, aprendizajes, regla, regra, lições,
			урок, уроки, правило, 教训, 经验, 规则, 教訓, 学び, ルール, 교훈`,
		gotcha: `gotcha, gotchas, pitfall, pitfalls, trap, traps, caveat, caveats, warning, warnings, footgun, footguns, quirks, known issues,
			troubleshooting, issues found, issues encountered, problems encountered, watch out, fallstricke, stolperfallen, pièges, 坑, 踩坑, 陷阱, 注意事项`,
		negative: `mistake, mistakes, don't, don'ts, do not, not to do, never, never do, avoid, anti pattern, anti patterns, antipatterns,
			forbidden, prohibited, what failed, didn't work, did not work, doesn't work, dead end, dead ends, failed approaches,
			failed attempts, vermeiden, verboten, 禁止`,
	}
}

const longestPhrase = 4 // in words

var vocabulary = sync.OnceValue(func() map[string]role {
	all := map[string]role{}
	for r, list := range roleWords() {
		for phrase := range strings.SplitSeq(list, ",") {
			all[strings.Join(labelWords(phrase), " ")] = r
		}
	}
	return all
})

// label is the meaning of a heading or of a field's name.
type label struct {
	role    role
	generic bool // it names no topic: "Key learnings", but not "Docker learnings"
}

func readLabel(name string) label {
	if i := strings.IndexAny(name, "(（"); i > 0 {
		name = name[:i]
	}
	l := label{generic: true}
	for words := labelWords(name); len(words) > 0; {
		n := min(longestPhrase, len(words))
		for ; n > 0; n-- {
			if r, ok := vocabulary()[strings.Join(words[:n], " ")]; ok {
				l.role = max(l.role, r)
				break
			}
		}
		l.generic = l.generic && n > 0
		words = words[max(n, 1):]
	}
	return l
}

// opensCollection reports whether a name, however long, starts like "Learnings from …".
func opensCollection(name string) bool {
	first, _, _ := strings.Cut(name, " ")
	return isPlural(first)
}

// labelWords splits a name into lower-case words; in a script without spaces each character is one.
func labelWords(name string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(name) {
		switch {
		case r == '\'' || r == '’':
		case !unicode.IsLetter(r):
			spaced.WriteByte(' ')
		case isWide(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}

// field is a block that begins with a name, as in "**Action:** …" or "lesson: …".
type field struct {
	label
	name, value string
	bold, colon bool
}

var fieldPatterns = sync.OnceValue(func() (p struct{ bold, bare *regexp.Regexp }) {
	p.bold = regexp.MustCompile(`^\*\*([^*]{1,120}?)([:：]?)\*\*([:：]?)\s*`)
	p.bare = regexp.MustCompile(`^(\pL[\pL\d '’/&()→-]{0,48})(?::(?:\s+|$)|：\s*)`)
	return p
})

func readField(raw string) field {
	var f field
	if m := fieldPatterns().bold.FindStringSubmatch(raw); m != nil {
		f = field{name: m[1], value: raw[len(m[0]):], bold: true, colon: m[2]+m[3] != ""}
		if !f.colon && (f.value != "" || endsSentence(f.name)) {
			return field{} // emphasis, not a name
		}
	} else if m := fieldPatterns().bare.FindStringSubmatch(raw); m != nil {
		f = field{name: m[1], value: raw[len(m[0]):], colon: true}
	} else {
		return f
	}
	f.value = plain(f.value)
	head, _, numbered := strings.Cut(f.name, " — ") // "Mistake 2 — the cache key"
	f.label = readLabel(head)
	if !f.generic && (wordCount(head) > 6 && !opensCollection(head) || !f.bold && f.value != "") {
		f.role = none // a sentence that happens to hold one of the words
	}
	if numbered {
		f.value = strings.TrimSpace(f.name[len(head)+len(" — "):] + ": " + f.value)
	}
	return f
}

// is reports whether the field's name is exactly one of a role's phrases, give or take empty words.
func (f field) is(r role) bool { return f.generic && f.role == r }

func (f field) ofRecord() bool { return f.generic && f.role.ofRecord() }
