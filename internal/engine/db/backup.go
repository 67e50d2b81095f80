package db

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	sqlitelib "modernc.org/sqlite/lib"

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
// It overwrites nothing but an earlier backup, and that only with a finished copy of a store that is not empty.
func (d *DB) Backup(ctx context.Context, path string) error {
	file, ok := d.backend.(*sqliteFile)
	if !ok {
		return afterword.Errorf(afterword.Invalid, "this store is PostgreSQL: back it up with pg_dump, or use `afterword export --all-projects`")
	}
	var used bool
	err := d.Read(ctx, func(tx *Tx) (err error) {
		_, used, err = One(tx, Column[int], `SELECT 1 FROM projects LIMIT 1`)
		return err
	})
	if err != nil {
		return err
	}
	if err := file.mayOverwrite(path, used); err != nil {
		return err
	}
	return d.persist(ctx, func() error { return file.backup(ctx, path, d.format) })
}

func (s *sqliteFile) mayOverwrite(path string, used bool) error {
	refuse := func(why string) error {
		return afterword.Errorf(afterword.Invalid, "%s %s: name another file", path, why)
	}
	if s.owns(path) {
		return refuse("is part of the store itself")
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return refuse("has a log beside it, so it is a database that is in use")
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return refuse("is a folder or a device")
	case info.Size() == 0:
		return nil
	case !looksLikeStore(path):
		return refuse("exists and is not a backup")
	case !used:
		return refuse("exists, and the store that would replace it is empty")
	}
	return nil
}

// owns reports whether a path, however it is spelled, leads to the store or to a file that goes with it.
func (s *sqliteFile) owns(path string) bool {
	same := func(a, b string) bool {
		first, errFirst := os.Stat(a)
		second, errSecond := os.Stat(b)
		return errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal", backupListSuffix} {
		if store, ok := strings.CutSuffix(path, suffix); ok && same(store, s.path) {
			return true
		}
	}
	return same(path, s.path)
}

// looksLikeStore reports whether a file starts as a SQLite database with a format's version does.
func looksLikeStore(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var header [64]byte // it ends with the user_version
	_, err = io.ReadFull(file, header[:])
	return err == nil && bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")) && [4]byte(header[60:]) != [4]byte{}
}

// backup renames a finished copy into place, so that a crash leaves no half backup under the name.
// If another process has migrated the store from the format meanwhile, it keeps what that one saved.
func (s *sqliteFile) backup(ctx context.Context, path string, format int) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+partialInfix+"*")
	if err != nil {
		return fmt.Errorf("cannot write a backup in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	err = s.outside(ctx, func(connection *sql.Conn) error {
		_, err := connection.ExecContext(ctx, `VACUUM INTO $1`, partial.Name())
		return err
	})
	if sqliteCode(err) == sqlitelib.SQLITE_FULL {
		return afterword.Errorf(afterword.Internal, "the disk that holds %s is full, so no backup was made", filepath.Dir(path))
	} else if err != nil {
		return err
	}
	if copied, err := finishCopy(ctx, partial.Name()); err != nil || copied != format {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // not every system can
		return folder.Close()
	}
	return nil
}

// finishCopy restores the mode that VACUUM INTO drops, without which readers of a restored store would wait for
// writers. It returns the copy's format.
func finishCopy(ctx context.Context, path string) (format int, err error) {
	pool, err := sql.Open("sqlite", fileURI(path, ""))
	if err != nil {
		return 0, err
	}
	if _, err = pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err == nil {
		err = pool.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&format)
	}
	return format, errors.Join(err, pool.Close())
}
