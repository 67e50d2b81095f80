package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/track"
)

func (a *app) runCommand() *cobra.Command {
	return parent("run", "Record what an agent did, and look it up", a.runStartCommand(), a.runFinishCommand(), a.runListCommand(), a.runShowCommand())
}

func (a *app) tracker() track.Tracker {
	return track.Tracker{Client: a.client, Workspace: a.workspace, Warn: a.warn}
}

func (a *app) runStartCommand() *cobra.Command {
	var request afterword.StartRunRequest
	var quiet bool
	command := &cobra.Command{
		Use: "start TASK", Short: "Open a run, from the working tree as it is now", Args: arguments("TASK"),
		Example: `  export AFTERWORD_RUN=$(afterword run start "fix the cart tests" --task-type bugfix --quiet)`,
		RunE: a.connected(func(ctx context.Context, args []string) (err error) {
			if request.Task, err = a.text(args[0]); err != nil {
				return err
			}
			run, err := a.tracker().Start(ctx, request)
			if err != nil {
				return err
			}
			return a.print(afterword.RunResponse{Run: run}, func(p *printer) {
				if quiet {
					p.linef("%s", run.ID)
				} else {
					p.linef("Started %s: %s", p.cyan(run.ID), shorten(run.Task, 100))
				}
			})
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.TaskID, "task-id", "", "the task's `ID` in your tracker")
	flags.StringVar(&request.TaskType, "task-type", "", "the task's `TYPE`, such as bugfix; notes that did well in that type rank higher")
	flags.StringVar(&request.Agent, "agent", "", "the agent's `NAME`")
	flags.StringVar(&request.Model, "model", "", "the model's `NAME`, which also picks the prices for an estimate")
	flags.BoolVarP(&quiet, "quiet", "q", false, "print only the run's id")
	return command
}

func (a *app) runListCommand() *cobra.Command {
	var request afterword.ListRunsRequest
	command := &cobra.Command{
		Use: "list", Short: "List runs, newest first", Args: noArguments, Example: "  afterword run list --status failed --days 7",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			a.tracker().Reap(ctx)
			response, err := a.client.ListRuns(ctx, request)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				p.runs(response.Runs, request.AllProjects)
				if response.Next != "" {
					p.linef("%s", p.dim("There are older runs; --limit shows more."))
				}
			})
		}),
	}
	flags := command.Flags()
	flags.StringVar((*string)(&request.Status), "status", "", "only runs with this `STATUS`")
	complete(command, "status", among("running", "completed", "failed", "ended", "abandoned"))
	flags.StringVar(&request.TaskType, "task-type", "", "only runs of this `TYPE`")
	flags.StringVar(&request.PRURL, "pr", "", "only the runs of the pull request at this `URL`")
	flags.IntVar(&request.Days, "days", 0, "only the last `N` days")
	flags.IntVar(&request.Limit, "limit", 50, "list at most `N` runs")
	flags.BoolVar(&request.AllProjects, "all-projects", false, "list the runs of every project")
	return command
}

func (a *app) runShowCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Show a run with its changes, cost and notes", Args: arguments("ID"),
		Example: "  afterword run show r_k3f5a2b7c4d", ValidArgsFunction: a.completeRuns(""),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			a.tracker().Reap(ctx)
			response, err := a.client.ShowRun(ctx, afterword.ShowRunRequest{ID: args[0]})
			if err != nil {
				return err
			}
			caller := a.client.Caller()
			caller.Project = response.Run.Project
			return a.print(response, func(p *printer) {
				p.run(response.Run)
				p.runNotes(response.Run, func(id string) string {
					shown, _ := a.client.As(caller).Show(ctx, afterword.NoteRequest{ID: id}) // one that cannot be seen from here goes by its id
					return shown.Note.Text
				})
			})
		}),
	}
}
