package main

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword"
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

// lockStore holds the store's write lock until unlock is called, and lets the session's hooks wait only briefly.
func (s *agentSession) lockStore() (unlock func()) {
	s.t.Helper()
	store, err := sql.Open("sqlite", filepath.Join(s.home, "afterword.db"))
	if err != nil {
		s.t.Fatal(err)
	}
	if _, err := store.ExecContext(s.t.Context(), "BEGIN IMMEDIATE"); err != nil {
		s.t.Fatal(err)
	}
	patient := s.sandbox
	s.sandbox = s.with("AFTERWORD_HOOK_TIMEOUT=3s")
	return func() {
		s.sandbox = patient
		store.Close()
	}
}

func TestHookStillBriefsFromALockedStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	defer s.lockStore()()
	s.injects(s.start("startup"), "Fridays")
	s.injects(s.run("doctor"), "hook claude SessionStart: the event was not recorded")
	s.injects(s.run("doctor"), "is locked by another process")
}

func TestAStatementOutlastsALockedStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.start("startup")
	unlock := s.lockStore()
	s.injects(s.prompt("Always sign commits. Remember that staging needs DB_PASSWORD=hunter2hunter2."), "")
	unlock()
	if strings.Contains(s.stored(), "hunter2") {
		t.Error("a secret is in the home")
	}
	s.injects(s.prompt("go on"), "Always sign commits")
	s.injects(s.prompt("go on"), "")

	unlock = s.lockStore()
	s.prompt("Never deploy on Fridays.")
	unlock()
	s.send("SessionEnd", nil)
	s.awaitMaintain("Fridays")
	if run := s.onlyRun(); run.Status != afterword.RunEnded || len(s.notes()) != 3 {
		t.Errorf("the run is %+v, and the notes are %+v", run, s.notes())
	}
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
