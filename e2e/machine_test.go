//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	interfaces, err := net.Interfaces()
	online := slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 })
	if err != nil || online || os.Getenv("AFTERWORD_E2E_CLIENTS") == "" {
		fmt.Fprintln(os.Stderr, "these tests start real agents, and only where there is no network: run .ci/agents.sh")
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// machine is a new user's home, with one repository that the agents trust.
type machine struct {
	t          *testing.T
	home, repo string
	env        []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	// Not t.TempDir: a detached `maintain` may still be writing when the test ends.
	root, err := os.MkdirTemp("", "machine") //nolint:usetesting // .ci/agents.sh removes it
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{t: t, home: filepath.Join(root, "home"), repo: filepath.Join(root, "shop")}
	m.env = []string{"HOME=" + m.home, "TMPDIR=" + filepath.Join(root, "tmp"), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "SHELL=/bin/bash"}
	m.write(filepath.Join(root, "tmp/.keep"), "")
	m.write(filepath.Join(m.home, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n")
	m.write(filepath.Join(m.home, ".codex/config.toml"), fmt.Sprintf(codexConfig, m.repo))
	m.write(filepath.Join(m.home, ".claude.json"), encode(object{"projects": object{m.repo: object{"hasTrustDialogAccepted": true}}}))
	m.write(filepath.Join(m.home, ".gemini/settings.json"), geminiSettings)
	m.write(m.path("test.sh"), "test -f totals.go && echo ok && exit\necho '--- FAIL: TestCart (0.00s)'\necho 'cart.go:12: undefined: Total'\nexit 3\n")
	m.run(nil, "", "sh", "-c", "git init -q && git add . && git commit -qm start")
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.repo, name) }

func (m *machine) write(path, content string) {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) run(env []string, stdin string, argv ...string) string {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), 4*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = m.repo, slices.Concat(m.env, env), strings.NewReader(stdin), &stderr
	cmd.WaitDelay = 5 * time.Second
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%q: %v\n%s\n%s", argv, err, out, &stderr)
	}
	return string(out)
}

func (m *machine) afterword(args ...string) string {
	m.t.Helper()
	return m.run(nil, "", append([]string{os.Getenv("AFTERWORD_E2E_BINARY")}, args...)...)
}

// session runs a client on a prompt. It returns the model's requests: the first, then one after each call.
func (m *machine) session(c client, prompt string, calls ...call) []string {
	m.t.Helper()
	mock := &model{calls: calls}
	server := httptest.NewServer(mock)
	defer server.Close()
	argv, env := c.command(server.URL)
	out := m.run(env, prompt, argv...)
	requests := mock.received()
	if len(requests) <= len(calls) {
		m.t.Fatalf("%s made %d model requests for %d calls:\n%s", c.name, len(requests), len(calls), out)
	}
	return requests
}
