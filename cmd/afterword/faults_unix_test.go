//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// The script runs with a small, private file system as its home. It prints what each step said, and its exit code.
const onFullDisk = `
mount -t tmpfs -o size=1m tmpfs "$AFTERWORD_HOME" || exit 77
step() { afterword "$@" 2>&1; echo "$1: exit $?"; }
step remember "Invoices round half to even"
step import notes.jsonl
head -c 3000000 /dev/zero > "$AFTERWORD_HOME/ballast" 2>/dev/null
step remember "No room for this"
step recall invoices
rm "$AFTERWORD_HOME/ballast"
step remember "Room again"
cp "$AFTERWORD_HOME"/afterword.db* saved
`

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	if err := s.program("unshare", "--map-root-user", "--mount", "true").Run(); err != nil {
		t.Skip("a small file system needs a mount namespace:", err)
	}
	var large strings.Builder
	for n := range 65 { // one part of an import, and more than the disk has left
		fmt.Fprintf(&large, `{"text": "%d %s"}`+"\n", n, strings.Repeat("-", 15_000))
	}
	s.write("notes.jsonl", large.String())
	saved := filepath.Dir(s.write("saved/config.toml", ""))
	if err := os.Mkdir(s.home, 0o700); err != nil {
		t.Fatal(err)
	}
	script := s.program("unshare", "--map-root-user", "--mount", "sh", "-c", onFullDisk)
	output, err := script.CombinedOutput()
	if script.ProcessState.ExitCode() == 77 {
		t.Skipf("cannot mount a small file system: %s", output)
	}
	want := `(?s)remember: exit 0.*is full.*import: exit 1.*is full.*remember: exit 1.*half to even.*recall: exit 0.*remember: exit 0`
	if err != nil || !regexp.MustCompile(want).Match(output) {
		t.Fatalf("%v:\n%s", err, output)
	}
	if stored := s.with("AFTERWORD_HOME=" + saved).soundNotes(); !slices.Equal(stored, []string{"Invoices round half to even", "Room again"}) {
		t.Errorf("the store holds %.30q", stored)
	}
}

// A random kill seldom falls between two steps, so this test stops compact at each of them.
func TestCompactArchivesFirstAndNeverWritesInPlace(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const kept, duplicate = "- Invoices round half to even\n", "- invoices round half to even.\n"
	file, witness := s.write("memory.md", kept+duplicate), filepath.Join(s.root, "witness")
	holds := func(path, want string) {
		t.Helper()
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q: %v", filepath.Base(path), got, err)
		}
	}
	s.run("list")
	s.write("memory.archive.md", strings.Repeat("- An old line\n", 200_000))
	if output, err := s.program("sh", "-c", "ulimit -f 2000; afterword compact memory.md --write").CombinedOutput(); err == nil || !strings.Contains(string(output), "archive") {
		t.Errorf("with no room in the archive: %v: %s", err, output)
	}
	holds(file, kept+duplicate)

	if err := os.Link(file, witness); err != nil {
		t.Fatal(err)
	}
	s.run("compact", file, "--write")
	holds(file, kept)
	holds(witness, kept+duplicate)
}

// asPlainUser returns a way to run afterword as someone whom permissions bind: not as root.
func asPlainUser(s *sandbox) func(args ...string) (string, error) {
	program, attributes := filepath.Join(s.root, "afterword"), &syscall.SysProcAttr{}
	original, err := exec.LookPath("afterword")
	if err == nil {
		err = errors.Join(overwrite(original, program), os.Chmod(program, 0o755))
	}
	if os.Geteuid() == 0 {
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := errors.Join(os.Chmod(filepath.Dir(s.root), 0o755), os.Chown(s.root, nobody, nobody)); err != nil {
			s.t.Skip("there is no user but root:", err)
		}
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return func(args ...string) (string, error) {
		command := s.program(program, args...)
		command.Dir, command.SysProcAttr = s.root, attributes
		output, err := command.CombinedOutput()
		if command.ProcessState == nil {
			s.t.Skip("cannot run as a plain user:", err)
		}
		return string(output), err
	}
}

func TestAReadOnlyStoreIsReadAndRefusesWrites(t *testing.T) {
	// Not parallel: a process that another test starts would keep the copied program open for writing.
	s := newSandbox(t)
	try, store := asPlainUser(s), filepath.Join(s.home, "afterword.db")
	expect := func(succeeds bool, words string, args ...string) {
		t.Helper()
		if output, err := try(args...); (err == nil) != succeeds || !strings.Contains(output, words) {
			t.Errorf("%v: %v: %s", args, err, output)
		}
	}
	expect(true, "Remembered", "remember", "Invoices round half to even")
	for n, locked := range [][]string{{s.home, store}, {s.home}, {store}} {
		for _, path := range locked {
			_ = os.Chmod(path, 0o500)
		}
		expect(true, "half to even", "brief", "invoices round half to even")
		expect(true, "ok", "doctor")
		expect(true, "Backed up", "backup", "copy.db")
		expect(false, "read-only", "remember", "Refused")
		_, _ = os.Chmod(s.home, 0o700), os.Chmod(store, 0o600)
		expect(true, "Remembered", "remember", fmt.Sprint("Writable again ", n))
	}
}
