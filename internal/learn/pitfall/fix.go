package pitfall

import (
	"context"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/shell"
	"github.com/afterword/afterword/internal/wire"
)

// Pass is a command that failed earlier in the run and has now passed.
type Pass struct {
	Command string
	// Notes are the ids that [Learn] returned for its failures.
	Notes []string
	// Paths changed since the failure, and Between are the command lines that ran since, oldest first.
	// With neither, the failure is recorded as flaky: do not call [Fixed] if you could not tell what changed.
	Paths   []string
	Between []string
}

// Fixed attaches to each failure what made it go away, and returns their notes.
func Fixed(ctx context.Context, client *afterword.Client, pass Pass) ([]afterword.Note, error) {
	if len(pass.Notes) == 0 {
		return nil, nil
	}
	response, err := wire.AttachFix(ctx, client, wire.FixRequest{Notes: pass.Notes, Paths: pass.Paths, Commands: remedies(pass)})
	return response.Notes, err
}

// remedies are the commands that may have mattered: not looking, testing, editing or bookkeeping.
func remedies(pass Pass) []string {
	var failed, commands []string
	for _, command := range shell.Commands(pass.Command) {
		failed = append(failed, command.String())
	}
	for _, line := range pass.Between {
		for _, command := range shell.Work(line) {
			text := command.String()
			if command.IsCheck() || isBookkeeping(command) || len(pass.Paths) > 0 && isEditor(command) || slices.Contains(failed, text) {
				continue
			}
			commands = append(slices.DeleteFunc(commands, func(earlier string) bool { return earlier == text }), text)
		}
	}
	return commands
}

func isBookkeeping(command shell.Command) bool {
	command = command.Unwrapped()
	switch command.Program() {
	case "afterword", "sleep":
		return true
	case "git":
		return len(command) > 1 && slices.Contains([]string{"add", "commit", "push", "fetch", "tag"}, command[1])
	}
	return false
}

// isEditor is a command whose whole effect is in the changed paths.
func isEditor(command shell.Command) bool {
	command = command.Unwrapped()
	program := command.Program()
	inlineScript := len(command) > 1 && slices.Contains([]string{"-", "-c", "-e"}, command[1]) && (strings.HasPrefix(program, "python") || program == "node")
	return inlineScript || slices.Contains([]string{"sed", "perl", "awk", "tee", "patch", "apply_patch", "touch"}, program)
}
