//go:build unix

package main

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
)

// startServer runs `afterword serve` on a free port, and returns its URL.
func startServer(s *sandbox, flags ...string) (string, *exec.Cmd) {
	s.t.Helper()
	process := s.program("afterword", append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
	output, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = process.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		s.t.Fatalf("serve printed %q: %v", line, err)
	}
	return address, process
}

func teammate(t *testing.T, host *sandbox, address, name string) *sandbox {
	token, _, _ := host.try("", "token", "create", name, "--role", "admin")
	return newSandbox(t).with("AFTERWORD_STORE="+address, "AFTERWORD_TOKEN="+strings.TrimSpace(token), "AFTERWORD_HOOK_TIMEOUT=1m")
}

func TestWhatOneTeammateLearnsReachesAnothersAgent(t *testing.T) {
	t.Parallel()
	events := make(chan string, 10)
	peer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		events <- string(body)
	}))
	defer peer.Close()
	host := newSandbox(t)
	host.write("../.afterword/config.toml", fmt.Sprintf("[webhooks]\nurl = %q\nsecret = 's'\nevents = ['message.urgent']\n", peer.URL))
	address, process := startServer(host)
	first, second := teammate(t, host, address, "first"), teammate(t, host, address, "second")

	first.run("remember", "The cart test needs the tax fixture loaded")
	first.run("inbox", "send", "The disk is nearly full", "--priority", "0")
	prompt := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": %q, "prompt": "fix the cart test"}`, second.dir)
	if context, _, _ := second.try(prompt, "hook", "claude"); !strings.Contains(context, "by first: The cart test needs") {
		t.Errorf("the hook gave %q", context)
	}
	if rows := second.run("sql", "SELECT priority + 1, created_by FROM inbox"); !strings.Contains(rows, "1             first") {
		t.Errorf("sql gave %q", rows)
	}
	if event := <-events; !strings.Contains(event, "nearly full") {
		t.Errorf("the webhook got %s", event)
	}
	if _, err := os.Stat(filepath.Join(second.home, "afterword.db")); err == nil || strings.Contains(host.stored(), "awt_") {
		t.Error("a teammate has a store of its own, or the server keeps a secret")
	}

	_ = process.Process.Signal(syscall.SIGTERM)
	if err := process.Wait(); err != nil {
		t.Errorf("a graceful stop ended with %v", err)
	}
	// With no server, the command itself sends the event.
	host.run("inbox", "send", "Sent with no daemon", "--priority", "0")
	for !strings.Contains(<-events, "no daemon") {
		t.Log("the stop made an event arrive twice, which is allowed")
	}
}

func TestABackupThroughAServerIsAStore(t *testing.T) {
	t.Parallel()
	host := newSandbox(t)
	address, _ := startServer(host)
	member, restored := teammate(t, host, address, "member"), newSandbox(t)
	member.run("--project", "shop", "remember", "Invoices round half to even")
	member.run("--project", "site", "journal", "The baseline is measured")
	if err := os.MkdirAll(restored.home, 0o700); err != nil {
		t.Fatal(err)
	}
	member.run("backup", filepath.Join(restored.home, "afterword.db"))
	if left, _ := os.ReadDir(restored.home); len(left) != 1 {
		t.Errorf("it left %v", left)
	}
	if got, want := restored.run("export", "--all-projects"), member.run("export", "--all-projects"); got != want || !strings.Contains(got, "baseline") {
		t.Errorf("the backup holds\n%s\nand the server\n%s", got, want)
	}
}

func TestServeSpeaksTLS(t *testing.T) {
	t.Parallel()
	// Borrow the standard library's certificate for 127.0.0.1.
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	host := newSandbox(t)
	address, _ := startServer(host,
		"--tls-cert", host.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}))),
		"--tls-key", host.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))
	response, err := donor.Client().Get(address + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.TLS == nil {
		t.Errorf("%s answered %s", address, response.Status)
	}
}

// relay passes connections on to the database, until the test cuts them.
type relay struct {
	sync.Mutex
	cut  bool
	open []net.Conn
}

func (r *relay) serve(listener net.Listener, target string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", target)
		if err != nil {
			_ = near.Close()
			continue
		}
		r.Lock()
		r.open = append(r.open, near, far)
		cut := r.cut
		r.Unlock()
		if cut {
			r.set(true)
		}
		go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
		go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
	}
}

func (r *relay) set(cut bool) {
	r.Lock()
	defer r.Unlock()
	for _, connection := range r.open {
		_ = connection.Close()
	}
	r.cut, r.open = cut, nil
}

func TestTheServerOutlivesItsDatabase(t *testing.T) {
	t.Parallel()
	location := dbtest.Location(t)
	if !db.IsPostgres(location) {
		t.Skip("it needs AFTERWORD_TEST_POSTGRES")
	}
	store, _ := url.Parse(location)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	link := &relay{}
	defer link.set(true)
	go link.serve(listener, store.Host)
	store.Host = listener.Addr().String()

	host := newSandbox(t).with("AFTERWORD_STORE=" + store.String())
	address, _ := startServer(host)
	token, _, _ := host.try("", "token", "create", "ci", "--role", "write")
	remote, caller := afterword.Remote{URL: address, Token: token}, afterword.Caller{Project: "shop"}
	patient, _ := afterword.Dial(remote, caller)
	remote.Patience = -1
	hasty, _ := afterword.Dial(remote, caller)
	write := func(client *afterword.Client) (int64, error) {
		response, err := client.AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: "a line"})
		return response.Entry.ID, err
	}
	if _, err := write(patient); err != nil {
		t.Fatal(err)
	}

	link.set(true)
	if _, err := write(hasty); afterword.ErrorCode(err) != afterword.Unavailable || !strings.Contains(err.Error(), "database is unavailable") {
		t.Errorf("with the database down: %v", err)
	}
	health, err := http.Get(address + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	if _ = health.Body.Close(); health.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("health is %s", health.Status)
	}
	link.set(false)
	if number, err := write(patient); number != 2 {
		t.Errorf("with the database back: journal#%d, %v", number, err)
	}
}
