//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestSetupForTheUserAndItsRemoval(t *testing.T) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) {
			m := setUp(t)
			m.afterword("remember", "Never deploy on Fridays", "--kind", "constraint")
			m.afterword("remember", "Invoices round half to even")
			m.afterword("setup", c.name, "--user")
			requests := m.session(c, "go on", c.mcp("recall", object{"query": "invoices"}))
			want(t, requests[0], "Never deploy on Fridays", 1)
			want(t, requests[1], "Invoices round half to even", 1)

			m.afterword("setup", c.name) // now every event is delivered twice
			want(t, m.session(c, "go on")[0], "Never deploy on Fridays", 1)

			m.afterword("setup", c.name, "--remove")
			m.afterword("setup", c.name, "--user", "--remove")
			want(t, m.session(c, "go on")[0], "Never deploy on Fridays", 0)
			m.wantNoFaults()
		})
	}
}

func TestDoctorAgreesWithCodexOnApproval(t *testing.T) {
	m := setUp(t, codex())
	m.afterword("remember", "Never deploy on Fridays", "--kind", "constraint")
	wary := codex()
	wary.command = func(modelURL string) ([]string, []string) {
		argv, env := codex().command(modelURL)
		return slices.DeleteFunc(argv, func(arg string) bool { return arg == "--dangerously-bypass-hook-trust" }), env
	}
	want(t, m.session(wary, "go on")[0], "Fridays", 0)
	if report := m.afterword("doctor"); !strings.Contains(report, "7 of 7 hooks are not approved") {
		t.Errorf("before approval:\n%s", report)
	}
	m.approveCodexHooks()
	want(t, m.session(wary, "go on")[0], "Fridays", 1)
	if report := m.afterword("doctor"); !strings.Contains(report, "set up for this project; its last session") {
		t.Errorf("after approval:\n%s", report)
	}
}

// approveCodexHooks writes what /hooks would, with the keys and hashes that Codex itself lists.
func (m *machine) approveCodexHooks() {
	m.t.Helper()
	server := exec.CommandContext(m.t.Context(), installed(".bin/codex"), "app-server")
	server.Dir, server.Env = m.repo, m.env
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		m.t.Fatal(err)
	}
	defer func() { _, _ = in.Close(), server.Wait() }()
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintln(in, `{"method":"initialized"}`)
	fmt.Fprintln(in, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{m.repo}}}))
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(out); reply.ID != 2; {
		if err := decoder.Decode(&reply); err != nil {
			m.t.Fatal(err)
		}
	}
	config, _ := os.ReadFile(m.home + "/.codex/config.toml")
	for _, folder := range reply.Result.Data {
		for _, hook := range folder.Hooks {
			config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
		}
	}
	m.write(m.home+"/.codex/config.toml", string(config))
}
