// Package distill has a command of the user's choice, usually an agent's CLI, read a finished run and propose notes.
//
// Nothing that the command says is taken on trust: a proposal must quote the run, and one that would
// replace a note or bind every later task waits for a person.
package distill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/wire"
)

const (
	timeLimit = 5 * time.Minute
	maxAnswer = 8 << 20
)

// Material is what there is to read about a run. Only Run is needed.
type Material struct {
	Run    afterword.Run
	Events []transcript.Event
	Diff   string
	// Known are the notes that bear on the run, so that they are not proposed again.
	Known []afterword.Note
}

// Result is the proposals that passed, and why each of the others did not.
type Result struct {
	Findings []wire.Finding
	Dropped  []string
}

// Run gives command the material on its standard input, with secrets masked, and checks its answer.
func Run(ctx context.Context, command []string, material Material) (Result, error) {
	record := material.record()
	prompt, _ := secret.Mask(instructions + material.known() + "\n<run>\n" + record + "</run>\n")
	answer, err := ask(ctx, command, prompt)
	if err != nil {
		return Result{}, fmt.Errorf("the distiller %s: %w", command[0], err)
	}
	proposals, ok := parse(answer)
	if !ok {
		masked, _ := secret.Mask(answer)
		return Result{}, fmt.Errorf(`the distiller %s did not answer with {"notes": […]}, but with %.200q`, command[0], masked)
	}
	return material.check(proposals, record), nil
}

// ask runs the command in an empty folder, where an agent finds no code to edit and no repository's settings to obey.
func ask(ctx context.Context, command []string, prompt string) (string, error) {
	dir, err := os.MkdirTemp("", "afterword-distiller-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errors.New("gave no answer in five minutes"))
	defer cancel()

	var stdout, stderr bounded
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // from the user's own configuration
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(prompt), &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "AFTERWORD_HOOKS=off", "AFTERWORD_RUN=")
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		said, _ := secret.Mask(strings.TrimSpace(stderr.kept.String() + "\n" + stdout.kept.String()))
		return "", fmt.Errorf("%w; check `distiller` in config.toml. It printed %.300q", err, said)
	}
	return stdout.kept.String(), nil
}

// bounded keeps the start of what is written to it.
type bounded struct{ kept bytes.Buffer }

func (b *bounded) Write(data []byte) (int, error) {
	b.kept.Write(data[:min(len(data), maxAnswer-b.kept.Len())])
	return len(data), nil
}
