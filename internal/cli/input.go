package cli

import (
	"strings"
	"unicode/utf8"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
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

// transcript reads an agent's transcript or headless output from a file, or from standard input for "-".
func (a *app) transcript(name string) (*transcript.Session, error) {
	if name == "-" {
		return transcript.Read(a.stdin)
	}
	return transcript.ReadFile(name)
}
