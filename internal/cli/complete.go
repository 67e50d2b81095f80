package cli

import (
	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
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

// completeNotes offers the newest notes in a state as the first argument, and the other choices after it.
func (a *app) completeNotes(state afterword.State, after ...string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return after, cobra.ShellCompDirectiveNoFileComp
		}
		if a.enterDirectory() != nil || a.connect() != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		listed, _ := a.client.List(command.Context(), afterword.ListRequest{State: state, Limit: 200}) // a shell can show no error
		var choices []string
		for _, note := range listed.Notes {
			choices = append(choices, cobra.CompletionWithDesc(note.ID, shorten(note.Text, 60)))
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeProjects(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	if a.connect() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	listed, _ := a.client.ListProjects(command.Context()) // a shell can show no error
	var choices []string
	for _, project := range listed.Projects {
		choices = append(choices, oneLine(project.Name))
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
