package cli

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/docsync"
	"github.com/afterword/afterword/internal/wire"
)

func (a *app) docsCommand() *cobra.Command {
	command := parent("docs", "Copy in, list and show the documents that agents can search", &cobra.Command{
		Use: "sync", Short: "Copy in the documents that the configuration names", Args: noArguments,
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			result, err := a.syncDocuments(ctx)
			if err != nil {
				return err
			}
			return a.print(result, func(p *printer) { p.synced(result, len(a.workspace.Config.Documents) > 0) })
		}),
	}, &cobra.Command{
		Use: "list", Short: "List the documents that are searched", Args: noArguments, RunE: a.connected(a.listDocuments),
	}, a.docsShowCommand())
	command.Example = "  afterword docs sync\n  afterword docs show docs/evidence/lzma.md --version 1"
	return command
}

// syncDocuments syncs, and warns of what it skipped.
func (a *app) syncDocuments(ctx context.Context) (docsync.Result, error) {
	result, err := docsync.Sync(ctx, a.client, a.workspace)
	for _, skip := range result.Skipped {
		a.warn("skipped " + oneLine(skip.Path) + ": " + skip.Reason)
	}
	a.warnMasked(result.Masked)
	return result, err
}

func (p *printer) synced(result docsync.Result, configured bool) {
	if !configured {
		p.linef(`No documents are configured. To name some, set documents = ["docs/**/*.md"] under [memory] in .afterword.toml.`)
		return
	}
	p.linef("Documents: %d new or edited, %d unchanged, %d gone, %d skipped.", result.Added, result.Unchanged, result.Removed, len(result.Skipped))
}

func (a *app) listDocuments(ctx context.Context, _ []string) error {
	response, err := wire.ListDocuments(ctx, a.client)
	if err != nil {
		return err
	}
	return a.print(response, func(p *printer) {
		if len(response.Documents) == 0 {
			p.linef("No documents. `afterword docs sync` copies in those that the configuration names.")
			return
		}
		var rows [][]string
		for _, d := range response.Documents {
			rows = append(rows, []string{fmt.Sprint(d.Version), grouped(int64(d.Bytes)), d.SyncedAt.Format(time.DateOnly), d.Path})
		}
		p.table([]column{{title: "VERSION", right: true}, {title: "BYTES", right: true}, {title: "DATE", paint: p.dim}, {title: "PATH", paint: p.cyan}}, rows)
	})
}

func (a *app) docsShowCommand() *cobra.Command {
	var request wire.ShowDocumentRequest
	command := &cobra.Command{
		Use: "show PATH", Short: "Print a document as it is stored; PATH is from here, or from the repository's root", Args: arguments("PATH"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			request.Path = a.documentPath(args[0])
			response, err := wire.ShowDocument(ctx, a.client, request)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) { fmt.Fprint(p.out, brief.Printable(response.Document.Text)) })
		}),
	}
	command.Flags().IntVar(&request.Version, "version", 0, "print version `N`, not the newest")
	return command
}

// documentPath returns the path from the root of a file that is named from here. Any other is taken to be from the root already.
func (a *app) documentPath(typed string) string {
	file := typed
	if !filepath.IsAbs(file) {
		file = filepath.Join(a.workspace.Dir, typed)
	}
	if _, err := os.Lstat(file); err == nil {
		if fromRoot, err := filepath.Rel(a.workspace.Root, file); err == nil {
			typed = fromRoot
		}
	}
	return path.Clean(filepath.ToSlash(typed))
}
