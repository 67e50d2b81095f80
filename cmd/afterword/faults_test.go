package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/afterword/afterword"
)

// timed returns how long a command takes, so that kills can be spread over its life on any machine.
func (s *sandbox) timed(args ...string) time.Duration {
	s.t.Helper()
	started := time.Now()
	s.run(args...)
	return time.Since(started)
}

// killed runs a command for a time, kills it, and returns what it had printed.
func (s *sandbox) killed(after time.Duration, args ...string) string {
	var stdout strings.Builder
	command := s.program("afterword", args...)
	command.Stdout = &stdout
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	defer time.AfterFunc(after, func() { _ = command.Process.Kill() }).Stop()
	_ = command.Wait() // whether it got to its end shows in its output
	return stdout.String()
}

// moments returns times from a third of a command's usual life to a little beyond its end.
func moments(usual time.Duration, count int) (all []time.Duration) {
	for i := range count {
		all = append(all, time.Duration(float64(usual)*(0.3+(float64(i)+rand.Float64())/float64(count))))
	}
	return all
}

// soundNotes checks the store, and returns the sorted texts of its active notes.
func (s *sandbox) soundNotes() (texts []string) {
	s.t.Helper()
	s.run("doctor")
	for _, note := range runJSON[afterword.ListResponse](s, "list", "--limit", "100000").Notes {
		texts = append(texts, note.Text)
	}
	return slices.Sorted(slices.Values(texts))
}

func plainNotes(count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, `{"text": "Shard %d holds tenant t%dx"}`+"\n", n, n*7)
	}
	return lines.String()
}

func TestNoAcknowledgedWriteIsLostToAKill(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("remember", "The first note")
	acknowledged := []string{"The first note", "The second note"}
	for n, moment := range moments(s.timed("remember", "The second note"), 40) {
		if text := fmt.Sprint("Shard ", n); strings.HasPrefix(s.killed(moment, "remember", text), "Remembered") {
			acknowledged = append(acknowledged, text)
		}
	}
	stored := s.soundNotes()
	for _, text := range acknowledged {
		if !slices.Contains(stored, text) {
			t.Errorf("%q was acknowledged, and is gone", text)
		}
	}
}

func TestAStoreKilledAsItIsMadeStillWorks(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for n, moment := range moments(s.timed("remember", "x"), 8) {
		fresh := s.with("AFTERWORD_HOME=" + filepath.Join(s.root, fmt.Sprint("home", n)))
		fresh.killed(moment, "remember", "x")
		fresh.run("remember", "x")
		if stored := fresh.soundNotes(); !slices.Equal(stored, []string{"x"}) {
			t.Errorf("the store holds %q", stored)
		}
	}
}

func TestAKilledImportIsWholeOrAbsentAndCanBeFinished(t *testing.T) {
	t.Parallel()
	const count = 500
	s := newSandbox(t)
	s.run("remember", "The first note")
	file := s.write("notes.jsonl", plainNotes(count))
	for _, moment := range moments(s.timed("--project", "timing", "import", file), 4) {
		acknowledged := s.killed(moment, "import", file) != ""
		if stored := runJSON[afterword.ListResponse](s, "list").Total - 1; stored != count && (stored != 0 || acknowledged) {
			t.Errorf("%d of %d notes are stored", stored, count)
		}
	}
	if s.run("import", file); len(s.soundNotes()) != count+1 {
		t.Error("importing again did not finish the job")
	}
}

func TestAKilledCompactLosesNoLine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var kept string
	for n := range 100 {
		kept += fmt.Sprintf("- Shard %d holds tenant t%dx\n", n, n*7)
	}
	const duplicate = "- shard 1 holds tenant t7x.\n"
	s.run("list")
	for n, moment := range moments(s.timed("compact", s.write("timing.md", kept+duplicate), "--write"), 15) {
		file := s.write(fmt.Sprint("m", n, ".md"), kept+duplicate)
		s.killed(moment, "compact", file, "--write")
		if content, _ := os.ReadFile(file); string(content) != kept && string(content) != kept+duplicate {
			t.Fatalf("the file is neither the old nor the new one:\n%s", content)
		}
		s.run("compact", file, "--write")
		content, _ := os.ReadFile(file)
		if archive, _ := os.ReadFile(strings.TrimSuffix(file, "md") + "archive.md"); string(content) != kept || !strings.Contains(string(archive), duplicate) {
			t.Fatalf("after another compact the file has %d bytes, and the archive is %q", len(content), archive)
		}
	}
}

func TestManyProcessesWriteToAStoreThatDoesNotExistYet(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var writers sync.WaitGroup
	for n := range 32 {
		writers.Go(func() {
			if _, stderr, code := s.try("", "remember", fmt.Sprint("Shard ", n)); code != 0 {
				t.Errorf("exit %d: %s", code, stderr)
			}
		})
	}
	if writers.Wait(); len(s.soundNotes()) != 32 {
		t.Errorf("stored %q", s.soundNotes())
	}
}
