// Package gitcmd is the one way in which Afterword runs git.
//
// Git runs unattended, in repositories that the user may only just have received. So it never prompts,
// fetches or takes an optional lock, and it ignores a repository's file system monitor, hooks and signature
// checker. Callers that print a diff add --no-ext-diff and --no-textconv, which git accepts only per command.
package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNotInstalled is returned when there is no git on the PATH.
var ErrNotInstalled = errors.New("git is not installed, or not on the PATH")

// Git runs commands in one folder.
type Git struct {
	Dir   string    // where git starts
	Env   []string  // extra variables, as NAME=value
	Stdin io.Reader // nil for no input
}

// Error is a git command that ran and failed.
type Error struct {
	Command  string // such as "rev-parse"
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with code %d", e.Command, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// ExitCode returns git's exit code if err is an [Error], and otherwise -1.
func ExitCode(err error) int {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.ExitCode
	}
	return -1
}

// Output runs git and returns what it printed, even when it failed.
func (g Git) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := g.Stream(ctx, &stdout, args...)
	return stdout.Bytes(), err
}

// Text runs git and returns what it printed, without the final line end.
func (g Git) Text(ctx context.Context, args ...string) (string, error) {
	out, err := g.Output(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// Fields runs a command that was given -z, and returns the fields that it printed.
func (g Git) Fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Output(ctx, args...)
	if len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), err
}

// Stream runs git and copies its output to stdout, for output too large to hold.
func (g Git) Stream(ctx context.Context, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(safetyFlags(), args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.Dir, g.Stdin, stdout, &stderr
	cmd.Env = append(environment(cmd.Environ()), g.Env...)
	cmd.WaitDelay = time.Second // a child of a killed git may still hold the pipes

	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{Command: commandName(args), ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return fmt.Errorf("git %s: %w", commandName(args), err)
}

func safetyFlags() []string {
	return []string{
		"--no-pager", "--no-replace-objects",
		"-c", "core.fsmonitor=", // git before 2.36 would run "false" as a program
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.quotePath=false",
		"-c", "color.ui=false",
		"-c", "log.showSignature=false",
		"-c", "protocol.allow=never",
		"-c", "gc.auto=0",
	}
}

// environment drops what a git hook inherits, which would point git at another repository or index than Dir's.
func environment(inherited []string) []string {
	env := slices.DeleteFunc(inherited, func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_EXTERNAL_DIFF":
			return true
		}
		return false
	})
	return append(env, "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
}

// commandName skips the options that come before the command.
func commandName(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			return arg
		}
	}
	return strings.Join(args, " ")
}
