package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/afterword/afterword/internal/gitcmd"
	"github.com/afterword/afterword/internal/workspace"
)

// sandbox is one user's machine. Its methods take paths from its root.
type sandbox struct {
	testing.TB
	root string
	env  map[string]string
}

func newSandbox(t testing.TB) *sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &sandbox{t, root, map[string]string{"AFTERWORD_HOME": filepath.Join(root, "home")}}
	s.write("home/config.toml", "")
	s.write("gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	return s
}

func (s *sandbox) path(name string) string { return filepath.Join(s.root, name) }

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) write(name, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s *sandbox) git(dir string, args ...string) string {
	s.Helper()
	env := []string{"GIT_CONFIG_GLOBAL=" + s.path("gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file"}
	out, err := gitcmd.Git{Dir: s.path(dir), Env: env}.Text(s.Context(), args...)
	s.must(err)
	return out
}

func (s *sandbox) commit(dir string) string {
	s.Helper()
	s.git(dir, "add", "-A")
	s.git(dir, "commit", "-qm", "change", "--allow-empty")
	return s.git(dir, "rev-parse", "HEAD")
}

// newRepository returns the root commit.
func (s *sandbox) newRepository(dir string) string {
	s.Helper()
	s.write(dir+"/README.md", "# "+dir+"\n")
	s.git(dir, "init", "-q")
	return s.commit(dir)
}

func (s *sandbox) tryOpen(dir string) (*workspace.Workspace, error) {
	return workspace.Open(s.path(dir), func(name string) string { return s.env[name] })
}

func (s *sandbox) open(dir string) *workspace.Workspace {
	s.Helper()
	w, err := s.tryOpen(dir)
	s.must(err)
	return w
}
