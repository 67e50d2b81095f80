package main

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHookSurvivesAnythingAndTellsDoctor(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	for _, input := range []string{"", "{", "[]", `{"hook_event_name":"Stop"}`} {
		if stdout, stderr, code := s.try(input, "hook", "claude", "--newer-flag"); code != 0 || stdout+stderr != "" {
			t.Errorf("%q: exit %d: %s%s", input, code, stdout, stderr)
		}
	}
	s.injects(s.run("doctor"), "has no session_id")
	s.write("../.afterword/afterword.db", strings.Repeat("not a database", 1000))
	s.injects(s.start("startup"), "")
	if stdout, _, code := s.try("", "doctor"); code != 1 || !strings.Contains(stdout, "hook claude SessionStart") {
		t.Errorf("doctor exited %d:\n%s", code, stdout)
	}
}

func TestHookStillBriefsFromALockedStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	store, err := sql.Open("sqlite", filepath.Join(s.home, "afterword.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if _, err := store.ExecContext(t.Context(), "BEGIN IMMEDIATE"); err != nil {
		t.Fatal(err)
	}
	s.sandbox = s.with("AFTERWORD_HOOK_TIMEOUT=5s")
	s.injects(s.start("startup"), "Fridays")
	s.injects(s.run("doctor"), "hook claude SessionStart")
}

func TestHookGivesUpOnASilentServer(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer server.Close()
	defer close(release)
	box := newSandbox(t)
	s := &agentSession{sandbox: box.with("AFTERWORD_STORE="+server.URL, "AFTERWORD_TOKEN=dummy"), agent: "codex", id: "s"}
	s.injects(s.prompt("fix the cart"), "")
	s.injects(box.run("doctor"), "hook codex")
}

func TestDisabledHooksTouchNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.write("../.afterword/config.toml", "[memory]\nenabled = false\n")
	s.write(".afterword.toml", "[memory]\nenabled = true\n")
	s.injects(s.start("startup")+s.prompt("Always use tabs.")+s.ran("make", 2, cartFailure)+s.send("SessionEnd", nil), "")
	s.try("{", "hook", "claude")
	if entries, err := os.ReadDir(s.home); err != nil || len(entries) != 1 {
		t.Errorf("the home holds %v: %v", entries, err)
	}
}
