package cli

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

// maxText bounds a text that is read from standard input. The engine names the smaller limits.
const maxText = 1 << 20

// text returns an argument, or standard input for "-".
func (a *app) text(arg string) (string, error) {
	if arg == "-" {
		return a.file("-", maxText)
	}
	if !utf8.ValidString(arg) {
		return "", afterword.Errorf(afterword.Invalid, "the text %.40q is not UTF-8; check the terminal's encoding, or pipe it in with -", arg)
	}
	return arg, nil
}

// words is [app.text] for a query, which may be typed without quotes.
func (a *app) words(args []string) (string, error) { return a.text(strings.Join(args, " ")) }

// file returns the clean text of a file, or of standard input for "-".
func (a *app) file(name string, limit int64) (text string, err error) {
	if name == "-" {
		text, _, err = textfile.ReadFrom("standard input", a.stdin, limit)
	} else {
		text, _, err = textfile.Read(name, limit)
	}
	return text, err
}

// anchors turns paths as they are typed in the current folder into paths from the repository's root.
// A path that exists only from the root is taken as it is.
func (a *app) anchors(typed []string) ([]string, error) {
	anchors := make([]string, len(typed))
	for i, anchor := range typed {
		path, symbol, hasSymbol := strings.Cut(anchor, "#")
		if strings.TrimSpace(path) == "" {
			return nil, afterword.Errorf(afterword.Invalid, "the anchor %q has no path: write PATH or PATH#Symbol", anchor)
		}
		if here := filepath.Join(a.workspace.Dir, path); !filepath.IsAbs(path) && (exists(here) || !exists(filepath.Join(a.workspace.Root, path))) {
			path = here
		}
		inside, err := a.workspace.Inside(path)
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Rel(a.workspace.Root, inside); err != nil {
			return nil, err
		}
		if anchors[i] = filepath.ToSlash(path); hasSymbol {
			anchors[i] += "#" + symbol
		}
	}
	return anchors, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
