package session

import (
	"path"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/shell"
)

// maxFailures is how many of one command's failures are learned. In an edit-and-test cycle the rest mostly follow from the first.
const maxFailures = 3

// Command is a shell line that an agent ran.
type Command struct {
	// ID tells this call from another with the same line and output.
	ID, Line, Output string
	// Exit is transcript.UnknownExit if the agent does not say.
	Exit int
}

// outcome is what a command says about the project.
type outcome struct {
	// work is the simple commands that do more than look, and checks those of them that test or build.
	work, checks []shell.Command
	// folder is the name of the folder that the line changes to, if it does.
	folder   string
	passed   bool
	failures []faillog.Failure
}

func judge(command Command, root string) (o outcome) {
	all := shell.Commands(command.Line)
	for _, simple := range all {
		switch {
		case simple.Program() == "cd" && len(simple) > 1:
			o.folder = path.Base(simple[1])
		case simple.OnlyLooks() || simple.Unwrapped().Program() == "afterword": // whose output is old failures
		case simple.IsCheck():
			o.work, o.checks = append(o.work, simple), append(o.checks, simple)
		default:
			o.work = append(o.work, simple)
		}
	}
	if len(o.work) == 0 || isInterruption(command.Exit) {
		return outcome{}
	}
	// In `go test | tail` the exit code is tail's, so only the output can tell.
	last := all[len(all)-1]
	trusted := command.Exit != transcript.UnknownExit && slices.Equal(last, o.work[len(o.work)-1])
	if command.Exit != 0 || !trusted {
		options := faillog.Options{Failed: trusted, Root: root, Command: spell(o.subject())}
		o.failures = faillog.Explain(brief.Strip(command.Output), options)
	}
	o.passed = len(o.failures) == 0 && command.Exit <= 0
	o.failures = slices.DeleteFunc(o.failures, o.isSlip)
	o.failures = o.failures[:min(len(o.failures), maxFailures)]
	return o
}

// isInterruption recognises the shell's codes for SIGINT and SIGTERM.
func isInterruption(exit int) bool { return exit == 130 || exit == 143 }

// subject is what must run again for a failure to count as fixed: the line's checks, else all its work.
func (o outcome) subject() []shell.Command {
	if len(o.checks) > 0 {
		return o.checks
	}
	return o.work
}

func spell(commands []shell.Command) string {
	return strings.Join(brief.Each(commands, shell.Command.String), " && ")
}

// isSlip reports a failure that tells of the moment and not of the project: that of a program typed on the command
// line, or git's objection to the state of the checkout.
func (o outcome) isSlip(failure faillog.Failure) bool {
	return !slices.ContainsFunc(o.work, func(command shell.Command) bool {
		command = command.Unwrapped()
		switch program := command.Program(); {
		case len(command) < 2:
			return true
		case program == "git":
			return failure.Category != faillog.Other || slices.ContainsFunc(command, func(word string) bool { return listed(word, "push pull fetch clone submodule lfs") })
		default:
			return !listed(strings.TrimRight(program, "0123456789."), "python node ruby perl") || !listed(command[1], "- -c -e")
		}
	})
}

// remedy spells a command for the record of a fix, without secrets and at a bounded length.
func remedy(command shell.Command) string {
	const limit = 400
	quoted := make([]string, len(command))
	for i, word := range command {
		word, _ = secret.Mask(word)
		quoted[i] = shell.Quote(word)
	}
	line, _ := secret.Mask(strings.Join(quoted, " "))
	return strings.ToValidUTF8(line[:min(len(line), limit)], "")
}
