package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/afterword/afterword"
)

var (
	errReplaced  = errors.New("the file was replaced during a write")
	errLogInUse  = errors.New("another process is still reading the log")
	errWALSwitch = errors.New("cannot switch to write-ahead logging")
)

func (s *sqliteFile) begin(ctx context.Context, write bool) (*sql.Tx, func(error) error, error) {
	pool, err := s.acquire()
	if err != nil {
		return nil, nil, err
	}
	if write {
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			s.release()
			return nil, nil, ctx.Err()
		}
	}
	end := func(err error) error {
		defer s.release()
		if !write {
			return err
		}
		<-s.turn
		if err == nil && s.replaced() {
			return errReplaced // the commit went to a file that nobody will read again
		}
		return err
	}
	tx, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: !write})
	if err != nil {
		return nil, nil, end(err)
	}
	return tx, end, nil
}

// outside runs work on a connection that is in no transaction.
func (s *sqliteFile) outside(ctx context.Context, work func(*sql.Conn) error) error {
	pool, err := s.acquire()
	if err != nil {
		return err
	}
	defer s.release()
	connection, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	return work(connection)
}

// Peek runs work on a SQLite file that nobody is writing, of whatever format, and changes nothing in it or beside it.
func Peek(ctx context.Context, path string, work func(*Tx) error) error {
	pool, err := sql.Open("sqlite", fileURI(path, "mode=ro&immutable=1"))
	if err != nil {
		return err
	}
	defer pool.Close()
	begun, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(work(&Tx{ctx: ctx, tx: begun}), begun.Rollback())
}

func (s *sqliteFile) format(tx *Tx, _ int) (int, error) {
	format, _, err := One(tx, Column[int], `PRAGMA user_version`)
	return format, err
}

func (s *sqliteFile) setFormat(tx *Tx, version int) error {
	return tx.Exec(fmt.Sprintf(`PRAGMA user_version = %d`, version))
}

func (s *sqliteFile) prepareMigration(ctx context.Context, from int) error {
	if from > 0 {
		return s.backup(ctx, fmt.Sprintf("%s%s%d.bak", s.path, migrationBackupInfix, from), from)
	}
	return s.outside(ctx, func(connection *sql.Conn) error {
		var foreign bool
		err := connection.QueryRowContext(ctx, `SELECT user_version = 0 AND EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version`).Scan(&foreign)
		if err != nil {
			return err
		}
		if foreign {
			return afterword.Errorf(afterword.Internal, "%s is another program's database; it was left as it is: move it away, or set AFTERWORD_HOME", s.path)
		}
		if err := keepPrivate(filepath.Dir(s.path)); err != nil {
			return err
		}
		var mode string
		if err := connection.QueryRowContext(ctx, `PRAGMA journal_mode = WAL`).Scan(&mode); err != nil || mode == "wal" {
			return err
		}
		return errWALSwitch
	})
}

// keepPrivate closes a home that someone made by hand to other users. A folder with a wider purpose is left alone.
func keepPrivate(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, "afterword.db") && name != "config.toml" && name != "models" && name != "cache" {
			return nil
		}
	}
	if err == nil {
		_ = os.Chmod(folder, 0o700) // it may be someone else's; the store's own mode still holds
	}
	return err
}

func (s *sqliteFile) scrub(ctx context.Context) error {
	return s.outside(ctx, func(connection *sql.Conn) error {
		if _, err := connection.ExecContext(ctx, `VACUUM`); err != nil {
			return err
		}
		for ctx.Err() == nil {
			var busy, logged, moved int
			if err := connection.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved); err != nil || busy == 0 {
				return err
			}
			time.Sleep(20 * time.Millisecond)
		}
		return errLogInUse
	})
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff // the primary code
	}
	return 0
}

// noRoomForLog reports a disk so full that SQLite cannot make the log's index, which even a reader needs.
func noRoomForLog(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code() == sqlitelib.SQLITE_IOERR_SHMSIZE
}

func logIsEmpty(store string) bool {
	info, err := os.Stat(store + "-wal")
	return err != nil || info.Size() == 0
}

func (s *sqliteFile) transient(err error) bool {
	code := sqliteCode(err)
	return code == sqlitelib.SQLITE_BUSY || code == sqlitelib.SQLITE_LOCKED || code == sqlitelib.SQLITE_PROTOCOL || errors.Is(err, errReplaced)
}

func (s *sqliteFile) explain(err error) error {
	if s.transient(err) {
		return afterword.Errorf(afterword.Unavailable, "%s is locked by another process; try again when it is done", s.path)
	}
	code := sqliteCode(err)
	if noRoomForLog(err) {
		code = sqlitelib.SQLITE_FULL
	}
	switch code {
	case sqlitelib.SQLITE_NOTADB, sqlitelib.SQLITE_CORRUPT:
		return afterword.Errorf(afterword.Internal,
			"%s is damaged or is not a store (%v); it was left as it is: put a backup in its place, "+
				"or try to save its records with `afterword export --all-projects`, and then move it away to start afresh", s.path, err)
	case sqlitelib.SQLITE_READONLY:
		return afterword.Errorf(afterword.Internal, "%s is read-only, so nothing was stored; check its permissions and its folder's", s.path)
	case sqlitelib.SQLITE_FULL:
		return afterword.Errorf(afterword.Internal, "the disk that holds %s is full, so nothing was stored; free some space and try again", s.path)
	case sqlitelib.SQLITE_CANTOPEN, sqlitelib.SQLITE_IOERR:
		return afterword.Errorf(afterword.Internal, "cannot use %s (%v); check its permissions and the disk's free space", s.path, err)
	}
	return err
}
