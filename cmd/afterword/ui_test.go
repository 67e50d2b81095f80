package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
)

func TestUIServesTheLocalStoreBehindItsLink(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).with("AFTERWORD_ACTOR=editor")
	s.run("remember", "The cart tests need the tax fixture")
	ui := s.program("afterword", "ui")
	output, err := ui.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := ui.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ui.Wait() })
	link, _ := bufio.NewReader(output).ReadString('\n')
	base, code, found := strings.Cut(strings.TrimSpace(link), "/#code=")
	if !found || !strings.HasPrefix(base, "http://127.0.0.1:") {
		t.Fatalf("ui printed %q", link)
	}

	var session struct {
		Token  string
		Caller afterword.Caller
	}
	exchange := func(origin, host string) int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, base+"/link", strings.NewReader(`{"code": "`+code+`"}`))
		request.Header.Set("Origin", origin)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(&session); err != nil {
			t.Fatal(err)
		}
		return response.StatusCode
	}
	list := func() (afterword.ListResponse, error) {
		client, err := afterword.Dial(afterword.Remote{URL: base, Token: session.Token}, session.Caller)
		if err != nil {
			t.Fatal(err)
		}
		return client.List(t.Context(), afterword.ListRequest{})
	}

	if other, rebound := exchange("https://other.example", ""), exchange("http://other.example", "other.example"); other != 403 || rebound != 403 {
		t.Errorf("another site got %d, and another host %d", other, rebound)
	}
	session.Token = code
	if _, err := list(); afterword.ErrorCode(err) != afterword.Unauthorized {
		t.Errorf("before the exchange: %v", err)
	}
	if first, second := exchange(base, ""), exchange(base, ""); first != 200 || second != 401 {
		t.Fatalf("the link gave %d, and then %d", first, second)
	}
	if notes, err := list(); err != nil || notes.Total != 1 || session.Caller.Actor != "editor" {
		t.Errorf("as %+v: %+v, %v", session.Caller, notes, err)
	}

	if _, stderr, status := s.try("", "ui", "--port", base[strings.LastIndex(base, ":")+1:]); status != 1 || !strings.Contains(stderr, "--port") {
		t.Errorf("on a port in use: exit %d, %s", status, stderr)
	}
	if printed := s.with("AFTERWORD_STORE=" + base).run("ui"); printed != base+"/\n" {
		t.Errorf("with a server for its store, ui printed %q", printed)
	}
}

func TestUIOpensTheLinkThatItPrints(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the browser here is a shell script")
	}
	s := newSandbox(t).with("AFTERWORD_STORE=https://ana:hunter2@memory.example.com/team")
	const link = "https://memory.example.com/team/"
	if stdout, stderr, code := s.with("PATH="+s.root).try("", "ui", "--open"); code != 0 || stdout != link+"\n" || !strings.Contains(stderr, "open the link yourself") {
		t.Errorf("with no browser: exit %d, %s%s", code, stdout, stderr)
	}
	for _, opener := range []string{"xdg-open", "open"} {
		if err := os.Chmod(s.write("../bin/"+opener, "#!/bin/sh\necho \"$@\" > opened\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	s.with("PATH="+filepath.Join(s.root, "bin")).run("ui", "--open")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if opened, _ := os.ReadFile(filepath.Join(s.dir, "opened")); string(opened) == link+"\n" {
			break
		} else if len(opened) > 0 || time.Now().After(deadline) {
			t.Fatalf("the browser got %q", opened)
		}
	}
}
