package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

const maxImport = 4 << 30

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: "Store an export, or a file of notes", Args: arguments("FILE"),
		Long: `Store an export, whose ids are kept, or JSON Lines of {"text", "kind", "files", "tags", "ref"}.
A bad line refuses the whole file. Importing a file again changes nothing. "-" reads standard input.`,
		Example: "  afterword import memory.jsonl\n  echo '{\"text\": \"Invoices round half to even\"}' | afterword import -",
		RunE:    a.connected(func(ctx context.Context, args []string) error { return a.importFile(ctx, args[0]) }),
	}
}

func (a *app) importFile(ctx context.Context, name string) error {
	text, err := a.file(name, maxImport)
	if err != nil {
		return err
	}
	response, err := a.client.Import(ctx, strings.NewReader(text), afterword.ImportOptions{Progress: a.progress("Importing")})
	if err != nil {
		return err
	}
	return a.printImported(response)
}

func (a *app) printImported(response afterword.ImportResponse) error {
	a.warnMasked(response.Masked)
	return a.print(response, func(p *printer) {
		p.linef("Added %s; %s unchanged.", plural(response.Added, "record"), grouped(int64(response.Unchanged)))
	})
}
