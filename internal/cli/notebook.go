package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

func (a *app) handoffCommand() *cobra.Command {
	return &cobra.Command{
		Use: "handoff WORKER TASK", Short: "Give a worker's empty notebook the notes that bear on its task", Args: arguments("WORKER", "TASK"),
		Example: "  afterword handoff w1 \"test the momentum signals on daily data\"\n  afterword list --worker w1",
		RunE: a.connected(func(ctx context.Context, args []string) error {
			task, err := a.text(args[1])
			if err != nil {
				return err
			}
			response, err := a.client.Handoff(ctx, afterword.HandoffRequest{Worker: args[0], Task: task})
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				if response.Existing > 0 {
					p.linef("The notebook of %s has %s, so it was left as it is.", oneLine(args[0]), plural(response.Existing, "note"))
					return
				}
				p.linef("Copied %s into the notebook of %s.", plural(response.Seeded, "note"), oneLine(args[0]))
				p.notes(response.Notes)
			})
		}),
	}
}

func (a *app) promoteCommand() *cobra.Command {
	promote := a.noteCommand("promote", "Lift a note from a worker's notebook to the project", "Promoted", afterword.StateActive, (*afterword.Client).Promote)
	a.workerFlag(promote)
	return promote
}
