package changes_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/gitcmd"
)

type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T) repo {
	r := repo{t, t.TempDir()}
	r.git("init", "-q", "-b", "main")
	return r
}

func (r repo) try(args ...string) (string, error) {
	return gitcmd.Git{Dir: r.dir}.Text(r.Context(), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...)
}

func (r repo) git(args ...string) string {
	r.Helper()
	out, err := r.try(args...)
	r.check(err)
	return out
}

func (r repo) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) write(name, text string) {
	r.Helper()
	path := filepath.Join(r.dir, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(text), 0o644))
}

func (r repo) commit() {
	r.git("add", "-A")
	r.git("commit", "-qm", "change")
}

func (r repo) snapshot() string {
	r.Helper()
	id, err := changes.Snapshot(r.Context(), r.dir)
	r.check(err)
	return id
}

func (r repo) wantSince(from string, want ...changes.File) {
	r.Helper()
	got, err := changes.Since(r.Context(), r.dir, from)
	r.check(err)
	if diff := cmp.Diff(want, got); diff != "" {
		r.Error(diff)
	}
}

func TestOnlyWhatChangedSinceTheSnapshotCounts(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	for name, text := range map[string]string{".gitignore": "*.log\n", "dirty": "1\n", "edit": "1\n2\n", "gone": "x\n", "old name": "a\nb\nc\n", "sub/keep": "k\n"} {
		r.write(name, text)
	}
	r.commit()
	r.write("dirty", "1\n2\n")
	r.write("untracked", "u\n")
	start := r.snapshot()
	r.wantSince(start)

	r.write("committed", "c\n")
	r.git("mv", "old name", "new\tname")
	r.commit()
	r.write("edit", "1\n3\n")
	r.write("sub/né.bin", "\x00\x01")
	r.write("build.log", "ignored\n")
	r.check(os.Remove(filepath.Join(r.dir, "gone")))
	r.dir = filepath.Join(r.dir, "sub")
	r.wantSince(start, changes.File{Path: "committed", Added: 1}, changes.File{Path: "edit", Added: 1, Removed: 1},
		changes.File{Path: "gone", Removed: 1}, changes.File{Path: "new\tname"}, changes.File{Path: "sub/né.bin"})
}

func TestTheUsersIndexIsLeftAloneInAMerge(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.write("a", "base\n")
	r.commit()
	r.git("switch", "-qc", "other")
	r.write("a", "theirs\n")
	r.commit()
	r.git("switch", "-q", "main")
	r.write("a", "ours\n")
	r.commit()
	start := r.snapshot()
	if _, err := r.try("merge", "other"); err == nil {
		t.Fatal("the merge should conflict")
	}
	r.write("a", "both\n")
	r.write(".git/index.lock", "")
	index := filepath.Join(r.dir, ".git", "index")
	before, err := os.ReadFile(index)
	r.check(err)

	r.wantSince(start, changes.File{Path: "a", Added: 1, Removed: 1})
	if after, _ := os.ReadFile(index); string(after) != string(before) {
		t.Error("the index changed")
	}
}

func TestLargeFilesAndNestedRepositoriesInANewRepository(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	start := r.snapshot()
	r.write("data [1].csv", strings.Repeat("row\n", 2<<20))
	r.write("vendor/x/file", "x\n")
	r.git("init", "-q", "vendor/x")
	r.write("small", "s\n")
	r.wantSince(start, changes.File{Path: "data [1].csv"}, changes.File{Path: "small", Added: 1})
	if size := r.git("cat-file", "-s", r.snapshot()+":data [1].csv"); len(size) > 2 {
		t.Errorf("the large file was stored: %s bytes", size)
	}
}

func TestDiffIsCutAtALine(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	start := r.snapshot()
	r.write("a", strings.Repeat("line\n", 100_000))
	patch, err := changes.Diff(t.Context(), r.dir, start, r.snapshot(), 1000)
	if err != nil || len(patch) > 1000 || !strings.HasSuffix(patch, "+line\n") {
		t.Errorf("got %q, %v", patch, err)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	if _, err := changes.Snapshot(t.Context(), t.TempDir()); !errors.Is(err, changes.ErrNoRepository) {
		t.Errorf("outside a repository: %v", err)
	}
	r := newRepo(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := changes.Snapshot(ctx, r.dir); !errors.Is(err, context.Canceled) {
		t.Errorf("out of time: %v", err)
	}
	for _, from := range []string{"", "--output=x", strings.Repeat("1", 40)} {
		if _, err := changes.Since(t.Context(), r.dir, from); err == nil {
			t.Errorf("%q was taken for a snapshot", from)
		}
	}
}
