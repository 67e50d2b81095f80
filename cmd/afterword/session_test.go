package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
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

func TestASessionsEndStartsMaintain(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.start("startup")
	for i := range 6 {
		s.write(fmt.Sprintf("src/part%d.js", i), "export {}\n")
		s.write(fmt.Sprintf("src/__tests__/part%d.test.js", i), "test()\n")
	}
	s.git("add", "-A")
	s.git("commit", "-qm", "Add parts")
	s.ran("npm test", 0, "ok")
	s.send("SessionEnd", nil)
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.run("list"), "__tests__"); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("no convention was mined:\n%s", s.run("doctor"))
		}
	}
	locks, _ := filepath.Glob(filepath.Join(s.home, "sessions", "maintain-*.lock"))
	lock := flock.New(locks[0])
	if err := lock.Lock(); err != nil { // waits for the detached process
		t.Fatal(err)
	}
	s.injects(s.run("maintain"), "Another maintain")
	lock.Close()
	s.injects(s.run("maintain"), "Read 0 sessions")
}
