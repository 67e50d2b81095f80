package db_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
)

func open(t *testing.T, location string) *db.DB {
	t.Helper()
	store, err := db.Open(location)
	check(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want %q", err, words)
	}
}

func sqlitePath(t *testing.T) string { return filepath.Join(t.TempDir(), "afterword.db") }

func insert(tx *db.Tx, id string) error {
	return tx.Exec(`INSERT INTO projects (id, name, created_at) VALUES ($1, $1, 1)`, id)
}

func add(t *testing.T, store *db.DB, id string) error {
	return store.Write(t.Context(), func(tx *db.Tx) error { return insert(tx, id) })
}

func rows(t *testing.T, store *db.DB, query string) (values []string) {
	t.Helper()
	check(t, store.Read(t.Context(), func(tx *db.Tx) (err error) {
		if problems, err := tx.Integrity(); err != nil || len(problems) > 0 {
			return fmt.Errorf("damage: %v %w", problems, err)
		}
		values, err = db.All(tx, db.Column[string], query)
		return err
	}))
	return values
}

func holds(t *testing.T, store *db.DB, want ...string) {
	t.Helper()
	if got := rows(t, store, `SELECT id FROM projects ORDER BY id`); !slices.Equal(got, want) {
		t.Errorf("the store holds %.20q, want %q", got, want)
	}
}

func TestNumbersHaveNoGapsFromAStoresFirstMoment(t *testing.T) {
	t.Parallel()
	location, want := dbtest.Location(t), []string{}
	var writers errgroup.Group
	for n := range 8 {
		store := open(t, location)
		want = append(want, fmt.Sprint(n+1))
		writers.Go(func() error {
			return store.Write(t.Context(), func(tx *db.Tx) error {
				number, err := tx.Next("test", "number")
				return errors.Join(err, insert(tx, fmt.Sprint(number)))
			})
		})
	}
	check(t, writers.Wait())
	holds(t, open(t, location), want...)
}

func TestAReaderDoesNotWaitForAWriter(t *testing.T) {
	t.Parallel()
	location := dbtest.Location(t)
	writer, reader := open(t, location), open(t, location)
	check(t, add(t, writer, "committed"))
	check(t, writer.Write(t.Context(), func(tx *db.Tx) error {
		defer holds(t, reader, "committed")
		return insert(tx, "pending")
	}))
}

func TestAFailedStatementEndsItsTransaction(t *testing.T) {
	t.Parallel()
	store := open(t, sqlitePath(t))
	err := store.Write(t.Context(), func(tx *db.Tx) error {
		// This is how SQLite meets a full disk: it rolls back by itself.
		_ = insert(tx, "before")
		_ = tx.Exec(`INSERT OR ROLLBACK INTO projects VALUES ('before', '', 1)`)
		_ = insert(tx, "after")
		return nil
	})
	refused(t, err, "UNIQUE")
	holds(t, store)
}

func TestWhatIsNoStoreIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	garbage, foreign := sqlitePath(t), sqlitePath(t)
	check(t, os.WriteFile(garbage, bytes.Repeat([]byte("not a database"), 1000), 0o600))
	other, err := sql.Open("sqlite", foreign)
	check(t, err)
	_, err = other.Exec(`CREATE TABLE recipes (name TEXT)`)
	check(t, errors.Join(err, other.Close()))
	for _, path := range []string{garbage, foreign} {
		before, _ := os.ReadFile(path)
		refused(t, add(t, open(t, path), "x"), path)
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestAStoreReplacedDuringAWriteGetsThatWrite(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let an open file be replaced")
	}
	path, backup := sqlitePath(t), sqlitePath(t)
	store := open(t, path)
	check(t, add(t, store, "early"))
	check(t, store.Backup(t.Context(), backup))
	check(t, add(t, store, "given up"))
	replace := sync.OnceValue(func() error { return os.Rename(backup, path) })
	check(t, store.Write(t.Context(), func(tx *db.Tx) error { return errors.Join(insert(tx, "late"), replace()) }))
	holds(t, open(t, path), "early", "late")
}

func TestABackupIsConsistentUnderWriters(t *testing.T) {
	t.Parallel()
	path, backup := sqlitePath(t), sqlitePath(t)
	store, writer := open(t, path), open(t, path)
	check(t, add(t, store, "first"))
	ctx, stop := context.WithCancel(t.Context())
	var writing errgroup.Group
	writing.Go(func() (err error) {
		for n := 0; err == nil && ctx.Err() == nil; n++ {
			err = writer.Write(t.Context(), func(tx *db.Tx) error {
				return errors.Join(insert(tx, fmt.Sprint(n, "a")), insert(tx, fmt.Sprint(n, "b")))
			})
		}
		return err
	})
	defer func() { stop(); check(t, writing.Wait()) }()
	for round, copied := 0, 0; round < 4 || copied == 1; round++ {
		check(t, store.Backup(t.Context(), backup))
		if copied = len(rows(t, open(t, backup), `SELECT id FROM projects`)); copied%2 != 1 {
			t.Fatalf("the backup has half a transaction: %d rows", copied)
		}
	}
}

func TestABackupHasWhatIsOnlyInTheLogAndNothingUncommitted(t *testing.T) {
	t.Parallel()
	path, backup := sqlitePath(t), sqlitePath(t)
	store, writer := open(t, path), open(t, path)
	check(t, add(t, store, "first"))
	check(t, store.Read(t.Context(), func(*db.Tx) error { // an open reader keeps later commits in the log
		check(t, add(t, writer, "logged"))
		return writer.Write(t.Context(), func(tx *db.Tx) error { return errors.Join(insert(tx, "pending"), store.Backup(t.Context(), backup)) })
	}))
	holds(t, open(t, backup), "first", "logged")
}

// No kill can show this, since the system's cache outlives a process.
func TestEachCommitIsFlushedToTheDisk(t *testing.T) {
	t.Parallel()
	const full = "2"
	if got := rows(t, open(t, sqlitePath(t)), `PRAGMA synchronous`); !slices.Equal(got, []string{full}) {
		t.Errorf("synchronous is %v", got)
	}
}

func TestABackupOverwritesOnlyAnEarlierBackup(t *testing.T) {
	t.Parallel()
	path, backup := sqlitePath(t), sqlitePath(t)
	folder, store := filepath.Dir(path), open(t, path)
	check(t, add(t, store, "x"))
	check(t, errors.Join(os.WriteFile(filepath.Join(folder, "notes.md"), []byte("mine"), 0o600), os.Link(path, filepath.Join(folder, "alias"))))
	for name, words := range map[string]string{
		"afterword.db": "store itself", "afterword.db-wal": "store itself", "alias": "store itself", "notes.md": "not a backup", ".": "folder", "no/where": "cannot write",
	} {
		refused(t, store.Backup(t.Context(), filepath.Join(folder, name)), words)
	}
	check(t, store.Backup(t.Context(), backup))
	refused(t, open(t, sqlitePath(t)).Backup(t.Context(), backup), "is empty")
	holds(t, open(t, backup), "x")
}
