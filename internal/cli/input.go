package cli

import (
	"os"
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
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
