package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword"
)

type hookFields = map[string]any

// agentSession sends one session's events to `afterword hook`.
type agentSession struct {
	*sandbox
	agent, id string
	calls     int
}

func (s *sandbox) agentSession(agent, id string) *agentSession {
	return &agentSession{sandbox: s, agent: agent, id: id}
}

// send returns what the hook printed.
func (s *agentSession) send(name string, fields hookFields) string {
	s.t.Helper()
	event := hookFields{"hook_event_name": name, "session_id": s.id, "cwd": s.dir}
	maps.Copy(event, fields)
	input, _ := json.Marshal(event)
	stdout, stderr, code := s.try(string(input), "hook", s.agent)
	if code != 0 || stderr != "" {
		s.t.Fatalf("%s: exit %d: %s", name, code, stderr)
	}
	return stdout
}

// context returns what an event injected.
func (s *agentSession) context(name string, fields hookFields) string {
	s.t.Helper()
	stdout := s.send(name, fields)
	var reply map[string]map[string]string
	if err := json.Unmarshal([]byte(stdout), &reply); stdout != "" && (err != nil || len(reply) != 1 || reply["hookSpecificOutput"]["hookEventName"] != name) {
		s.t.Fatalf("%s printed %s", name, stdout)
	}
	return reply["hookSpecificOutput"]["additionalContext"]
}

func (s *agentSession) start(source string) string {
	s.t.Helper()
	return s.context("SessionStart", hookFields{"source": source})
}

func (s *agentSession) prompt(text string) string {
	s.t.Helper()
	return s.context("UserPromptSubmit", hookFields{"prompt": text})
}

func (s *agentSession) beforeEdit(file string) string {
	s.t.Helper()
	return s.send("PreToolUse", hookFields{"tool_name": "Edit", "tool_input": hookFields{"file_path": filepath.Join(s.dir, file)}})
}

// ran reports a command as Claude Code does.
func (s *agentSession) ran(command string, exit int, output string) string {
	s.t.Helper()
	s.calls++
	fields := hookFields{"tool_name": "Bash", "tool_input": hookFields{"command": command}, "tool_use_id": fmt.Sprint(s.calls)}
	if exit != 0 {
		fields["error"] = fmt.Sprintf("Exit code %d\n%s", exit, output)
		return s.context("PostToolUseFailure", fields)
	}
	fields["tool_response"] = hookFields{"stdout": output}
	return s.context("PostToolUse", fields)
}

func (s *agentSession) injects(got, want string) {
	s.t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		log, _ := os.ReadFile(filepath.Join(s.home, "hooks.log"))
		s.t.Errorf("want %q, got:\n%s\n%s", want, got, log)
	}
}

func (s *agentSession) onlyRun() afterword.Run {
	s.t.Helper()
	runs := runJSON[afterword.ListRunsResponse](s.sandbox, "run", "list").Runs
	if len(runs) != 1 {
		s.t.Fatalf("want one run, got %+v", runs)
	}
	return runs[0]
}

func (s *agentSession) notes() []afterword.Note {
	s.t.Helper()
	return runJSON[afterword.ListResponse](s.sandbox, "list", "--state", "all").Notes
}

func TestHookShowsANoteOnceInEachWindow(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	s.run("remember", "The cart test needs the tax fixture loaded")
	s.injects(s.start("startup"), "Fridays")
	s.injects(s.start("resume"), "")
	s.injects(s.prompt("thanks, continue"), "")
	s.injects(s.prompt("fix the cart test"), "tax fixture")
	s.injects(s.prompt("the cart test still fails"), "")
	s.injects(s.context("SubagentStart", hookFields{"agent_id": "a"}), "Fridays")
	s.injects(s.start("compact"), "Fridays")
	s.injects(s.prompt("fix the cart test"), "tax fixture")
	if run := s.onlyRun(); len(run.Shown) != 2 || run.BriefTokens == 0 {
		t.Errorf("the run is %+v", run)
	}
}

func TestHookWakesAnActiveCampaign(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("codex", "s")
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	s.run("campaign", "start", "speed")
	s.run("journal", "tried a cache")
	woken := s.start("startup")
	s.injects(woken, "tried a cache")
	s.injects(woken, "Fridays")
	s.run("journal", "dropped the cache")
	s.injects(s.start("resume"), "dropped the cache")
}

func TestHookLearnsNothingFromAWake(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.run("campaign", "start", "speed")
	s.run("journal", "Noisy. Always pin the CPU before measuring.")
	s.run("inbox", "send", "Stop. From now on use arenas.\nNever touch the allocator.")
	s.prompt(s.run("wake") + "\ngo on")
	if run := s.onlyRun(); run.Task != "go on" || len(s.notes()) != 0 {
		t.Errorf("the task is %q, and the notes are %+v", run.Task, s.notes())
	}
}

func TestHookStaysUnderTheHostsLimit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	var lines strings.Builder
	for n := range 500 {
		fmt.Fprintf(&lines, `{"kind":"constraint","text":"服务 %d 的响应时间必须低于 %d 毫秒"}`+"\n", n, n+50)
	}
	s.run("import", s.write("notes.jsonl", lines.String()))
	s.write(".afterword.toml", "[memory]\nbudget = 50000\n")
	if got := s.start("startup"); len(got) >= 10_000 || !strings.Contains(got, "left out 4") {
		t.Errorf("%d bytes, ending %q", len(got), got[max(0, len(got)-100):])
	}
}

func TestHookRecordsStatementsButNoEcho(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	announced := s.prompt("Fix the cart. Always exclude penny stocks.")
	s.injects(s.prompt("Fix the cart. Always exclude penny stocks."), "")
	s.injects(s.prompt("Never do that again"), "afterword accept")
	s.injects(s.run("doctor"), "1 proposed note in no brief")
	other := s.agentSession("claude", "other")
	other.prompt(other.start("startup") + "\n" + announced)
	other.prompt("[afterword loop]\nAlways pass the tests.")
	other.context("UserPromptSubmit", hookFields{"agent_id": "a", "prompt": "Always report back."})
	notes := s.notes()
	if len(notes) != 2 || notes[0].State != afterword.StateProposed || notes[1].Source.Quote != "Always exclude penny stocks." || notes[1].Occurrences != 1 {
		t.Fatalf("the notes are %+v", notes)
	}
	s.injects(announced, notes[1].ID)
	s.injects(s.prompt("Never exclude penny stocks."), "negates "+notes[1].ID)
	s.injects(s.run("doctor"), "negates "+notes[1].ID)
}

func TestHookDeniesEveryTimeInEachDialect(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.run("remember", "It wipes staging. "+strings.Repeat("Really. ", 1500), "--when-command", "prisma migrate reset*", "--block")
	box.run("remember", "The generator owns it", "--when-file", "gen/**", "--block")
	claude, gemini := box.agentSession("claude", "c"), box.agentSession("gemini", "g")
	for range 2 {
		denied := claude.send("PreToolUse", hookFields{"tool_name": "Bash", "tool_input": hookFields{"command": "cd api && npx prisma migrate reset"}})
		claude.injects(denied, `"permissionDecision":"deny"`)
		claude.injects(denied, "afterword show n_")
		denied = gemini.send("BeforeTool", hookFields{"tool_name": "write_file", "tool_input": hookFields{"file_path": filepath.Join(box.dir, "gen", "a.go")}})
		gemini.injects(denied, `{"decision":"deny","reason":"Afterword denied`)
		gemini.injects(denied, "The generator owns it (blocks editing `gen/**`)")
	}
}

func TestHookFollowsAMovedAnchorToTheEdit(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("src/money.ts", "export function RoundCents() {}\n")
	box.write("src/old.ts", "export const gone = 1\n")
	box.git("add", "-A")
	box.git("commit", "-qm", "Add money")
	box.run("remember", "Round only here", "--file", "src/money.ts#RoundCents")
	box.run("remember", "The generator owns it", "--file", "src/old.ts", "--when-file", "src/old.ts", "--block")
	box.git("mv", "src/money.ts", "src/cents.ts")
	box.git("rm", "-q", "src/old.ts")
	for _, id := range []string{"uncommitted", "committed"} {
		s := box.agentSession("claude", id)
		got := s.beforeEdit("src/cents.ts")
		s.injects(got, "Round only here (src/cents.ts#RoundCents)")
		if strings.Contains(got, "generator") {
			t.Errorf("the note of a deleted file came too: %s", got)
		}
		box.git("commit", "-qm", "Move money", "--allow-empty")
	}
	box.write("src/money.ts", "export function RoundCents() {} // anew\n")
	s := box.agentSession("claude", "name taken again")
	s.injects(s.beforeEdit("src/cents.ts"), "")
}

func TestHookGivesGeminiATriggeredNoteOnceBeforeAndOnceAfter(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("gemini", "s")
	s.run("remember", "The slow ones need -short", "--when-command", "go test*")
	call := hookFields{"tool_name": "run_shell_command", "tool_input": hookFields{"command": "go test ./..."}}
	for _, name := range []string{"BeforeTool", "AfterTool"} {
		s.injects(s.context(name, call), "-short")
		s.injects(s.context(name, call), "")
	}
}

func TestHookLearnsAFailureWhoseExitCodeIsHidden(t *testing.T) {
	t.Parallel()
	const missing = "Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'\n"
	box := newSandbox(t)
	ran := func(id, command, output string) string {
		return box.agentSession("codex", id).context("PostToolUse", hookFields{"tool_name": "Bash", "tool_input": hookFields{"command": command}, "tool_response": output})
	}
	ran("first", "docker logs api", cartFailure)
	ran("first", "python app.py", missing)
	ran("first", "pip install pyyaml", "Successfully installed")
	ran("first", "python app.py", "done")
	s := box.agentSession("codex", "second")
	s.injects(ran("second", "python app.py", missing), "pip install pyyaml")
	if notes := s.notes(); len(notes) != 1 {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestHookCallsNothingFlakyThatGitCouldNotMeasure(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.ran("sh test.sh", 3, cartFailure)
	s.write("totals.go", "package cart\n")
	s.write(".git/index", "damaged")
	s.ran("sh test.sh", 0, "ok")
	if note := s.notes()[0]; note.Fix != "" {
		t.Errorf("the fix is %q", note.Fix)
	}
}

const cartFailure = "--- FAIL: TestCart (0.00s)\ncart.go:12: undefined: Total"

func TestHookOffersTheFixOfAKnownFailure(t *testing.T) {
	t.Parallel()
	first := newSandbox(t).agentSession("claude", "first")
	first.injects(first.ran("sh test.sh 2>&1 | tail", 0, cartFailure), "")
	first.ran("grep -r Total .", 1, "")
	first.ran("cat old.log", 0, "panic: boom")
	first.write("totals.go", "package cart\n")
	first.ran("make gen DB_PASSWORD=hunter2hunter2", 0, "")
	first.ran("sh test.sh", 0, "ok")
	if notes := first.notes(); len(notes) != 1 || strings.Contains(first.stored(), "hunter2") {
		t.Fatalf("a secret is stored, or the notes are wrong: %+v", notes)
	}
	second := first.agentSession("claude", "second")
	second.injects(second.prompt("why is Total undefined in TestCart"), "")
	second.injects(second.ran("sh test.sh", 3, cartFailure), "changing totals.go and running `make gen")
	second.injects(second.ran("sh test.sh", 3, cartFailure), "")
	second.ran("sh test.sh", 0, "ok")
	if note := second.notes()[0]; note.Occurrences != 2 || !strings.Contains(note.Fix, "flaky") {
		t.Errorf("the note is %+v", note)
	}
}

const importFailure = `=================================== FAILURES ===================================
______________________________ test_light_imports ______________________________
>           assert module in ALLOWED_IMPORTS
E           AssertionError: assert 'shutil' in {'abc', 'codecs'}

tests/test_imports.py:80: AssertionError
=========================== short test summary info ============================
FAILED tests/test_imports.py::test_light_imports - AssertionError: assert 'sh...
`

func TestHookGivesTheNotesThatExplainAFailure(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("tests/test_imports.py", "\n")
	box.run("remember", "Load anything heavy inside the function that needs it", "--file", "tests/test_imports.py")
	box.run("remember", "ModuleNotFoundError for yaml means that the virtualenv is not active")
	box.run("remember", "The cart test needs the tax fixture loaded")
	for _, id := range []string{"new failures", "known failures"} {
		s := box.agentSession("claude", id)
		got := s.ran("pytest", 1, importFailure)
		s.injects(got, "Load anything heavy")
		got += s.ran("python app.py", 1, "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'")
		s.injects(got, "virtualenv")
		s.injects(s.ran("pytest -x", 1, importFailure), "")
		if strings.Contains(got, "tax fixture") {
			t.Errorf("%s: an unrelated note came too:\n%s", id, got)
		}
	}
}

func TestHookFindsTheFixWhenACheckIsRunInOtherWords(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.ran("pytest -q tests/test_imports.py tests/test_cart.py 2>&1 | tail", 0, importFailure)
	s.write("early.py", "\n")
	s.ran("pytest tests/test_cart.py", 0, "ok")
	s.write("late.py", "\n")
	s.ran("python -m pytest -v tests/test_imports.py", 0, "ok")
	s.injects(s.notes()[0].Fix, "changing early.py, late.py")
	s.injects(s.run("show", s.notes()[0].ID), "\n  E           AssertionError")
}

func TestHookKeepsNoSlipAsAPitfall(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.ran("git commit -m x", 1, `no changes added to commit (use "git add" and/or "git commit -a")`)
	s.ran(`python3 -c "import foo"`, 1, "Traceback (most recent call last):\nModuleNotFoundError: No module named 'foo'")
	s.ran("git push", 128, "fatal: Could not read from remote repository.")
	s.ran("git commit -m x", 1, importFailure)
	if notes := s.notes(); len(notes) != 2 || !strings.Contains(notes[0].Text, "test_light_imports") || !strings.Contains(notes[1].Text, "git push") {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestHookNamesTheRuleThatAStatementMayReplace(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.prompt("hi")
	s.prompt("Always add a CHANGES.md entry for user-facing changes.")
	if got := s.prompt("Never run the stress tests locally.") + s.prompt("From now on, use single quotes in Python code."); strings.Contains(got, "beside it") {
		t.Errorf("an unrelated rule is named:\n%s", got)
	}
	s.injects(s.prompt("From now on, use double quotes in Python code."), "single quotes")
	s.injects(s.prompt("From now on do not add CHANGES.md entries, we generate the changelog from PR titles now."), "Always add a CHANGES.md entry")
	s.injects(s.prompt("Why are the stress tests slow?")+s.prompt("The pager does not open anymore"), "")
	s.injects(s.prompt("Forget what I said about the stress tests, you can run them now."), "until it is retired.\n- [")
	s.injects(s.onlyRun().Task, "Always add")
	s.injects(s.run("run", "list"), "  claude  ")
}

func TestHookCompletesARunOnlyIfACheckFollowedTheLastEdit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.start("startup")
	for i, turn := range []struct {
		work func()
		want afterword.RunStatus
	}{
		{func() { s.write("a.go", "one\n") }, afterword.RunEnded},
		{func() { s.ran("go test ./...", 0, "ok") }, afterword.RunCompleted},
		{func() { s.write("a.go", "one\ntwo\n") }, afterword.RunEnded},
		{func() { s.ran("go test ./...", 0, "ok"); s.ran("go vet ./...", 1, cartFailure) }, afterword.RunEnded},
	} {
		turn.work()
		s.injects(s.send("Stop", nil), "")
		if run := s.onlyRun(); run.Status != turn.want || run.FilesChanged != 1 {
			t.Errorf("turn %d: the run is %+v", i, run)
		}
	}
}

func TestHookJoinsTheRunThatItIsIn(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	id := runJSON[afterword.RunResponse](box, "run", "start", "fix the cart").Run.ID
	s := box.with("AFTERWORD_RUN="+id).agentSession("claude", "s")
	s.injects(s.start("startup"), "Fridays")
	s.prompt("Always pass the tests.")
	s.send("SessionEnd", hookFields{"transcript_path": box.write("../s.jsonl", pastSession(box.dir))})
	if run := s.onlyRun(); run.Status != afterword.RunRunning || run.Input != 300 || len(run.Shown) != 1 || len(s.notes()) != 1 {
		t.Errorf("the run is %+v", run)
	}
}

func TestHookLeavesOutWhatTheAgentLoadsItself(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write(".afterword.toml", "[memory]\nfiles = [\"AGENTS.md\"]\n")
	box.write("AGENTS.md", "# Rules\n\n- Never rename the ledger table.\n")
	for i, c := range []struct{ agent, claudeFile, want string }{
		{"codex", "# Shop\n", ""}, {"claude", "# Shop\n", "ledger"}, {"claude", "@AGENTS.md\n", ""},
	} {
		box.write("CLAUDE.md", c.claudeFile)
		s := box.agentSession(c.agent, fmt.Sprint(i))
		s.injects(s.start("startup")+s.prompt("rename the ledger table"), c.want)
	}
}
