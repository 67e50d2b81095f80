package db

import (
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
)

// The busy timeout is short because SQLite cannot be cancelled while it waits; DB.persist does the long waiting.
// The cache starts small, since a short process pays more for fresh memory than for reading a page twice.
const sqliteOptions = "_pragma=busy_timeout(200)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_pragma=cache_size(48)&_txlock=immediate"

// sqliteFile is connected only while it is in use. Between calls the file is whole, has no log and is held by no
// process, so that it can be copied or replaced under a running server.
type sqliteFile struct {
	path string
	// turn queues this process's writers, which would otherwise poll for the file's lock.
	turn chan struct{}
	// linger is how long connections outlive their last use: see [DB.KeepOpen].
	linger time.Duration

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

// KeepOpen lets transactions that follow each other closely share their connections. It is for a process that
// ends soon: in those moments a SQLite store is not safe to replace. Call it before the first transaction.
func (d *DB) KeepOpen() {
	if file, ok := d.backend.(*sqliteFile); ok {
		file.linger = 100 * time.Millisecond
	}
}

// fileURI spells a path so that no character in it is taken for URI syntax.
func fileURI(path, options string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return uri.String()
}

// acquire returns connections to the file that is now at the path. Call release when done with them.
func (s *sqliteFile) acquire() (*sql.DB, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.pool != nil && s.replaced() {
		if s.users > 0 {
			return nil, errReplaced
		}
		_ = s.disconnect() // the old file is gone, whatever closing it says
	}
	if s.pool == nil {
		if err := s.connect(); err != nil {
			return nil, fmt.Errorf("cannot open the store: %w", err)
		}
	}
	s.users++
	return s.pool, nil
}

func (s *sqliteFile) connect() (err error) {
	if s.opened, err = statOrCreate(s.path); err != nil {
		return err
	}
	options := sqliteOptions
	if frozen(s.path) {
		options += "&mode=ro&immutable=1"
	}
	if s.pool, err = sql.Open("sqlite", fileURI(s.path, options)); err != nil {
		return err
	}
	s.pool.SetMaxOpenConns(8)
	s.pool.SetMaxIdleConns(8)
	return nil
}

// replaced reports whether the connected file has left its path. The caller holds the mutex, or is a user.
func (s *sqliteFile) replaced() bool {
	info, err := os.Stat(s.path)
	return err != nil || !os.SameFile(info, s.opened)
}

func (s *sqliteFile) release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch s.users--; {
	case s.users > 0:
	case s.linger == 0:
		_ = s.disconnect() // what was committed is in the log, which the next connection reads
	case s.idle != nil:
		s.idle.Reset(s.linger)
	default:
		s.idle = time.AfterFunc(s.linger, func() {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			if s.users == 0 {
				_ = s.disconnect() // as above
			}
		})
	}
}

func (s *sqliteFile) disconnect() (err error) {
	pool := s.pool
	if s.pool = nil; pool == nil {
		return nil
	}
	if pool.Stats().Idle > 0 && s.replaced() {
		// SQLite would leave the old file's log behind, and apply it to the new file.
		_, err = pool.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return errors.Join(err, pool.Close())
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

// frozen reports whether the store is read-only and has no log, so that SQLite must be told to make none. In a
// read-only folder it could not; beside a read-only file it would leave one that is read-only for good.
func frozen(path string) bool {
	if writable(path) && writable(filepath.Dir(path)) {
		return false
	}
	_, err := os.Stat(path + "-wal")
	return err != nil
}
