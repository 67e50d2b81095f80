package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/suggest"
)

func (a *app) exportCommand() *cobra.Command {
	var request afterword.ExportRequest
	var format string
	command := &cobra.Command{
		Use: "export", Short: "Write all that the project has stored to standard output", Args: noArguments,
		Example: "  afterword export > memory.jsonl\n  afterword export --all-projects > everything.jsonl\n  afterword export --format md > NOTES.md",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			if err := suggest.OneOf("format", format, "jsonl", "md"); err != nil {
				return err
			}
			if format == "md" {
				return a.exportMarkdown(ctx, request)
			}
			return a.client.Export(ctx, a.stdout, request)
		}),
	}
	command.Flags().StringVar(&format, "format", "jsonl", "`FORMAT` to write: jsonl, which import reads back whole, or md, the active notes as a memory file")
	command.Flags().BoolVar(&request.AllProjects, "all-projects", false, "export every project in the store")
	return command
}

func (a *app) exportMarkdown(ctx context.Context, request afterword.ExportRequest) error {
	if a.json {
		return afterword.Errorf(afterword.Invalid, "--format md writes Markdown, not JSON; leave out --json or --format")
	}
	if !request.AllProjects {
		return a.exportProjectMarkdown(ctx, a.client)
	}
	all, err := a.client.ListProjects(ctx)
	if err != nil {
		return err
	}
	for i, project := range all.Projects {
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		caller := a.client.Caller()
		caller.Project, caller.Checkout = project.ID, afterword.Checkout{}
		if err := a.exportProjectMarkdown(ctx, a.client.As(caller)); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) exportProjectMarkdown(ctx context.Context, client *afterword.Client) error {
	project, err := client.Project(ctx)
	if err != nil {
		return err
	}
	const pageSize = 5000
	var notes []afterword.Note
	for {
		page, err := client.List(ctx, afterword.ListRequest{Limit: pageSize, Offset: len(notes)})
		if err != nil {
			return err
		}
		if notes = append(notes, page.Notes...); len(page.Notes) == 0 || len(notes) >= page.Total {
			break
		}
	}
	// A file that is committed must not carry what belongs to other projects or to one worker.
	notes = slices.DeleteFunc(notes, func(note afterword.Note) bool { return note.Scope != afterword.ScopeProject || note.Worker != "" })
	slices.Reverse(notes)
	return memfile.Export(a.stdout, project.Project.Name, notes)
}
