package workspace

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword"
)

// anchor is a file or a folder, and perhaps a symbol in it.
type anchor struct{ path, symbol string }

func (a anchor) String() string {
	if a.symbol == "" {
		return a.path
	}
	return a.path + "#" + a.symbol
}

// splitAnchor cuts at the first # of the last name, unless a file has that very name: a folder may be called C#.
func (w *Workspace) splitAnchor(text string) anchor {
	if w.exists(text) {
		return anchor{path: text}
	}
	folder, name := path.Split(text)
	name, symbol, _ := strings.Cut(name, "#")
	return anchor{folder + name, symbol}
}

// Anchors spells anchors as notes keep them, from Root. Each path is absolute, or relative to Dir or, if it exists only
// from there, to Root.
func (w *Workspace) Anchors(typed []string) ([]string, error) {
	anchors := make([]string, len(typed))
	for i, text := range typed {
		a := w.splitAnchor(text)
		if strings.TrimSpace(a.path) == "" {
			return nil, afterword.Errorf(afterword.Invalid, "the anchor %q has no path: write PATH or PATH#Symbol", text)
		}
		if here := join(w.Dir, a.path); w.exists(here) || !w.exists(a.path) {
			a.path = here
		}
		inside, err := w.Inside(a.path)
		if err != nil {
			return nil, err
		}
		if a.path, err = filepath.Rel(w.Root, inside); err != nil {
			return nil, err
		}
		anchors[i] = anchor{filepath.ToSlash(a.path), a.symbol}.String()
	}
	return anchors, nil
}

// parseAnchor declines what it cannot check: a glob, a URL, or a path that leads out of the repository.
func (w *Workspace) parseAnchor(text string) (anchor, bool) {
	a := w.splitAnchor(text)
	a.path = withoutLineNumber(a.path)
	if a.path == "" || strings.Contains(a.path, "*") || strings.Contains(a.path, "://") {
		return a, false
	}
	if _, err := w.Inside(a.path); err != nil {
		return a, false
	}
	relative, err := filepath.Rel(w.Root, join(w.Root, filepath.FromSlash(a.path)))
	a.path = filepath.ToSlash(relative)
	return a, err == nil && filepath.IsLocal(relative)
}

// withoutLineNumber reads "cart.go:12:9" as "cart.go".
func withoutLineNumber(name string) string {
	if file, position, ok := strings.Cut(name, ":"); ok && strings.Trim(position, "0123456789:-") == "" {
		return file
	}
	return name
}
