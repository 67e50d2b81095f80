// Package faillog finds the lines that explain a failure in a CI log or a command's output.
//
// Start with [Read] or [Explain]. A log is split into the runner's steps (step.go), and a bounded
// excerpt of each failed step is kept (excerpt.go). Tables of rules, one for each ecosystem, mark
// blocks of lines in it (rules_*.go, block.go), and the most telling become failures (choose.go).
package faillog

import (
	"errors"
	"io"
	"strings"

	"github.com/afterword/afterword/internal/secret"
)

// MaxSize is the most that [Read] takes, counted after decompression.
const MaxSize = 1 << 30

const (
	maxFailures = 5
	maxLines    = 30
	maxTests    = 10
)

// The categories of a failure.
const (
	Compilation = "compilation"
	TestFailure = "test_failure"
	Lint        = "lint"
	Dependency  = "dependency"
	Runtime     = "runtime"
	Other       = "other"
)

var (
	// ErrTooLarge reports a log of more than [MaxSize].
	ErrTooLarge = errors.New("the log is over the limit of 1 GiB; pass the failed step's part, for example with tail")
	// ErrNotText reports binary data, or a damaged archive or report.
	ErrNotText = errors.New("not a readable log")
)

// A Failure is one thing that went wrong, in the words of the tool that reported it.
type Failure struct {
	Category string `json:"category"`
	// Summary is one line made of the log's own words.
	Summary string `json:"summary"`
	// Lines are the log's own, as a terminal shows them.
	Lines []string `json:"lines"`
	// Files are the project's files that the lines name, relative to the checkout.
	Files []string `json:"files"`
	Tests []string `json:"tests"`
	// Fingerprint is equal for the same failure at another time, place or line number.
	Fingerprint string `json:"fingerprint"`
	// Command is the failed CI step, when the log names it.
	Command string `json:"command,omitempty"`
}

// Masked returns the failure without its secrets, to be shown.
func (f Failure) Masked() Failure {
	f.Summary, _ = secret.Mask(f.Summary)
	f.Command, _ = secret.Mask(f.Command)
	f.Lines, f.Tests = maskLines(f.Lines), maskLines(f.Tests)
	return f
}

// maskLines masks the lines together, since a key spans several.
func maskLines(lines []string) []string {
	if masked, count := secret.Mask(strings.Join(lines, "\n")); count > 0 {
		return strings.Split(masked, "\n")
	}
	return lines
}

// Options say what the caller knows about a log.
type Options struct {
	// Failed says that the command is known to have failed, so there is always a failure to report.
	Failed bool
	// Root is the folder of the checkout. Paths under it are made relative.
	Root string
	// Command is what printed the output. It tells apart failures that print nothing telling.
	Command string
	// Copy, if set, receives the log as it is read, after any decompression.
	Copy io.Writer
}

// Read streams a log, plain or gzipped, and returns at most five failures, the main one first.
// A log of a run that passed has none.
func Read(r io.Reader, opts Options) ([]Failure, error) {
	return read(r, opts, MaxSize)
}

// Explain is [Read] for output held in memory. Output that cannot be read counts as no output.
func Explain(output string, opts Options) []Failure {
	failures, err := Read(strings.NewReader(output), opts)
	if err != nil {
		return newSplitter(opts).finish()
	}
	return failures
}

func read(r io.Reader, opts Options, limit int64) ([]Failure, error) {
	text, err := open(r, limit, opts.Copy)
	if err != nil {
		return nil, err
	}
	steps := newSplitter(opts)
	if isJUnit(text) {
		steps.found, err = readJUnit(text, opts)
	} else {
		err = eachLine(text, steps.add)
	}
	if err != nil {
		return nil, err
	}
	return steps.finish(), nil
}
