package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

func (a *app) transferCommands() []*cobra.Command {
	return []*cobra.Command{a.exportCommand(), a.importCommand()}
}

func (a *app) exportCommand() *cobra.Command {
	var request afterword.ExportRequest
	var format string
	command := &cobra.Command{
		Use: "export", Short: "Write all that the project has stored to standard output", Args: noArguments,
		Example: "  afterword export > memory.jsonl\n  afterword export --all-projects > everything.jsonl",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			if err := suggest.OneOf("format", format, "jsonl"); err != nil {
				return err
			}
			return a.client.Export(ctx, a.stdout, request)
		}),
	}
	command.Flags().StringVar(&format, "format", "jsonl", "`FORMAT` to write: jsonl, which import reads back whole")
	command.Flags().BoolVar(&request.AllProjects, "all-projects", false, "export every project in the store")
	return command
}
