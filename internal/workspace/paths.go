package workspace

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterword/afterword"
)

// Inside returns the absolute path, with links resolved, of a path that is absolute or relative to Root. The file need
// not exist. It refuses a path or a link that leads out of the repository or into .git, so every path that comes from
// the repository's configuration or from a note must pass through it.
func (w *Workspace) Inside(path string) (string, error) {
	resolved, err := resolveExisting(join(w.Root, filepath.FromSlash(path)))
	if err != nil {
		return "", afterword.Errorf(afterword.Invalid, "cannot tell where %q leads: %v", path, err)
	}
	relative, err := filepath.Rel(w.Root, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return "", afterword.Errorf(afterword.Invalid, "%q leads outside the repository; use a file inside it", path)
	}
	if slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), isGitFolder) {
		return "", afterword.Errorf(afterword.Invalid, "%q leads into git's own folder; use a file of the working tree", path)
	}
	return resolved, nil
}

func isGitFolder(name string) bool { return strings.EqualFold(name, ".git") }

// resolveExisting resolves the links in as much of an absolute path as exists.
func resolveExisting(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	parent := filepath.Dir(path)
	if !errors.Is(err, fs.ErrNotExist) || parent == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a broken link") // writing to it would create its target, wherever that is
	}
	resolved, err = resolveExisting(parent)
	return filepath.Join(resolved, filepath.Base(path)), err
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// join is path as seen from base.
func join(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ancestors yields dir and then each folder above it.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}
