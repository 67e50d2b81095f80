package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/afterword/afterword"
)

// Path returns the file of a SQLite store, and "" for PostgreSQL.
func (d *DB) Path() string {
	if file, ok := d.backend.(*sqliteFile); ok {
		return file.path
	}
	return ""
}

// Backup writes a consistent copy of a SQLite store, which can replace it. Writers carry on meanwhile.
func (d *DB) Backup(ctx context.Context, path string) error {
	file, ok := d.backend.(*sqliteFile)
	if !ok {
		return afterword.Errorf(afterword.Invalid, "this store is PostgreSQL: back it up with pg_dump, or use `afterword export --all-projects`")
	}
	return d.persist(ctx, func() error { return file.backup(ctx, path) })
}

// backup renames a finished copy into place, so that a crash leaves no half backup under the name.
func (s *sqliteFile) backup(ctx context.Context, path string) error {
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write a backup: %w", err)
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	err = s.outside(ctx, func(connection *sql.Conn) error {
		_, err := connection.ExecContext(ctx, `VACUUM INTO $1`, partial.Name())
		return err
	})
	if err != nil {
		return err
	}
	if err := errors.Join(useWAL(ctx, partial.Name()), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// useWAL restores the mode that VACUUM INTO drops. Without it, readers of a restored store would wait for writers.
func useWAL(ctx context.Context, path string) error {
	pool, err := sql.Open("sqlite", FileURI(path, ""))
	if err != nil {
		return err
	}
	_, err = pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	return errors.Join(err, pool.Close())
}
