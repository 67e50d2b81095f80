package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
)

// pastSession is a Claude Code transcript in which the user states a rule, and a failure is fixed.
func pastSession(dir string) string {
	var rows strings.Builder
	add := func(role string, content any) {
		message := hookFields{"role": role, "content": content}
		if role == "assistant" {
			message["id"], message["usage"] = fmt.Sprint("msg_", rows.Len()), hookFields{"input_tokens": 100, "output_tokens": 5}
		}
		row, _ := json.Marshal(hookFields{"type": role, "sessionId": "s", "cwd": dir, "timestamp": "2026-01-05T10:00:00Z", "message": message})
		rows.Write(append(row, '\n'))
	}
	call := func(id, tool string, input hookFields, result string) {
		add("assistant", []hookFields{{"type": "tool_use", "id": id, "name": tool, "input": input}})
		add("user", []hookFields{{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": strings.HasPrefix(result, "Exit code")}})
	}
	add("user", "Fix the cart. Never deploy on Fridays.")
	call("1", "Bash", hookFields{"command": "sh test.sh"}, "Exit code 3\n"+cartFailure)
	call("2", "Write", hookFields{"file_path": filepath.Join(dir, "totals.go")}, "done")
	call("3", "Bash", hookFields{"command": "sh test.sh"}, "ok")
	return rows.String()
}

func TestLearnTranscriptTeachesTheNextSessionOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "next")
	file := s.write("../s.jsonl", pastSession(filepath.Join(s.root, "gone")))
	s.injects(s.run("learn", "transcript", file, "--dry-run"), "2 new notes")
	s.injects(s.run("learn", "transcript", file), "2 new notes")
	s.injects(s.run("learn", "transcript", file), "0 new notes")
	if run := s.onlyRun(); run.Status != afterword.RunCompleted || run.Input != 300 || run.StartedAt.Format(time.DateOnly) != "2026-01-05" {
		t.Errorf("the run is %+v", run)
	}
	for _, note := range s.notes() {
		if note.Occurrences != 1 {
			t.Errorf("counted twice: %+v", note)
		}
	}
	s.injects(s.start("startup"), "Fridays")
	s.injects(s.ran("sh test.sh", 3, cartFailure), "changing totals.go")
	if _, stderr, code := s.try("hello", "learn", "transcript", "-"); code != 2 || !strings.Contains(stderr, "not a transcript") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

// lockMaintain waits for any maintain that is at work, and keeps others out.
func (s *agentSession) lockMaintain() *flock.Flock {
	s.t.Helper()
	locks, _ := filepath.Glob(filepath.Join(s.home, "sessions", "maintain-*.lock"))
	lock := flock.New(locks[0])
	if err := lock.Lock(); err != nil {
		s.t.Fatal(err)
	}
	return lock
}

// awaitMaintain waits until the detached maintain has stored a note with this text, and has ended.
func (s *agentSession) awaitMaintain(text string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.run("list"), text); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("no note has %q:\n%s", text, s.run("doctor"))
		}
	}
	s.lockMaintain().Close()
}

func TestASessionsEndMinesAConventionThatTriggersInTheNext(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.start("startup")
	for i := range 6 {
		s.write(fmt.Sprintf("src/part%d.js", i), "export {}\n")
		s.write(fmt.Sprintf("src/__tests__/part%d.test.js", i), "test()\n")
		s.git("add", "-A")
		s.git("commit", "-qm", fmt.Sprint("feat: add part ", i))
	}
	s.ran("npm test", 0, "ok")
	s.send("SessionEnd", nil)
	s.awaitMaintain("__tests__")
	commit := hookFields{"tool_name": "Bash", "tool_input": hookFields{"command": "git add -A && git commit -m 'Add the cart'"}}
	s.injects(s.agentSession("claude", "next").context("PreToolUse", commit), "from git history")

	lock := s.lockMaintain()
	s.injects(s.run("maintain"), "Another maintain")
	lock.Close()
	s.injects(s.run("maintain"), "Read 0 sessions")
}

func TestMaintainSendsTheEventsThatHooksLeft(t *testing.T) {
	t.Parallel()
	var sent atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { sent.Add(1) }))
	defer receiver.Close()
	s := newSandbox(t).agentSession("claude", "s")
	s.write("../.afterword/config.toml", fmt.Sprintf("[webhooks]\nurl = %q\nsecret = \"dummy\"\n", receiver.URL))
	s.prompt("Always sign commits.")
	byHook := sent.Load()
	s.run("maintain")
	if byHook != 0 || sent.Load() == 0 {
		t.Errorf("the hook sent %d events, and maintain %d", byHook, sent.Load()-byHook)
	}
}

func TestAnMCPCallJoinsTheRunOfItsSession(t *testing.T) {
	t.Parallel()
	for agent, c := range map[string]struct{ variable, meta string }{
		"claude": {variable: "CLAUDE_CODE_SESSION_ID=s", meta: `{}`},
		"codex":  {variable: "CLAUDE_CODE_SESSION_ID=", meta: `{"sessionId":"s"}`},
	} {
		s := newSandbox(t).agentSession(agent, "s")
		s.prompt("fix the cart")
		s.send("Stop", nil)
		s.prompt("and the invoice")
		stdout, _, _ := s.with(c.variable).try(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"remember","arguments":{"text":"Invoices round half to even"},"_meta":`+c.meta+"}}\n", "mcp")
		if notes := s.notes(); len(notes) != 1 || notes[0].Source.Run != s.onlyRun().ID {
			t.Errorf("%s: the notes are %+v, after:\n%s", agent, notes, stdout)
		}
	}
}
