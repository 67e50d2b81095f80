package memfile

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// describe gives an entry as "kind date text"; a journal entry's date ends in "j", and a quiet one's in "q".
func describe(entries []Entry) []string {
	var all []string
	for _, e := range entries {
		date := "-"
		if !e.Date.IsZero() {
			date = e.Date.Format(time.DateOnly)
		}
		if e.Journal {
			date += "j"
		}
		if e.Quiet {
			date += "q"
		}
		all = append(all, fmt.Sprintf("%s %s %s", e.Kind, date, e.Text))
	}
	return all
}

var shapes = []struct {
	name, file string
	want       []string
}{
	{"flat bullets", "# Lessons\n\nRun history that the loop reads on start.\n\n- The login test needs\n  two retries\n* Seed the database first\n• The login test needs two retries.\n",
		[]string{"learning - The login test needs two retries", "learning - Seed the database first"}},
	{"plain lines", "Lessons\n=======\nThe cache is per tenant\nNever migrate on Friday. It takes\nhours on the replica.\n\n[2026-03-06 10:00] Fixed the header\n[2026-03-06 11:00] Safari needs a prefix\n",
		[]string{"learning - The cache is per tenant", "pitfall - Never migrate on Friday. It takes hours on the replica.", "learning 2026-03-06j Safari needs a prefix"}},
	{"progress log", `# Progress Log
Started: Wed Mar  4 09:37:11 UTC 2026
## [2026-03-04] - US-002
- Created the export command
- The flag must be given twice
- **Learnings for future iterations:**
  - Excel needs a BOM
  - None
---
## Codebase Patterns
- Handlers return errors
---
## Iteration 3 - 2026-03-05 16:15
**Task**: Partial work
---
## Session 4 (6 March 2026)
- Implemented logout
- The cookie must be cleared with its path
- All tests pass
`, []string{"learning 2026-03-04j Excel needs a BOM", "pattern - Handlers return errors", "learning 2026-03-06j The cookie must be cleared with its path"}},
	{"records", `## 2024-05-19 - Lists make search slow
**Learning:** Membership is linear.
**Action:** Mark visited nodes.

## [LRN-20260204-001] correction
**Priority**: high
### Summary
Issues should be short.
### Metadata
- Tags: docs

## L-002
**Date:** 05.03.2026
- Problem: Jest hangs
- Solution: close the pool
`, []string{
		"learning 2024-05-19j Lists make search slow:\nLearning: Membership is linear.\nAction: Mark visited nodes.",
		"learning 2026-02-04j Issues should be short.",
		"pitfall 2026-03-05 Problem: Jest hangs\nSolution: close the pool"}},
	{"bullets that need their heading", "# Notes\n## Don't\n- Commit straight to main\n## Storage\n- ❌ Imported fs directly\n## Release\n1. Tag the commit\n2. Push the tag\n## Pin the compiler because CI drifts\n",
		[]string{"pitfall - Don't: Commit straight to main", "pitfall - Storage: Mistake to avoid: Imported fs directly",
			"context - Release:\n1. Tag the commit\n2. Push the tag", "learning - Pin the compiler because CI drifts"}},
	{"fences and generated blocks", "@AGENTS.md\n<!-- gen:start\n- hidden from view\n-->\n## Build\n```sh\n# not a heading\n---\nmake **/*.o\n```\n## Layout\n```\n├── a\n├── b\n└── c\n```\n## TODO\n- [ ] write more\n",
		[]string{"context - Build:\n```sh\n# not a heading\n---\nmake **/*.o\n```"}},
	{"a fence that never closes", "```\n\n## Gotchas\n- The port is taken on Macs\n", []string{"pitfall - The port is taken on Macs"}},
	{"tables", "## Gotchas\n| Symptom | Fix |\n|---|---|\n| 502 | warm it up |\n## Ports\n| Name | Port |\n|--|--|\n| api  | 81 |\n",
		[]string{"pitfall - Symptom: 502. Fix: warm it up", "context - Ports:\nName | Port\napi | 81"}},
	{"one note a file", "---\nname: ci\ndescription: CI runs an older compose\nmetadata:\n  type: feedback\n---\n\n**Why:** it is pinned.\n\nSee also [[other]].\n",
		[]string{"learning - CI runs an older compose\nWhy: it is pinned."}},
	{"Chinese", "# 教训\n\n被纠正过的点写在这里。\n\n## 发布前必须清缓存\n\n否则旧的税率\n还在。\n", []string{"learning - 发布前必须清缓存: 否则旧的税率还在。"}},
	{"German", "### 3. März 2026 — Tests teilen den Port\n**Fehler:** Fester Port.\n\n**Regel:** Port 0 nehmen.\n",
		[]string{"pitfall 2026-03-03j Tests teilen den Port:\nFehler: Fester Port.\nRegel: Port 0 nehmen."}},
	{"a loop's entries", `## 2026-12-25 — thrash
- goal: the export tests pass
- outcome: not satisfied after 4 tries
- lesson: The writer is never flushed.

## Root cause
Close comes too late.

## 2026-12-26 — done
- goal: the export tests pass
- outcome: satisfied after 1 tries
- lesson: Goal met cleanly; no correction needed.

## Guidance
- Keep diffs small
`, []string{"learning 2026-12-25j The writer is never flushed.\nRoot cause:\nClose comes too late.", "pattern - Keep diffs small"}},
	{"what only looks like noise", "# CLAUDE.md\nAlways format first; see CLAUDE.md in each package.\n## Branches\n- Merged branches vanish after a day\n",
		[]string{"learning - Always format first; see CLAUDE.md in each package.", "context - Branches: Merged branches vanish after a day"}},
	{"templates and struck text", "# Lessons\n- Mistake: [what went wrong]\n- Rule: [the rule]\n- ~~The port is 3000~~\n- Keys include the locale (2026-02-14)\n",
		[]string{"learning 2026-02-14 Keys include the locale (2026-02-14)"}},
	{"a story with a section of lessons", "## US-002: Filters - 2026-01-13\n### Implementation\n- It must sit in the header\n### Learnings\n- The URL holds the filters\n",
		[]string{"learning 2026-01-13j The URL holds the filters"}},
	{"pasted from a terminal", "\x1b[32m## 2026-03-04\x1b[0m\n- ต้องล้างแคชก่อนทดสอบ\n", []string{"learning 2026-03-04j ต้องล้างแคชก่อนทดสอบ"}},
	{"participles that open a lesson", "- Deployed builds read their config from Vault\n- Closed tickets reopen on a reply\n- Updated docs for the release\n",
		[]string{"learning - Deployed builds read their config from Vault", "learning - Closed tickets reopen on a reply"}},
	{"state, questions and a rule among them", "# Memory\n## Current State\n- Phase 3 is complete\n## Open Questions\n- Should we move to Postgres?\n" +
		"## History\n- Never rewrite main\n- Moved to Go in May\n## 2026-02-01\n- Set up the repo and CI\n",
		[]string{"pitfall - Never rewrite main"}},
	{"a label right under a bullet", "=== Session 3 - 2026-01-05 ===\nIssues encountered:\n- Chrome needs a sandbox flag\nNext session should:\n- Work on the export\n",
		[]string{"pitfall 2026-01-05j Chrome needs a sandbox flag"}},
	{"a lesson at the end of a report", "2026-01-06: Implemented the export. NOTE: the writer must be flushed\n## Iteration 4\n- Fixed lint. Learned: the cache goes stale on a checkout\n",
		[]string{"learning 2026-01-06j the writer must be flushed", "learning -j the cache goes stale on a checkout"}},
	{"a record in a language that we do not know", "## 2026-03-03 Välimuisti\n- **Virhe:** vanha avain\n- **Sääntö:** lisää lukitustiedosto\n",
		[]string{"learning 2026-03-03j Välimuisti: Virhe: vanha avain\n- Sääntö: lisää lukitustiedosto"}},
	{"steps under a title of instructions", "# Agent Instructions\n## Workflow\n1. Read the plan first\n2. Then pick one story from it\n## Comments\n- One line above each function\n",
		[]string{"context - Workflow:\n1. Read the plan first\n2. Then pick one story from it", "context - Comments: One line above each function"}},
	{"a template's opening", "# Learnings\n\nCorrections and insights captured during development.\n\n> Updated whenever a mistake is made.\n", nil},
	{"a session's topics", "# Lessons\n## Session 2026-02-04: Accounts\n### SQLite dates\n**Fix:** compare the strings\n",
		[]string{"learning 2026-02-04j SQLite dates: Fix: compare the strings"}},
	{"a tool's description of the code", "<!-- gen:stack-start -->\n## Languages\n- Go\n- SQL\n## Errors\n- Never return a bare error\n<!-- gen:stack-end -->\n## API\nIt listens on 81.\n",
		[]string{"context -q Languages:\n- Go\n- SQL", "pitfall - Errors: Never return a bare error", "context - API: It listens on 81."}},
	{"pasted from a web page", "##\u00a014\u00a0March\u00a02026\n-\u00a0The cache is per\u00a0tenant\n", []string{"learning 2026-03-14j The cache is per tenant"}},
	{"our own brief", "# Afterword: notes from earlier work\n\n## For this task\n- [n_aaaaaaaaaaa] finding, 2026-03-04, by ci: The port is 81\n    | and never 80\n", nil},
}

func TestShapes(t *testing.T) {
	t.Parallel()
	for _, shape := range shapes {
		if diff := cmp.Diff(shape.want, describe(Parse(shape.file).Distinct())); diff != "" {
			t.Errorf("%s (-want +got):\n%s", shape.name, diff)
		}
	}
}

func TestDateSpellings(t *testing.T) {
	t.Parallel()
	want := []string{"learning 2026-03-14j The cache is per tenant"}
	for _, date := range []string{
		"2026-03-14", "2026/3/14", "2026.03.14", "20260314", "[2026-03-14 10:53 PDT]", "2026-03-14T16:06:53.365Z", "14.03.2026", "14.03.26",
		"14/03/2026", "3/14/26", "14-03-2026", "March 14th, 2026", "Sat, 14 Mar 2026", "14-Mar-26", "Sat Mar 14 09:37:11 UTC 2026",
		"14. März 2026", "14 de marzo de 2026", "2026年3月14日",
	} {
		file := Parse("## " + date + " — done\n- goal: g\n- outcome: ok\n- lesson: The cache is per tenant\n")
		if diff := cmp.Diff(want, describe(file.Entries)); diff != "" {
			t.Errorf("%s:\n%s", date, diff)
		}
	}
}

func TestAnAmbiguousDateIsNotGuessed(t *testing.T) {
	t.Parallel()
	const entry = "## 03/04/2026\n- The cache is per tenant\n"
	alone := Parse(entry)
	if !alone.Entries[0].Date.IsZero() || len(alone.Warnings) != 1 || !strings.Contains(alone.Warnings[0], "line 1") {
		t.Errorf("got %v, warnings %q", alone.Entries[0].Date, alone.Warnings)
	}
	for other, want := range map[string]time.Month{"## 25/04/2026\n": time.April, "## 04/25/2026\n": time.March} {
		if got := Parse(entry + other).Entries[0].Date.Month(); got != want {
			t.Errorf("beside %q: got %s, want %s", other, got, want)
		}
	}
}

func TestALongEntryIsSplitNotCut(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for _, e := range Parse("- " + strings.Repeat("税率", 5000)).Entries {
		text.WriteString(e.Text)
	}
	if text.String() != strings.Repeat("税率", 5000) {
		t.Error("text was lost")
	}
}

func FuzzParse(f *testing.F) {
	for _, shape := range shapes {
		f.Add(shape.file)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		for _, e := range Parse(text).Entries {
			if e.Text == "" || len(e.Text) > 2*longest || !utf8.ValidString(e.Text) || e.First < 1 || e.Last < e.First || e.Last > strings.Count(text, "\n")+1 {
				t.Fatalf("bad entry %+v", e)
			}
		}
		must(plan(text, nil))
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "## [2026-03-04] - US-%d\n- Created the command and wired it into the program\n"+
			"- **Learnings for future iterations:**\n  - The runner executes built artifacts, so rebuild package %d before testing it\n---\n", i, i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Parse(text.String())
	}
}
