package main

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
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
	s.injects(s.send("SessionStart", nil), `{"systemMessage":"Afterword gives no notes and blocks nothing: `)
	s.injects(s.prompt("go on"), "")
	if stdout, _, code := s.try("", "doctor"); code != 1 || !strings.Contains(stdout, "hook claude UserPromptSubmit") {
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
	s.injects(s.run("doctor"), "hook claude SessionStart: the event is kept, to be recorded later")
	s.injects(s.run("doctor"), "locked by another process")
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
	s.send("Stop", nil)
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

func TestAFailureAndItsFixOutlastALockedStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "never ended")
	s.start("startup")
	unlock := s.lockStore()
	s.prompt("fix the cart with DB_PASSWORD=hunter2hunter2")
	s.ran("sh test.sh", 3, cartFailure+" with DB_PASSWORD=hunter2hunter2")
	s.write("totals.go", "package cart\n")
	s.ran("sh test.sh", 0, "ok")
	unlock()
	if strings.Contains(s.stored(), "hunter2") {
		t.Error("a secret is in the home")
	}
	s.run("maintain")
	if run, notes := s.onlyRun(), s.notes(); !strings.HasPrefix(run.Task, "fix the cart") || len(notes) != 1 || notes[0].Source.Run != run.ID {
		t.Fatalf("the run is %+v, and the notes are %+v", run, notes)
	}
	next := s.agentSession("claude", "next")
	defer next.lockStore()()
	next.injects(next.ran("sh test.sh", 3, cartFailure+" with DB_PASSWORD=hunter2hunter2"), "changing totals.go")
}

func TestSessionsSideBySideLoseNothingHoweverImpatient(t *testing.T) {
	t.Parallel()
	const sessions = 8
	box := newSandbox(t)
	box.run("remember", "The store exists")
	var working sync.WaitGroup
	for i := range sessions {
		working.Go(func() {
			s := box.with("AFTERWORD_HOOK_TIMEOUT=1ms").agentSession("claude", fmt.Sprint(i))
			s.prompt(fmt.Sprintf("Never restart service%c.", 'a'+i))
			s.ran("sh test.sh", 3, fmt.Sprintf("cart.go:12: undefined: Total%c", 'a'+i))
		})
	}
	working.Wait()
	box.run("maintain")
	if got := runJSON[afterword.ListResponse](box, "list").Total; got != 1+2*sessions {
		t.Errorf("%d notes:\n%s", got, box.run("doctor"))
	}
}

func TestATypoInTheConfigurationStopsNoBlock(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).agentSession("claude", "s")
	s.run("remember", "Never deploy on Fridays", "--kind", "constraint")
	s.run("remember", "The generator owns it", "--when-file", "*.gen", "--block")
	s.write("../.afterword/config.toml", "[webhooks]\nurl = 'http://127.0.0.1'\nsecret = 'dummy'\nevents = ['note.craeted']\n")
	s.write(".afterword.toml", "[memory]\nbudgte = 1500\n")
	started := s.send("SessionStart", nil)
	s.injects(started, "Fridays")
	s.injects(started, `"systemMessage":"Afterword ignores a setting: `)
	s.injects(started, "line 2")
	s.injects(s.beforeEdit("api.gen"), `"deny"`)

	s.write(".afterword.toml", "[memory]\nenabled = False\n")
	s.injects(s.send("SessionStart", nil), `{"systemMessage":"Afterword gives no notes and blocks nothing: `)
	s.injects(s.beforeEdit("api.gen"), "")
	s.write(".afterword.toml", "[memory]\nenabled = false\nbudgte = 1500\n")
	s.injects(s.send("SessionStart", nil)+s.beforeEdit("api.gen"), "")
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
