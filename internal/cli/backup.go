package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

type backupResponse struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Copy the whole store to a file, safely while it is in use", Args: arguments("FILE"),
		Long: `Write a consistent copy of the store, with all its projects. An earlier backup at FILE is replaced
once the new one is whole. To restore, copy it over afterword.db in Afterword's home, and delete any
afterword.db-wal and afterword.db-shm there. From PostgreSQL or a server the copy is a SQLite file too,
with every project that you may read and no tokens.`,
		Example: "  afterword backup ~/backups/afterword.db",
		RunE:    func(command *cobra.Command, args []string) error { return a.backup(command.Context(), args[0]) },
	}
}

func (a *app) backup(ctx context.Context, name string) error {
	if name == "-" || name == "" {
		return afterword.Errorf(afterword.Invalid, "a backup needs a file's name; `afterword export --all-projects` writes to standard output")
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if err := a.openWorkspace(); err != nil {
		return err
	}
	write := a.backupFile
	if connect.IsServer(a.workspace) || db.IsPostgres(a.workspace.Config.Store) {
		write = a.backupShared
	}
	if err := write(ctx, path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return a.print(backupResponse{path, info.Size()}, func(p *printer) {
		p.linef("Backed up the store to %s (%s bytes).", oneLine(path), grouped(info.Size()))
	})
}

func (a *app) backupFile(ctx context.Context, path string) error {
	store, err := connect.Engine(a.workspace, a.connectOptions())
	if err != nil {
		return err
	}
	return errors.Join(store.Backup(ctx, path), store.Close())
}

// backupShared imports an export into a scratch store, and backs that up.
func (a *app) backupShared(ctx context.Context, path string) error {
	if err := a.connect(); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), filepath.Base(path)+".scratch-*")
	if err != nil {
		return fmt.Errorf("cannot write a backup in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(folder)
	scratch, err := engine.Open(engine.Options{Store: filepath.Join(folder, connect.StoreFile)})
	if err != nil {
		return err
	}
	owner := afterword.NewClient(scratch.Transport(op.Owner()), afterword.Caller{})
	if err = a.copyInto(ctx, owner, filepath.Join(folder, "export.jsonl")); err == nil {
		err = scratch.Backup(ctx, path)
	}
	return errors.Join(err, scratch.Close())
}

// copyInto goes through a file, not a pipe, so that the shared store is read at full speed.
func (a *app) copyInto(ctx context.Context, other *afterword.Client, through string) error {
	export, err := os.Create(through)
	if err != nil {
		return err
	}
	defer export.Close()
	if err := a.client.Export(ctx, export, afterword.ExportRequest{AllProjects: true}); err != nil {
		return err
	}
	if _, err := export.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = other.Import(ctx, export, afterword.ImportOptions{Progress: a.progress("Copying")})
	return err
}
