package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/afterword/afterword"
)

// linger is how long connections outlive their last transaction. Once they close, the file is whole and no process
// holds it, so that it can be copied or replaced under a long-running server.
const linger = 100 * time.Millisecond

// The busy timeout is short because SQLite cannot be cancelled while it waits; DB.persist does the long waiting.
const sqliteOptions = "_pragma=busy_timeout(200)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_pragma=cache_size(-16000)&_txlock=immediate"

var (
	errReplaced  = errors.New("the file was replaced during a write")
	errLogInUse  = errors.New("another process is still reading the log")
	errWALSwitch = errors.New("cannot switch to write-ahead logging")
)

type sqliteFile struct {
	path string
	// turn queues this process's writers, which would otherwise poll for the file's lock.
	turn chan struct{}

	mutex  sync.Mutex
	pool   *sql.DB
	opened fs.FileInfo // the file that pool is connected to
	users  int
	idle   *time.Timer
}

func openSQLite(path string) (*sqliteFile, error) {
	path, err := filepath.Abs(path)
	return &sqliteFile{path: path, turn: make(chan struct{}, 1)}, err
}

// FileURI spells a path so that no character in it is taken for URI syntax.
func FileURI(path, options string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return uri.String()
}

// acquire returns connections to the file that is now at the path. Call release when done with them.
func (s *sqliteFile) acquire() (*sql.DB, fs.FileInfo, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	info, err := statOrCreate(s.path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the store: %w", err)
	}
	if s.pool != nil && !os.SameFile(info, s.opened) {
		if s.users > 0 {
			return nil, nil, errReplaced
		}
		_ = s.disconnect() // the old file is gone, whatever closing it says
	}
	if s.pool == nil {
		options := sqliteOptions
		if frozen(s.path) {
			options += "&mode=ro&immutable=1"
		}
		if s.pool, err = sql.Open("sqlite", FileURI(s.path, options)); err != nil {
			return nil, nil, err
		}
		s.pool.SetMaxOpenConns(8)
		s.pool.SetMaxIdleConns(8)
		s.opened = info
	}
	s.users++
	return s.pool, s.opened, nil
}

func (s *sqliteFile) release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.users--; s.users > 0 {
		return
	}
	if s.idle != nil {
		s.idle.Reset(linger)
		return
	}
	s.idle = time.AfterFunc(linger, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.users == 0 {
			_ = s.disconnect() // what was committed is in the log, which the next connection reads
		}
	})
}

func (s *sqliteFile) disconnect() error {
	pool := s.pool
	if s.pool = nil; pool == nil {
		return nil
	}
	return pool.Close()
}

func (s *sqliteFile) close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.idle != nil {
		s.idle.Stop()
	}
	return s.disconnect()
}

// creating keeps a file from being opened by SQLite while this process still holds the descriptor that made it:
// closing any descriptor of a file drops all of the process's locks on it.
var creating sync.Mutex

// statOrCreate makes a missing store an empty file that only its user can read. SQLite gives the log the same mode.
func statOrCreate(path string) (fs.FileInfo, error) {
	creating.Lock()
	defer creating.Unlock()
	if info, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.Stat(path)
}

// frozen reports whether the store is in a read-only folder with no log. SQLite cannot make the log's index there,
// and reads such a file only when told that it does not change.
func frozen(path string) bool {
	if writable(filepath.Dir(path)) {
		return false
	}
	_, err := os.Stat(path + "-wal")
	return err != nil
}

func (s *sqliteFile) begin(ctx context.Context, write bool) (*sql.Tx, func(error) error, error) {
	leave := func() {}
	if write {
		select {
		case s.turn <- struct{}{}:
			leave = func() { <-s.turn }
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	pool, opened, err := s.acquire()
	if err != nil {
		leave()
		return nil, nil, err
	}
	end := func(err error) error {
		s.release()
		leave()
		if write && err == nil {
			if info, err := os.Stat(s.path); err != nil || !os.SameFile(info, opened) {
				return errReplaced
			}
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
	pool, _, err := s.acquire()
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

func (s *sqliteFile) format(tx *Tx) (int, error) {
	format, _, err := One(tx, Column[int], `PRAGMA user_version`)
	return format, err
}

func (s *sqliteFile) setFormat(tx *Tx, version int) error {
	return tx.Exec(fmt.Sprintf(`PRAGMA user_version = %d`, version))
}

func (s *sqliteFile) prepareMigration(ctx context.Context, from int) error {
	if from > 0 {
		return s.backup(ctx, fmt.Sprintf("%s.format-%d.bak", s.path, from))
	}
	if err := keepPrivate(filepath.Dir(s.path)); err != nil {
		return err
	}
	return s.outside(ctx, func(connection *sql.Conn) error {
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

func (s *sqliteFile) transient(err error) bool {
	code := sqliteCode(err)
	return code == sqlitelib.SQLITE_BUSY || code == sqlitelib.SQLITE_LOCKED || code == sqlitelib.SQLITE_PROTOCOL || errors.Is(err, errReplaced)
}

func (s *sqliteFile) explain(err error) error {
	if s.transient(err) {
		return afterword.Errorf(afterword.Unavailable, "%s is locked by another process; try again when it is done", s.path)
	}
	switch sqliteCode(err) {
	case sqlitelib.SQLITE_NOTADB, sqlitelib.SQLITE_CORRUPT:
		return afterword.Errorf(afterword.Internal,
			"%s is damaged or is not a store (%v); it was left as it is: put a backup in its place, or move it away to start afresh", s.path, err)
	case sqlitelib.SQLITE_READONLY:
		return afterword.Errorf(afterword.Internal, "%s is read-only, so nothing was stored; check its permissions and its folder's", s.path)
	case sqlitelib.SQLITE_FULL:
		return afterword.Errorf(afterword.Internal, "the disk that holds %s is full, so nothing was stored; free some space and try again", s.path)
	case sqlitelib.SQLITE_CANTOPEN, sqlitelib.SQLITE_IOERR:
		return afterword.Errorf(afterword.Internal, "cannot use %s (%v); check its permissions and the disk's free space", s.path, err)
	}
	return err
}
