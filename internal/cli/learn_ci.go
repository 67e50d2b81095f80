package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/wire"
)

type learnCIOptions struct {
	faillog.Options
	ref    string
	dryRun bool
}

// learnedFailure is a failure with what became of it. A dry run has neither a note nor an outcome.
type learnedFailure struct {
	faillog.Failure
	Note    *afterword.Note `json:"note,omitempty"`
	Outcome wire.Outcome    `json:"outcome,omitempty"`
}

func (a *app) learnCICommand() *cobra.Command {
	var options learnCIOptions
	command := &cobra.Command{
		Use: "ci LOG", Short: "Learn the failures in a CI log, a JUnit report or a command's output", Args: arguments("LOG"),
		Example: `  afterword learn ci build.log
  gh run view --log-failed | afterword learn ci -
  make check >check.log 2>&1 || afterword learn ci check.log --failed --command "make check"`,
		RunE: func(command *cobra.Command, args []string) error {
			return a.learnCI(command.Context(), args[0], options)
		},
	}
	command.Flags().BoolVar(&options.dryRun, "dry-run", false, "show the failures, and store nothing")
	command.Flags().StringVar(&options.ref, "ref", "", "the `URL` or name of the job; a failure counts once for each")
	command.Flags().BoolVar(&options.Failed, "failed", false, "the command is known to have failed: explain even output with no error in it")
	command.Flags().StringVar(&options.Command, "command", "", "the `COMMAND` that printed the output")
	return command
}

func (a *app) learnCI(ctx context.Context, name string, options learnCIOptions) error {
	if err := a.openWorkspace(); err != nil {
		return err
	}
	options.Root = a.workspace.Root
	failures, digest, err := a.readLog(name, options.Options)
	if err != nil {
		return err
	}
	learned := make([]learnedFailure, len(failures))
	for i, failure := range failures {
		learned[i].Failure = failure.Masked()
	}
	if !options.dryRun && len(failures) > 0 {
		if err := a.connect(); err != nil {
			return err
		}
		response, err := pitfall.Learn(ctx, a.client, pitfall.Sighting{
			Failures: failures, Root: a.workspace.Root, Dir: a.workspace.Dir, Ref: options.ref, Occasion: cmp.Or(options.ref, digest),
		})
		if err != nil {
			return err
		}
		a.warnMasked(response.Masked)
		for i, result := range response.Results {
			learned[i].Note, learned[i].Outcome = result.Note, result.Outcome
		}
	}
	return a.print(map[string]any{"failures": learned}, func(p *printer) { p.failures(learned, options.dryRun) })
}

// readLog also returns a name for the log's content, so that the same log counts once.
func (a *app) readLog(name string, options faillog.Options) (failures []faillog.Failure, digest string, err error) {
	source := a.stdin
	if name != "-" {
		file, err := openLog(name)
		if err != nil {
			return nil, "", err
		}
		defer file.Close()
		source = file
	}
	// Two checksums that processors compute directly: a cryptographic hash would take longer than reading the log.
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	options.Copy = io.MultiWriter(first, second)
	failures, err = faillog.Read(source, options)
	if errors.Is(err, faillog.ErrNotText) || errors.Is(err, faillog.ErrTooLarge) {
		err = afterword.Errorf(afterword.Invalid, "%s: %v", inputName(name), err)
	}
	return failures, fmt.Sprintf("log %08x%08x", first.Sum32(), second.Sum32()), err
}

func openLog(name string) (*os.File, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, afterword.Errorf(afterword.NotFound, "%s does not exist: give the path of a log, or - for standard input", name)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, afterword.Errorf(afterword.Invalid, "%s is a folder: give one log in it", name)
	case info.Size() > faillog.MaxSize:
		return nil, afterword.Errorf(afterword.Invalid, "%s: %v", name, faillog.ErrTooLarge)
	}
	return os.Open(name)
}

func (p *printer) failures(failures []learnedFailure, dryRun bool) {
	if len(failures) == 0 {
		p.linef("No failure found. If the command did fail, add --failed.")
		return
	}
	for i, failure := range failures {
		if i > 0 {
			p.linef("")
		}
		p.linef("%s %s", p.red(failure.Category+":"), p.bold(oneLine(failure.Summary)))
		for _, line := range failure.Lines {
			p.linef("  %s %s", p.dim("|"), brief.Printable(line))
		}
		fix := ""
		if failure.Note != nil {
			fix = failure.Note.Fix
		}
		p.fields("step", failure.Command, "files", strings.Join(failure.Files, ", "), "tests", strings.Join(failure.Tests, ", "),
			"note", failure.fate(), "fix", fix)
	}
	if dryRun {
		p.linef("\nDry run: nothing was stored.")
	}
}

func (f learnedFailure) fate() string {
	switch {
	case f.Outcome == "":
		return ""
	case f.Note == nil:
		return "not stored: it was purged"
	case f.Outcome == wire.Created:
		return f.Note.ID + ", new"
	case f.Outcome == wire.Unchanged:
		return f.Note.ID + ", already learned from this log"
	case f.Outcome == wire.Suppressed && f.Note.State == afterword.StateActive:
		return f.Note.ID + ", which replaced it: " + f.Note.Text
	case f.Outcome == wire.Suppressed:
		return f.Note.ID + ", which stays " + string(f.Note.State)
	}
	return f.Note.ID + ", seen " + plural(f.Note.Occurrences, "time")
}
