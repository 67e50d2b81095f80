package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/hook"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/session"
)

func (a *app) agentCommands() []*cobra.Command {
	return []*cobra.Command{a.setupCommand(), a.hookCommand()}
}

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook claude|codex|gemini", Short: "Answer one event of an agent (setup installs this)",
		Long: `Read one of an agent's events on standard input, and print the context to inject, if any.
It always exits 0, and within a second if the store is locked, slow or away. What goes wrong is kept for "afterword doctor".`,
		// Exit 2 would block the agent's prompt, so not even bad usage is refused.
		Args: cobra.ArbitraryArgs, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		ValidArgs: []string{transcript.Claude, transcript.Codex, transcript.Gemini},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && a.style.width > 0 {
				return command.Help()
			}
			hook.Run(command.Context(), hook.Options{Agent: append(args, "")[0], Project: a.project, Stdin: a.stdin, Stdout: a.stdout, Getenv: a.getenv})
			return nil
		},
	}
}

func (a *app) learnTranscriptCommand() *cobra.Command {
	return a.learning(&cobra.Command{
		Use: "transcript FILE…", Short: "Learn from an agent's past sessions", Args: cobra.MinimumNArgs(1),
		Long: `Learn from transcripts of Claude Code, Codex or Gemini CLI what hooks would have: the run with its tokens and cost,
the user's statements, and failures with their fixes. A session counts once. "-" reads standard input.`,
		Example: "  afterword learn transcript ~/.claude/projects/-home-dev-shop/*.jsonl",
	}, func(ctx context.Context, learner *learn.Learner, args []string) (failed error) {
		progress := a.progress("Reading transcripts")
		for i, name := range args {
			failed = errors.Join(failed, a.learnTranscript(ctx, learner, name))
			progress(i+1, len(args))
		}
		return failed
	})
}

func (a *app) learnTranscript(ctx context.Context, learner *learn.Learner, name string) error {
	read := transcript.ReadFile
	if name == "-" {
		read = func(string) (*transcript.Session, error) { return transcript.Read(a.stdin) }
	}
	past, err := read(name)
	if errors.Is(err, transcript.ErrUnrecognized) {
		return afterword.Errorf(afterword.Invalid, "%s: %v", inputName(name), transcript.ErrUnrecognized)
	} else if err != nil {
		return err
	}
	if past.Skipped > 0 {
		a.warn(inputName(name) + ": skipped " + plural(past.Skipped, "line") + " of broken JSON")
	}
	if _, outside := a.workspace.Inside(past.Dir); outside != nil && exists(past.Dir) {
		a.warn(inputName(name) + " is of a session in " + past.Dir + ", but is learned for the project here; -C chooses another")
	}
	return session.Replay(ctx, learner, past)
}
