// Package workspace describes the caller's checkout: which repository it is, how it is configured, and whether the
// files that notes are anchored to are still there. Start with [Open].
//
// Open runs on every hook, so it reads git's files itself and starts git only for what they do not say.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/afterword/afterword"
)

// ConfigFile is the name of a repository's configuration, at its root.
const ConfigFile = ".afterword.toml"

// Workspace is the place where a command runs. Its paths are absolute, and all but Home have their links resolved.
type Workspace struct {
	Dir          string // where the command runs
	Root         string // the top of the working tree; outside a repository the nearest folder with a ConfigFile, else Dir
	InRepository bool
	Home         string // holds the store, the user's configuration and models; it may not exist yet

	// Remote, RootCommit and Folder identify the repository, strongest first. Where its remote is a local path, they
	// describe the repository at that path.
	Remote     string // host/owner/name in lower case, or ""
	RootCommit string // the first-parent root; "" when the clone is shallow or has no commit
	Folder     string // the main working tree, also for a linked one

	Commit string // "" before the first commit
	Branch string // "" when HEAD is detached

	Config   Config
	Warnings []string // settings that were ignored or look wrong, for the user to read
	Mistakes error    // what [OpenDespiteMistakes] passed over
}

// Open describes the workspace that holds dir, which is the current folder if empty.
func Open(dir string, getenv func(string) string) (*Workspace, error) {
	w, err := OpenDespiteMistakes(dir, getenv)
	if err == nil && w.Mistakes != nil {
		return nil, w.Mistakes
	}
	return w, err
}

// OpenDespiteMistakes is [Open] for a hook, which a typo must not stop: a setting that is wrong or refused keeps the
// value of the layer below.
func OpenDespiteMistakes(dir string, getenv func(string) string) (*Workspace, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	home, err := FindHome(getenv)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, Home: home}
	repo, found := findRepository(dir)
	if w.InRepository = found; found {
		w.Root = repo.root
	} else {
		w.Root = nearestConfigured(dir)
	}
	if err := w.loadConfig(getenv); err != nil {
		return nil, err
	}
	w.Folder = w.Root
	if found {
		w.Commit, w.Branch = repo.head()
		w.identify(repo)
	}
	return w, nil
}

func resolveFolder(dir string) (string, error) {
	resolved, err := resolve(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", afterword.Errorf(afterword.Invalid, "the folder %q does not exist", dir)
	}
	if err != nil {
		return "", afterword.Errorf(afterword.Invalid, "cannot use the folder %q: %v", dir, err)
	}
	if !isFolder(resolved) {
		return "", afterword.Errorf(afterword.Invalid, "%q is a file; give the folder that holds it", dir)
	}
	return resolved, nil
}

// FindHome returns what [Workspace.Home] would be, for a caller that needs it even when [Open] fails.
func FindHome(getenv func(string) string) (string, error) {
	home := getenv("AFTERWORD_HOME")
	if home == "" {
		home = "~/.afterword"
	}
	// Agents pass variables from JSON settings, where no shell has expanded the tilde.
	if rest, ok := strings.CutPrefix(filepath.ToSlash(home)+"/", "~/"); ok {
		variable := "HOME"
		if runtime.GOOS == "windows" {
			variable = "USERPROFILE"
		}
		if getenv(variable) == "" {
			return "", afterword.Errorf(afterword.Invalid, "%s is not set; set AFTERWORD_HOME to the folder that should hold the memory", variable)
		}
		home = filepath.Join(getenv(variable), rest)
	}
	return filepath.Abs(home)
}

func nearestConfigured(dir string) string {
	for folder := range ancestors(dir) {
		if _, err := os.Lstat(filepath.Join(folder, ConfigFile)); err == nil {
			return folder
		}
	}
	return dir
}
