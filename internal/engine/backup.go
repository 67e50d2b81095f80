package engine

import (
	"context"

	"github.com/afterword/afterword/internal/engine/db"
)

// Backup writes a copy of a SQLite store to an absolute path, and records it so that a purge can name it.
// It is no operation, because the path is on the machine that runs the engine.
func (e *Engine) Backup(ctx context.Context, path string) error {
	if err := e.store.Backup(ctx, path); err != nil {
		return err
	}
	if err := db.RecordBackup(e.store.Path(), path); err != nil {
		e.environment.Warn("the backup is whole, but `purge` will not know of it: " + err.Error())
	}
	return nil
}
