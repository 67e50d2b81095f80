package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/session"
)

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
	past, err := a.transcript(name)
	if errors.Is(err, transcript.ErrIncomplete) {
		return afterword.Errorf(afterword.Invalid, "%s: %v", inputName(name), transcript.ErrIncomplete)
	} else if errors.Is(err, transcript.ErrUnrecognized) {
		return afterword.Errorf(afterword.Invalid, "%s: %v", inputName(name), transcript.ErrUnrecognized)
	} else if err != nil {
		return err
	}
	if past.Skipped > 0 {
		a.warn(inputName(name) + ": skipped " + plural(past.Skipped, "line") + " of broken JSON")
	}
	_, gone := os.Lstat(past.Dir)
	if _, outside := a.workspace.Inside(past.Dir); outside != nil && gone == nil {
		a.warn(inputName(name) + " is of a session in " + past.Dir + ", but is learned for the project here; -C chooses another")
	}
	return session.Replay(ctx, learner, past)
}
