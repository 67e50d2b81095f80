package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/learn/pilot"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/workspace"
)

const maxImport = 4 << 30

func (a *app) importCommand() *cobra.Command {
	var from string
	command := &cobra.Command{
		Use: "import FILE", Short: "Store an export, a file of notes, or Pilot's data", Args: arguments("FILE"),
		Long: `Store an export, whose ids are kept, or JSON Lines of {"text", "kind", "files", "tags", "ref"}.
A bad line refuses the whole file. Importing a file again changes nothing. "-" reads standard input.
With --from pilot, FILE is Pilot's data folder, whose runs, patterns, memories and graph are stored.`,
		Example: "  afterword import memory.jsonl\n  echo '{\"text\": \"Invoices round half to even\"}' | afterword import -\n" +
			"  afterword import --from pilot ~/.pilot/data",
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if from == "" {
				return a.importFile(ctx, args[0])
			}
			if err := suggest.OneOf("source", from, "pilot"); err != nil {
				return err
			}
			return a.importPilot(ctx, args[0])
		}),
	}
	command.Flags().StringVar(&from, "from", "", "read the data of another `TOOL`: pilot")
	complete(command, "from", among("pilot"))
	return command
}

func (a *app) importFile(ctx context.Context, name string) error {
	text := textfile.Stream("standard input", a.stdin, maxImport)
	if name != "-" {
		file, err := textfile.Open(name, maxImport)
		if err != nil {
			return err
		}
		defer file.Close()
		text = textfile.Stream(name, file, maxImport)
	}
	response, err := a.client.Import(ctx, text, afterword.ImportOptions{Progress: a.progress("Importing")})
	if err != nil {
		return err
	}
	if response.Missing > 0 {
		a.warn("the export lacks " + plural(response.Missing, "record") + " that its first line announces; unless you removed lines, it was cut short: export it again")
	}
	a.embedBacklog(ctx)
	return a.printImported(response)
}

func (a *app) importPilot(ctx context.Context, dir string) error {
	data, err := pilot.Read(ctx, dir)
	if err != nil {
		return err
	}
	result, err := pilot.Import(ctx, a.client, data, a.callerIn)
	if err != nil {
		return err
	}
	a.embedBacklog(ctx)
	a.warnMasked(result.Masked)
	return a.print(result, func(p *printer) {
		var rows [][]string
		for _, project := range result.Projects {
			rows = append(rows, []string{project.Name, grouped(int64(project.Runs)), grouped(int64(project.Notes))})
		}
		p.table([]column{{title: "PROJECT"}, {title: "RUNS", right: true}, {title: "NOTES", right: true}}, rows)
		p.imported(result.ImportResponse)
		p.linef("%s", p.dim("If a project has moved, run `afterword project link PROJECT` in its new checkout."))
	})
}

// callerIn returns the user as a caller from another folder, if that is one on this machine.
func (a *app) callerIn(dir string) (afterword.Caller, bool) {
	there, err := workspace.Open(dir, a.getenv)
	if err != nil {
		return afterword.Caller{}, false
	}
	options := a.connectOptions()
	options.Project = ""
	return connect.Caller(there, options), true
}

func (a *app) printImported(response afterword.ImportResponse) error {
	a.warnMasked(response.Masked)
	return a.print(response, func(p *printer) { p.imported(response) })
}

func (p *printer) imported(response afterword.ImportResponse) {
	p.linef("Added %s; %s unchanged.", plural(response.Added, "record"), grouped(int64(response.Unchanged)))
}
