package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sandbox is one user's machine, for the tests that a script cannot express: a home, and a repository in dir.
type sandbox struct {
	t               *testing.T
	root, dir, home string
	env             []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env, err := scratchHome(root)
	if err != nil {
		t.Fatal(err)
	}
	s := &sandbox{t: t, root: root, dir: root, home: filepath.Join(root, ".afterword"), env: append(env, "PATH="+os.Getenv("PATH"))}
	for _, step := range repoSteps("shop", "git@git.example.com:acme/shop.git") {
		s.git(step...)
	}
	s.dir = filepath.Join(root, "shop")
	return s
}

// with returns the same machine with more environment variables, given as NAME=value.
func (s *sandbox) with(variables ...string) *sandbox {
	changed := *s
	changed.env = append(append([]string{}, s.env...), variables...)
	return &changed
}

func (s *sandbox) program(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), name, args...)
	command.Dir, command.Env = s.dir, s.env
	return command
}

func (s *sandbox) git(args ...string) {
	s.t.Helper()
	if output, err := s.program("git", args...).CombinedOutput(); err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

// try runs afterword and returns what it printed and its exit code.
func (s *sandbox) try(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errOut bytes.Buffer
	command := s.program("afterword", args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &errOut
	if err := command.Run(); command.ProcessState == nil {
		return "", err.Error(), -1
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

// run is try for a command that must succeed.
func (s *sandbox) run(args ...string) string {
	s.t.Helper()
	stdout, stderr, code := s.try("", args...)
	if code != 0 {
		s.t.Fatalf("afterword %v exited %d: %s", args, code, stderr)
	}
	return stdout
}

func runJSON[Response any](s *sandbox, args ...string) (response Response) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.run(append([]string{"--json"}, args...)...)), &response); err != nil {
		s.t.Fatal(err)
	}
	return response
}

// write puts a file in the repository, and returns its path.
func (s *sandbox) write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// stored returns the bytes of every file in Afterword's home.
func (s *sandbox) stored() string {
	s.t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return all.String()
}
