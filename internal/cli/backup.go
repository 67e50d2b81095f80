package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
)

type backupResponse struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Copy the whole store to a file, safely while it is in use", Args: arguments("FILE"),
		Long: `Write a consistent copy of the SQLite store, with all its projects. An earlier backup at FILE is replaced
once the new one is whole. To restore, copy it over afterword.db in Afterword's home, and delete any
afterword.db-wal and afterword.db-shm there.`,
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
	store, err := connect.Engine(a.workspace, a.connectOptions())
	if err != nil {
		return err
	}
	if err := errors.Join(store.Backup(ctx, path), store.Close()); err != nil {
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
