package gitcmd_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/gitcmd"
)

func newRepository(t *testing.T) gitcmd.Git {
	git := gitcmd.Git{Dir: t.TempDir()}
	run(t, git, "init", "-q")
	for _, name := range []string{"a b", "ü"} {
		if err := os.WriteFile(filepath.Join(git.Dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run(t, git, "add", ".")
	return git
}

func run(t *testing.T, git gitcmd.Git, args ...string) string {
	t.Helper()
	out, err := git.Text(t.Context(), args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestInputAndOutput(t *testing.T) {
	t.Parallel()
	git := newRepository(t)
	if files, err := git.Fields(t.Context(), "ls-files", "-z"); err != nil || !slices.Equal(files, []string{"a b", "ü"}) {
		t.Errorf("files %q, %v", files, err)
	}
	git.Stdin = strings.NewReader("text  \n\n\n")
	if got := run(t, git, "stripspace"); got != "text" {
		t.Errorf("got %q", got)
	}
}

func TestErrors(t *testing.T) {
	git := newRepository(t)
	_, err := git.Text(t.Context(), "-c", "a.b=c", "cat-file", "-p", "nothing")
	if gitcmd.ExitCode(err) != 128 || !strings.HasPrefix(err.Error(), "git cat-file: fatal:") {
		t.Errorf("a failure gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := git.Text(ctx, "status"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled command gives %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := git.Text(t.Context(), "status"); !errors.Is(err, gitcmd.ErrNotInstalled) {
		t.Errorf("without git: %v", err)
	}
}

func TestARepositorysMonitorDoesNotRun(t *testing.T) {
	t.Parallel()
	git := newRepository(t)
	run(t, git, "config", "core.fsmonitor", "touch ran #")
	run(t, git, "status")
	if _, err := os.Stat(filepath.Join(git.Dir, "ran")); err == nil {
		t.Error("the monitor ran")
	}
}

func TestOnlyTheCallerChoosesTheIndex(t *testing.T) {
	git := newRepository(t)
	other := filepath.Join(t.TempDir(), "index")
	t.Setenv("GIT_INDEX_FILE", other)
	if run(t, git, "ls-files") == "" {
		t.Error("an inherited index was used")
	}
	git.Env = []string{"GIT_INDEX_FILE=" + other}
	if run(t, git, "ls-files") != "" {
		t.Error("the caller's index was not used")
	}
}
