package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/filesync"
	"github.com/afterword/afterword/internal/wire"
)

func (a *app) syncer() filesync.Syncer {
	return filesync.Syncer{Client: a.client, Workspace: a.workspace, Warn: a.warn}
}

// absolute resolves a path as it was typed.
func (a *app) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.workspace.Dir, path)
}

func (a *app) syncCommand() *cobra.Command {
	var force, dryRun bool
	command := &cobra.Command{
		Use: "sync [FILE…]", Short: "Mirror memory files into notes",
		Long: "Mirror memory files into notes: an added entry is a note, an edited one supersedes, and a removed one is retired.\n" +
			"Without FILE, it syncs the files under [memory] files in .afterword.toml. It never changes a file.",
		Example: "  afterword sync --dry-run progress.txt\n  afterword sync LEARNINGS.md CLAUDE.md",
		RunE: a.connected(func(ctx context.Context, names []string) error {
			copies, unread := a.memoryFiles(names)
			switch {
			case len(copies) == 0 && unread != nil:
				return unread
			case dryRun:
				return errors.Join(a.previewSync(copies), unread)
			}
			return errors.Join(a.sync(ctx, copies, force), unread)
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the entries that are read, and store nothing")
	command.Flags().BoolVar(&force, "force", false, "make the store match this copy, whatever other clones and branches changed")
	return command
}

// memoryFiles reads the named files, or else the configured ones. One that cannot be read does not stop the others.
func (a *app) memoryFiles(names []string) (copies []filesync.Copy, unread error) {
	if len(names) == 0 {
		return a.syncer().Configured(), nil
	}
	for _, name := range names {
		file, err := a.syncer().Read(a.absolute(name))
		switch {
		case name == "-":
			err = afterword.Errorf(afterword.Invalid, "sync follows a file by its path, so it cannot read standard input; save the text and name the file")
		case errors.Is(err, fs.ErrNotExist):
			err = afterword.Errorf(afterword.NotFound, "%s does not exist, so any notes from it are kept; check the path, or sync an empty file there to retire them", name)
		case err == nil:
			copies = append(copies, file)
		}
		unread = errors.Join(unread, err)
	}
	return copies, unread
}

type syncedFile struct {
	Path string `json:"path"`
	wire.SyncCounts
}

func (a *app) sync(ctx context.Context, copies []filesync.Copy, force bool) error {
	syncer := a.syncer()
	syncer.Force = force
	var response struct {
		wire.SyncCounts
		Files []syncedFile `json:"files"`
	}
	response.Files = []syncedFile{}
	progress := a.progress("Syncing files")
	for i, file := range copies {
		slow := time.AfterFunc(2*time.Second, func() { fmt.Fprintf(a.stderr, "Syncing %s…\n", oneLine(file.Path)) })
		counts, err := syncer.Sync(ctx, file)
		slow.Stop()
		if err != nil {
			return err
		}
		response.SyncCounts, response.Files = response.Plus(counts), append(response.Files, syncedFile{file.Path, counts})
		progress(i+1, len(copies))
	}
	return a.print(response, func(p *printer) {
		if len(a.workspace.Config.Files)+len(copies) == 0 {
			p.linef("No memory file is configured: name one, or list them under [memory] files in .afterword.toml.")
		}
		for _, file := range response.Files {
			p.linef("%s: %d added, %d unchanged, %d superseded, %d retired", p.bold(oneLine(file.Path)), file.Added, file.Unchanged, file.Superseded, file.Retired)
			if file.Behind > 0 {
				p.linef("  Another clone or branch has changed %s since; --force makes the store match this copy.", plural(file.Behind, "note"))
			}
			if file.Faded > 0 {
				p.linef("  %s arrived too old for briefs. To keep a lesson, move it out of its dated entry.", plural(file.Faded, "note"))
			}
		}
	})
}

func (a *app) previewSync(copies []filesync.Copy) error {
	type located struct {
		Path string `json:"path"`
		wire.FileEntry
	}
	all := []located{}
	for _, file := range copies {
		for _, entry := range a.syncer().Entries(file) {
			all = append(all, located{file.Path, entry})
		}
	}
	return a.print(map[string]any{"entries": all}, func(p *printer) {
		rows := make([][]string, len(all))
		for i, entry := range all {
			rows[i] = []string{fmt.Sprintf("%s:%d", entry.Path, entry.Line), string(entry.Kind), entryLabel(entry.FileEntry), entry.Text}
		}
		p.table([]column{{paint: p.dim}, {}, {paint: p.dim}, {}}, rows)
		p.linef("Found %s. Nothing was stored.", plural(len(all), "lesson"))
	})
}

// entryLabel says how an entry will be kept.
func entryLabel(entry wire.FileEntry) string {
	switch {
	case entry.Quiet:
		return "recall only"
	case !entry.Date.IsZero():
		return entry.Date.Format(time.DateOnly)
	case entry.Guidance:
		return "guidance"
	}
	return "undated"
}
