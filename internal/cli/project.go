package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/workspace"
)

func (a *app) projectCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "project", Short: "Show which project this folder belongs to", Args: noArguments,
		Example: "  afterword project\n  afterword project list\n  afterword project link github.com/acme/old-name",
		RunE:    a.connected(func(ctx context.Context, _ []string) error { return a.printProject(a.client.Project(ctx)) }),
	}
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "List the projects in the store", Args: noArguments,
		RunE: a.connected(a.listProjects),
	}, &cobra.Command{
		Use: "link OTHER", Short: "Join another project's memory to this one's", Args: arguments("OTHER"), ValidArgsFunction: a.completeProjects,
		Long: "Make another project and this one the same, as for a fork or a renamed repository. It cannot be undone.",
		RunE: a.connected(func(ctx context.Context, args []string) error {
			other := args[0]
			if remote := normalizedRemote(other); remote != "" {
				other = remote
			}
			return a.printProject(a.client.LinkProject(ctx, afterword.LinkProjectRequest{Other: other}))
		}),
	})
	return command
}

// normalizedRemote returns the name of the project that a pasted clone URL means, or "".
func normalizedRemote(typed string) string {
	if !strings.Contains(typed, "://") && !strings.Contains(typed, "@") {
		return ""
	}
	return workspace.NormalizeRemote(typed)
}

func (a *app) printProject(response afterword.ProjectResponse, err error) error {
	if err != nil {
		return err
	}
	for _, warning := range response.Warnings {
		a.warn(warning)
	}
	project := response.Project
	return a.print(response, func(p *printer) {
		p.fields("Project", project.Name, "Id", cmp.Or(project.ID, "none until something is written"), "Known by", strings.Join(project.Keys, ", "),
			"Orgs", strings.Join(project.Orgs, ", "), "Active notes", grouped(int64(project.Notes)))
	})
}

func (a *app) listProjects(ctx context.Context, _ []string) error {
	response, err := a.client.ListProjects(ctx)
	if err != nil {
		return err
	}
	return a.print(response, func(p *printer) {
		if len(response.Projects) == 0 {
			p.linef("The store has no projects yet.")
			return
		}
		var rows [][]string
		for _, project := range response.Projects {
			rows = append(rows, []string{project.ID, grouped(int64(project.Notes)), project.Name})
		}
		p.table([]column{{title: "ID", paint: p.cyan}, {title: "NOTES", right: true}, {title: "NAME"}}, rows)
	})
}
