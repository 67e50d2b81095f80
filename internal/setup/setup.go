// Package setup adds Afterword's hooks and MCP server to an agent's settings, takes them out
// again, and tells whether they are in place. Everything else in those files keeps its bytes.
//
// [Site.Plan] works out the edits and [Site.Apply] makes them, so a file that cannot be read stops
// the whole of it before anything is written.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// serverName is the MCP server's name in every agent.
const serverName = "afterword"

// Site is where settings are, and how they should start Afterword.
type Site struct {
	// Root is the project's folder, and UserHome the user's.
	Root, UserHome string
	// User chooses the user's settings in place of the project's.
	User bool
	// Program starts Afterword: a name on the PATH or an absolute path.
	Program string
	// Home is Afterword's own folder.
	Home   string
	Getenv func(string) string
}

// Edit is what is to become of one file. Before is nil for a new file, and After for a deleted one.
type Edit struct {
	Path          string
	Before, After []byte
	// Holds says what Afterword keeps in the file.
	Holds string
	// kept is the file's entry in keptParts.
	kept []string
}

// Changes reports whether the file would differ.
func (e Edit) Changes() bool {
	return !bytes.Equal(e.Before, e.After) || (e.Before == nil) != (e.After == nil)
}

// Plan returns an edit for each of the agent's files: to install, or with remove to uninstall.
func (s Site) Plan(agent Agent, remove bool) ([]Edit, error) {
	kept := s.readKept()
	var edits []Edit
	for _, file := range agent.files(s) {
		before, err := s.read(file.path)
		if err != nil {
			return nil, err
		}
		edit := Edit{Path: file.path, Before: before, Holds: file.holds()}
		switch {
		case remove && before == nil:
		case remove:
			edit.After, err = s.uninstall(agent, file, before, kept[file.path])
		default:
			edit.After, edit.kept, err = s.install(agent, file, before)
			edit.kept = append(edit.kept, kept[file.path]...)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.path, err)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// read returns nil for a file that does not exist.
func (s Site) read(path string) ([]byte, error) {
	if !s.User && !within(s.Root, path) {
		return nil, fmt.Errorf("%s is a link that leads out of the project", path)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func within(root, path string) bool {
	relative, err := filepath.Rel(resolve(root), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolve follows the links in a path whose end may not exist yet.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// Apply writes the edits of a plan.
func (s Site) Apply(edits []Edit) error {
	for _, edit := range edits {
		if !edit.Changes() {
			continue
		}
		if now, err := s.read(edit.Path); err != nil || !bytes.Equal(now, edit.Before) {
			return fmt.Errorf("%s changed meanwhile: run the command again", edit.Path)
		}
		if err := s.write(edit); err != nil {
			return err
		}
	}
	return s.writeKept(edits)
}

func (s Site) write(edit Edit) error {
	if edit.After != nil {
		mode := fs.FileMode(0o644)
		if s.User {
			mode = 0o600
		}
		return replaceFile(edit.Path, edit.After, mode)
	}
	if err := os.Remove(edit.Path); err != nil {
		return err
	}
	if folder := filepath.Dir(edit.Path); !s.User && folder != s.Root && resolve(folder) == filepath.Join(resolve(s.Root), filepath.Base(folder)) {
		_ = os.Remove(folder) // succeeds only if nothing else is in it
	}
	return nil
}

// replaceFile swaps in a whole file, through any link, with the old file's mode if there was one.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	path = resolve(path)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".afterword-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
