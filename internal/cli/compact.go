package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/learn/memfile"
)

func (a *app) compactCommand() *cobra.Command {
	var write bool
	command := &cobra.Command{
		Use: "compact FILE", Short: "Move a memory file's duplicates, filler and retired entries to an archive", Args: arguments("FILE"),
		Example: "  afterword compact loop.memory.md\n  afterword compact loop.memory.md --write",
		RunE:    a.connected(func(ctx context.Context, args []string) error { return a.compact(ctx, args[0], write) }),
	}
	command.Flags().BoolVar(&write, "write", false, "change the file; without it, only list what would go")
	return command
}

func (a *app) compact(ctx context.Context, name string, write bool) error {
	now, err := connect.Clock(a.getenv)
	if err != nil {
		return err
	}
	removals, err := a.syncer().Compact(ctx, a.absolute(name), memfile.Compaction{Write: write, Now: now()})
	if err != nil {
		return err
	}
	response := struct {
		Removed []memfile.Removal `json:"removed"`
		Written bool              `json:"written"`
		Archive string            `json:"archive"`
	}{append([]memfile.Removal{}, removals...), write && len(removals) > 0, memfile.ArchivePath(name)}
	return a.print(response, func(p *printer) {
		var rows [][]string
		lines := 0
		for _, r := range removals {
			rows, lines = append(rows, []string{"line " + strconv.Itoa(r.First), r.Reason, shorten(r.Text, 100)}), lines+r.Last-r.First+1
		}
		p.table([]column{{paint: p.dim}, {}, {}}, rows)
		switch {
		case len(removals) == 0:
			p.linef("%s has no duplicates, filler or retired entries.", oneLine(name))
		case write:
			p.linef("Moved %s to %s.", plural(lines, "line"), oneLine(response.Archive))
		default:
			p.linef("Nothing was changed. --write moves %s to %s.", plural(lines, "line"), oneLine(response.Archive))
		}
	})
}
