//go:build unix

package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // on a machine without zones, TZ would mean UTC

	"github.com/afterword/afterword"
)

func TestRecallAnswersWhileAnotherProcessHoldsTheWriteLock(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("remember", "Invoices round half to even")
	store, err := sql.Open("sqlite", filepath.Join(s.home, "afterword.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if _, err := store.ExecContext(t.Context(), "BEGIN EXCLUSIVE; DELETE FROM notes"); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"recall", "brief"} {
		if answer := s.run(command, "invoices round half to even"); !strings.Contains(answer, "Invoices round") {
			t.Errorf("%s gave %q", command, answer)
		}
	}
}

func TestARunKeepsItsInstantAndDayInAnyTimeZone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).with("AFTERWORD_NOW=2027-01-02T00:10:00Z")
	s.with("TZ=Asia/Tokyo").run("run", "start", "Fix the cart")
	s = s.with("TZ=Pacific/Honolulu") // where it is still the first
	for want, args := range map[string][]string{
		`"started_at":"2027-01-02T00:10:00Z"`: {"--json", "run", "list"},
		`"day":"2027-01-02","runs":1,`:        {"--json", "metrics", "daily", "--days", "2"},
		"2027-01-02 00:10":                    {"run", "list"},
	} {
		if got := s.run(args...); !strings.Contains(got, want) {
			t.Errorf("%v lacks %s:\n%s", args, want, got)
		}
	}
}

func TestTheMCPServerLeavesNoProcessBehind(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// Every descendant inherits the pipe, even a detached one, so it ends only when the last of them has.
	alive, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	server := s.program("afterword", "mcp")
	server.ExtraFiles = []*os.File{held}
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"remember","arguments":{"text":"Invoices round half to even","files":["gone.go"]}}}
`)
	output, err := server.Output()
	if err := errors.Join(err, held.Close(), alive.SetReadDeadline(time.Now().Add(5*time.Second))); err != nil || !strings.Contains(string(output), "Remembered") {
		t.Fatalf("%v: %s", err, output)
	}
	if _, err := alive.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("a process is still running: %v", err)
	}
}

func TestHooksRunFromAPathWithSpacesAndBrackets(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	program := filepath.Join(s.root, "Dev Tools (x86)", "afterword")
	original, err := exec.LookPath("afterword")
	if err := errors.Join(err, os.Mkdir(filepath.Dir(program), 0o755), os.Link(original, program)); err != nil {
		t.Fatal(err)
	}
	s = s.with("PATH=" + strings.Replace(os.Getenv("PATH"), filepath.Dir(original), "/nowhere", 1))
	for agent, file := range map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"} {
		if output, err := s.program(program, "setup", agent, "--user").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		var settings struct {
			Hooks struct {
				SessionStart []struct{ Hooks []struct{ Command string } }
			}
		}
		written, err := os.ReadFile(filepath.Join(s.root, file))
		if err := errors.Join(err, json.Unmarshal(written, &settings)); err != nil || !strings.Contains(string(written), "Dev Tools") {
			t.Fatalf("%v: %s", err, written)
		}
		hook := s.program("sh", "-c", settings.Hooks.SessionStart[0].Hooks[0].Command)
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": %q, "cwd": %q}`, agent, s.dir))
		if output, err := hook.CombinedOutput(); err != nil || !strings.Contains(string(output), "Fridays") {
			t.Errorf("%s: %v: %s", agent, err, output)
		}
	}
}

func TestASecretReachesNoFileOfTheHomeAndNoExport(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	body := strings.Repeat("a1B2c3D4e5F6", 3)
	token := "ghp_" + body
	s.run("remember", "Push with "+token, "--quote", "use "+token, "--tag", token)
	s.run("journal", "Rotated "+token)
	s.run("inbox", "send", "Rotate "+token)
	s.run("run", "start", "Replace "+token)
	s.run("learn", "ci", s.write("../ci.log", "--- FAIL: TestPush (0.00s)\n    push_test.go:9: refused "+token+"\nFAIL\n"))
	export := s.run("export")
	for _, masked := range []string{"Push with ", "use ", `"tags":["`, "Rotated ", "Rotate ", "Replace ", "refused "} {
		if !strings.Contains(export, masked+"[REDACTED]") {
			t.Errorf("the export lacks %s[REDACTED]", masked)
		}
	}
	if strings.Contains(strings.ToLower(export+s.run("export", "--format", "md")+s.stored()), strings.ToLower(body)) {
		t.Error("the token is stored")
	}
}

func TestATranscriptThatHoldsOurBriefTeachesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	rule := runJSON[afterword.RememberResponse](s, "remember", "Never deploy on Fridays", "--kind", "constraint").Note
	transcript := func(session, prompt string) string {
		return s.write("../"+session+".jsonl", fmt.Sprintf(
			`{"type":"user","sessionId":%q,"uuid":"1","cwd":%q,"timestamp":"2026-01-05T10:00:00Z","message":{"role":"user","content":%q}}`+"\n", session, s.dir, prompt))
	}
	s.run("learn", "transcript", transcript("echo", s.run("brief")+"\nFix the cart."))
	shown, total := runJSON[afterword.ShowResponse](s, "show", rule.ID), runJSON[afterword.ListResponse](s, "list", "--state", "all").Total
	if total != 1 || len(shown.Evidence) > 0 || shown.Note.Occurrences != 1 {
		t.Errorf("there are %d notes, and the rule is %+v", total, shown)
	}
	if learned := s.run("learn", "transcript", transcript("own", "Always sign commits.\nFix the cart.")); !strings.Contains(learned, "1 new note") {
		t.Errorf("the user's own words gave %q", learned)
	}
}

func TestAServerOnTheLoopbackIsNotOpen(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	token := runJSON[struct{ Token string }](s, "token", "create", "ci", "--role", "read").Token
	address, _ := startServer(s)
	for _, c := range []struct {
		token, host, origin string
		status              int
	}{
		{token, "", "", http.StatusOK},
		{"", "", "", http.StatusUnauthorized},
		{token, "other.example.com", "", http.StatusForbidden},
		{token, "192.0.2.1", "", http.StatusForbidden},
		{token, "", "https://other.example.com", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/v1/list_projects", nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host, request.Header = c.host, http.Header{"Authorization": {"Bearer " + c.token}, "Origin": {c.origin}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("host %q, origin %q: got %d, want %d", c.host, c.origin, response.StatusCode, c.status)
		}
	}
}
