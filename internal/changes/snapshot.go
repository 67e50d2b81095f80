// Package changes measures what happened to a working tree between two
// moments, committed or not, new files included.
//
// A snapshot is a git tree, built in a private copy of the index. The user's
// index, refs and files stay as they are. Like `git stash create`, it leaves
// unreferenced objects in the repository, which git collects after two weeks.
package changes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword/internal/gitcmd"
)

// ErrNoRepository means that there is no git working tree to measure, or no git.
var ErrNoRepository = errors.New("not in a git working tree")

// maxNewFile is the size above which an untracked file is recorded by its size
// and time alone, so that a stray data set is not copied into the repository.
const maxNewFile = 4 << 20

// Snapshot records the whole working tree that holds dir, apart from ignored
// files. Two snapshots are equal exactly when nothing changed.
func Snapshot(ctx context.Context, dir string) (string, error) {
	root, index, err := locate(ctx, dir)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "afterword-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private := filepath.Join(scratch, "index")
	if err := copyIndex(index, private); err != nil {
		return "", err
	}
	s := stage{root: root, index: private}
	if err := s.addAll(ctx); err != nil {
		return "", err
	}
	return s.git(ctx, "", "write-tree")
}

func locate(ctx context.Context, dir string) (root, index string, err error) {
	out, err := gitcmd.Git{Dir: dir}.Text(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir")
	if errors.Is(err, gitcmd.ErrNotInstalled) || gitcmd.ExitCode(err) > 0 {
		return "", "", ErrNoRepository
	}
	root, gitDir, _ := strings.Cut(out, "\n")
	return root, filepath.Join(gitDir, "index"), err
}

// copyIndex starts from the user's index, whose cached file times spare git from reading every file.
func copyIndex(from, to string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	// Git distrusts entries as new as the index itself. A later time would hide a quick edit of the same size.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// A stage is a private index of a working tree.
type stage struct{ root, index string }

func (s stage) git(ctx context.Context, stdin string, args ...string) (string, error) {
	git := gitcmd.Git{Dir: s.root, Env: []string{"GIT_INDEX_FILE=" + s.index}, Stdin: strings.NewReader(stdin)}
	return git.Text(ctx, append([]string{"-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}, args...)...)
}

func (s stage) addAll(ctx context.Context) error {
	untracked, err := s.git(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	pathspecs := []string{"."}
	for path := range strings.SplitSeq(untracked, "\x00") {
		info, err := os.Lstat(filepath.Join(s.root, path))
		switch {
		case path == "" || err != nil:
			continue
		case info.IsDir(): // another repository, such as a worktree kept inside this one
		case info.Size() > maxNewFile:
			if err := s.addStandIn(ctx, path, info); err != nil {
				return err
			}
		default:
			continue
		}
		pathspecs = append(pathspecs, ":(exclude,literal)"+strings.TrimSuffix(path, "/"))
	}
	_, err = s.git(ctx, strings.Join(pathspecs, "\x00"), "add", "--all", "--ignore-errors", "--pathspec-from-file=-", "--pathspec-file-nul")
	if gitcmd.ExitCode(err) == 1 { // some file could not be read, and the others were added
		return nil
	}
	return err
}

// addStandIn stages a few binary bytes that change when the file does.
func (s stage) addStandIn(ctx context.Context, path string, info fs.FileInfo) error {
	blob, err := s.git(ctx, fmt.Sprintf("\x00%d %d", info.Size(), info.ModTime().UnixNano()), "hash-object", "-w", "--stdin")
	if err != nil {
		return err
	}
	_, err = s.git(ctx, "", "update-index", "--add", "--replace", "--cacheinfo", "100644,"+blob+","+path)
	return err
}
