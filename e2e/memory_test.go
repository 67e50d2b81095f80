//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/afterword/afterword"
)

// setUp is a machine on which each client has had a real setup.
func setUp(t *testing.T, clients ...client) *machine {
	t.Helper()
	m := newMachine(t)
	m.env = append(m.env, "AFTERWORD_HOOK_TIMEOUT=8s") // these tests are about what arrives, however busy the machine
	for _, c := range clients {
		m.afterword("setup", c.name)
	}
	m.run(nil, "", "sh", "-c", "git add . && git commit --allow-empty -qm setup")
	return m
}

func want(t *testing.T, request, text string, times int) {
	t.Helper()
	if got := strings.Count(request, text); got != times {
		t.Errorf("%q is in the model's request %d times, want %d", text, got, times)
	}
}

func (m *machine) wantNoFaults() {
	m.t.Helper()
	if log, err := os.ReadFile(m.home + "/.afterword/hooks.log"); err == nil {
		m.t.Errorf("the hooks logged:\n%s", log)
	}
}

// Each agent teaches the next: through its user's words, an MCP call, and a failure that it fixed.
func TestWhatOneAgentLearnsReachesAnother(t *testing.T) {
	all := clients()
	for i, teacher := range all {
		pupil := all[(i+1)%len(all)]
		t.Run(teacher.name+" to "+pupil.name, func(t *testing.T) {
			m := setUp(t, teacher, pupil)
			taught := m.session(teacher, "Fix the cart test. From now on, never deploy on Fridays.",
				teacher.mcp("remember", object{"text": "Invoices round half to even"}),
				teacher.shell("sh test.sh"),
				teacher.create(m.path("totals.go"), "package cart\n"),
				teacher.shell("sh test.sh"))
			want(t, taught[0], "Afterword kept these words", 1)
			m.wantOneCompletedRun(teacher, len(taught))

			m.run(nil, "", "rm", "totals.go")
			requests := m.session(pupil, "How do invoices round?", pupil.shell("sh test.sh"))
			want(t, requests[0], "never deploy on Fridays", 1)
			want(t, requests[0], "Invoices round half to even", 1)
			want(t, requests[0], "TestCart", 0)
			want(t, requests[1], "it passed after changing totals.go", 1)
			m.wantNoFaults()
		})
	}
}

func (m *machine) wantOneCompletedRun(c client, requests int) {
	m.t.Helper()
	var listed afterword.ListRunsResponse
	if err := json.Unmarshal([]byte(m.afterword("run", "list", "--json")), &listed); err != nil || len(listed.Runs) != 1 {
		m.t.Fatalf("want one run, got %+v (%v)", listed.Runs, err)
	}
	run := listed.Runs[0]
	if run.Agent != c.name || run.Status != afterword.RunCompleted || !strings.HasPrefix(run.Task, "Fix the cart test.") ||
		run.Input != int64(requests*inputTokens) || run.Output != int64(requests*outputTokens) || run.FilesChanged != 1 {
		m.t.Errorf("after %d requests the run is %+v", requests, run)
	}
}

func TestNotesArriveWithTheirActionAndBlocksDeny(t *testing.T) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) {
			m := setUp(t, c)
			m.afterword("remember", "The greeting is logged", "--when-command", "echo hello*")
			m.afterword("remember", "Rates are in basis points", "--when-file", "*.rates")
			m.afterword("remember", "It wipes staging", "--when-command", "touch wiped", "--block")
			m.afterword("remember", "The generator owns it", "--when-file", "*.gen", "--block")
			requests := m.session(c, "go on",
				c.shell("true && echo hello there"), c.shell("echo hello again"), c.create(m.path("tax.rates"), "19\n"),
				c.shell("cd . && touch wiped"), c.shell("touch wiped"), c.create(m.path("api.gen"), "x\n"))
			want(t, requests[0], "The greeting is logged", 0)
			want(t, requests[1], "The greeting is logged", 1)
			want(t, requests[2], "The greeting is logged", 1)
			want(t, requests[3], "Rates are in basis points", 1)
			want(t, requests[5], "It wipes staging", 2)
			want(t, requests[6], "The generator owns it", 1)
			if files := m.run(nil, "", "ls"); files != "tax.rates\ntest.sh\n" {
				t.Errorf("the repository holds:\n%s", files)
			}
			m.wantNoFaults()
		})
	}
}

// A rule in AGENTS.md arrives once: from the file if the agent reads it, else from Afterword.
func TestAnInstructionFileIsNotRepeated(t *testing.T) {
	m := setUp(t, clients()...)
	m.write(m.path("AGENTS.md"), "# Rules\n\n- Never rename the ledger table.\n")
	m.afterword("sync", "AGENTS.md")
	for _, c := range clients() {
		want(t, m.session(c, "rename the ledger table column")[0], "Never rename the ledger table", 1)
	}
	m.write(m.path("CLAUDE.md"), "# Shop\n")
	want(t, m.session(claude(), "rename the ledger table column")[0], "Never rename the ledger table", 1)
}

func TestASubagentGetsTheStandingNotes(t *testing.T) {
	m := setUp(t, claude())
	m.afterword("remember", "Never deploy on Fridays", "--kind", "constraint")
	delegate := call{name: "Agent", arguments: object{"description": "look", "prompt": "look around", "subagent_type": "general-purpose", "run_in_background": false}}
	requests := m.session(claude(), "delegate the survey", delegate)
	want(t, requests[1], "delegate the survey", 0)
	want(t, requests[1], "Never deploy on Fridays", 1)
}

func TestADamagedStoreStopsNoAgent(t *testing.T) {
	m := setUp(t, clients()...)
	m.write(m.home+"/.afterword/afterword.db", strings.Repeat("not a database", 1000))
	for _, c := range clients() {
		want(t, m.session(c, "go on", c.shell("echo $((6*7))nd"))[1], "42nd", 1)
	}
}

// The notice for the user is a second key of the reply, which must not cost the model its notes.
func TestATypoInTheConfigurationCostsNoNotes(t *testing.T) {
	m := setUp(t, clients()...)
	m.afterword("remember", "Never deploy on Fridays", "--kind", "constraint")
	m.write(m.path(".afterword.toml"), "[memory]\nbudgte = 1500\n")
	for _, c := range clients() {
		want(t, m.session(c, "go on")[0], "Never deploy on Fridays", 1)
	}
}
