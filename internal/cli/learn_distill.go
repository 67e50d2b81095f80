package cli

import (
	"context"
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/distill"
)

func (a *app) learnRunCommand() *cobra.Command {
	var from string
	command := a.learning(&cobra.Command{
		Use: "run ID", Short: "Have the distiller read a run and propose notes", Args: arguments("ID"),
		Long: `Give a run to the command named by "distiller" in your config.toml, and store the notes that it proposes.
With a distiller set, each finished run is read once without being asked; this command tries one out, or reads a run again.`,
		Example: "  afterword learn run r_k3f5a2b7c4d --from session.jsonl --dry-run",
	}, func(ctx context.Context, learner *learn.Learner, args []string) error {
		found, err := a.client.ShowRun(ctx, afterword.ShowRunRequest{ID: args[0]})
		if err != nil {
			return err
		}
		material := distill.Material{Run: found.Run}
		if from != "" {
			session, err := a.transcript(from)
			if errors.Is(err, fs.ErrNotExist) {
				return err
			} else if err != nil {
				return afterword.Errorf(afterword.Invalid, "%v", err)
			}
			material.Events = session.Events
		}
		return learner.Distill(ctx, material)
	})
	command.Flags().StringVar(&from, "from", "", "the run's transcript or headless output, a `FILE`")
	return command
}
