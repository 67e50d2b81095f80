package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func complete(command *cobra.Command, flag string, choices cobra.CompletionFunc) {
	_ = command.RegisterFlagCompletionFunc(flag, choices) // it fails only for a flag that does not exist
}

func among(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func kindFlag(command *cobra.Command, kind *afterword.Kind, usage string) {
	command.Flags().StringVar((*string)(kind), "kind", "", usage)
	complete(command, "kind", among("decision", "finding", "preference", "constraint", "context", "pattern", "pitfall", "learning", "lesson"))
}

// completeFromStore offers what list finds. A shell can show no error, so list drops its own.
func (a *app) completeFromStore(command *cobra.Command, list func(context.Context) []string) ([]string, cobra.ShellCompDirective) {
	if a.enterDirectory() != nil || a.connect() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return list(command.Context()), cobra.ShellCompDirectiveNoFileComp
}

// completeNotes offers the newest notes in a state as the first argument, and the other choices after it.
func (a *app) completeNotes(state afterword.State, after ...string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return after, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeFromStore(command, func(ctx context.Context) []string {
			listed, _ := a.client.List(ctx, afterword.ListRequest{State: state, Limit: 200})
			return brief.Each(listed.Notes, func(note afterword.Note) string { return cobra.CompletionWithDesc(note.ID, shorten(note.Text, 60)) })
		})
	}
}

func (a *app) completeRuns(status afterword.RunStatus) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeFromStore(command, func(ctx context.Context) []string {
			listed, _ := a.client.ListRuns(ctx, afterword.ListRunsRequest{Status: status})
			return brief.Each(listed.Runs, func(run afterword.Run) string { return cobra.CompletionWithDesc(run.ID, shorten(run.Task, 60)) })
		})
	}
}

func (a *app) completeCampaigns(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFromStore(command, func(ctx context.Context) []string {
		listed, _ := a.client.ListCampaigns(ctx)
		return brief.Each(listed.Campaigns, func(campaign afterword.Campaign) string { return oneLine(campaign.Name) })
	})
}

func (a *app) completeProjects(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFromStore(command, func(ctx context.Context) []string {
		listed, _ := a.client.ListProjects(ctx)
		return brief.Each(listed.Projects, func(project afterword.Project) string { return oneLine(project.Name) })
	})
}
