//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/afterword/afterword"
)

// startLoop starts a loop and returns once its agent has printed a lesson and then "ready".
func startLoop(t *testing.T, s *sandbox, agent string) *exec.Cmd {
	t.Helper()
	command := s.program("afterword", "loop", "--goal", "g", "--until", "false", "--memory", "m.md", "--", "sh", "-c", agent)
	progress, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), "│ ready") {
			return command
		}
	}
	t.Fatal("the agent never started")
	return nil
}

func TestCtrlCEndsTheAgentsGroupAndRecordsTheRun(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// The agent's child holds a pipe open, whose end tells that it has died.
	pipe := filepath.Join(s.root, "alive")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	var child sync.WaitGroup
	child.Go(func() {
		if alive, err := os.Open(pipe); err == nil {
			_, _ = io.Copy(io.Discard, alive)
			_ = alive.Close()
		}
	})
	loop := startLoop(t, s, `echo "LESSON: The cache is per tenant"; (trap "" TERM; exec 3>../alive; echo ready; sleep 600) & wait`)
	if err := loop.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _ = loop.Wait(); loop.ProcessState.ExitCode() != 1 {
		t.Errorf("the loop ended with %v", loop.ProcessState)
	}
	child.Wait()
	entry, _ := os.ReadFile(filepath.Join(s.dir, "m.md"))
	if !strings.Contains(string(entry), "— interrupted") || !strings.Contains(string(entry), "- lesson: The cache is per tenant") {
		t.Errorf("the entry is %q", entry)
	}
	if runs := runJSON[afterword.ListRunsResponse](s, "run", "list").Runs; len(runs) != 1 || runs[0].Status != afterword.RunAbandoned {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestAKilledLoopHarmsNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const guidance = "- Keep every diff small\n"
	path := s.write("m.md", guidance)
	loop := startLoop(t, s, "echo ready; exec sleep 20")
	if err := loop.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = loop.Wait() // it was killed
	if content, _ := os.ReadFile(path); string(content) != guidance {
		t.Errorf("the file is %q", content)
	}
	s.run("loop", "--goal", "g", "--until", "true", "--memory", "m.md", "--", "true")
	if runs := runJSON[afterword.ListRunsResponse](s, "run", "list").Runs; len(runs) != 2 || runs[1].Status != afterword.RunAbandoned {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestLoopsSideBySideShareAFile(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	topics := []string{"invoices", "webhooks", "refunds", "coupons"}
	var loops sync.WaitGroup
	for _, topic := range topics {
		loops.Go(func() {
			if _, stderr, code := s.try("", "loop", "--goal", topic, "--until", "true", "--memory", "m.md", "--", "echo", "LESSON: mind the "+topic); code != 0 {
				t.Errorf("exit %d: %s", code, stderr)
			}
		})
	}
	loops.Wait()
	content, _ := os.ReadFile(filepath.Join(s.dir, "m.md"))
	for _, topic := range topics {
		if !strings.Contains(string(content), "- goal: "+topic+"\n- outcome: satisfied after 1 try\n- lesson: mind the "+topic+"\n") {
			t.Errorf("no whole entry for %s in:\n%s", topic, content)
		}
	}
	if got := runJSON[afterword.ListResponse](s, "list").Total; got != len(topics) {
		t.Errorf("%d notes are active", got)
	}
}
