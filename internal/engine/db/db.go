// Package db runs transactions on SQLite or PostgreSQL, and keeps the schema current.
// Its users write each query once, in the SQL that the two share.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"math/rand/v2"
	"strings"
	"time"
)

// DB is a store. It is safe for concurrent use, also by many processes.
type DB struct {
	backend backend
	// schema has the steps that lead to the format that the store is to have.
	schema fs.FS
	format int
}

// backend is what differs between the two databases.
type backend interface {
	// begin starts a transaction. Calling end, with the result of the commit, gives its final result.
	begin(ctx context.Context, write bool) (tx *sql.Tx, end func(error) error, err error)
	// format returns the stored format's version: 0 for a new store. It may trust a recent sight of the wanted one.
	format(tx *Tx, wanted int) (int, error)
	setFormat(tx *Tx, version int) error
	// prepareMigration runs outside any transaction, before the store leaves the given format.
	prepareMigration(ctx context.Context, from int) error
	// transient reports whether running the transaction again may succeed.
	transient(err error) bool
	explain(err error) error
	scrub(ctx context.Context) error
	close() error
}

// Open prepares to use the store at a postgres:// URL or in a SQLite file. The first transaction connects, and
// creates or migrates the store if it must.
func Open(location string) (*DB, error) {
	var (
		chosen backend
		err    error
	)
	if IsPostgres(location) {
		chosen, err = openPostgres(location)
	} else {
		chosen, err = openSQLite(location)
	}
	if err != nil {
		return nil, err
	}
	return &DB{backend: chosen, schema: schema, format: Format}, nil
}

// IsPostgres reports whether a location is a PostgreSQL URL.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Close ends all connections. On SQLite it also folds the log into the file, without which the log only grows.
func (d *DB) Close() error { return d.backend.close() }

// Read runs work on one snapshot of the store. It takes no write lock and waits for no writer.
func (d *DB) Read(ctx context.Context, work func(*Tx) error) error { return d.run(ctx, false, work) }

// Glance is [DB.Read] for a single query, which needs no snapshot. On PostgreSQL it takes one round trip, and not three.
func (d *DB) Glance(ctx context.Context, work func(*Tx) error) error {
	if remote, ok := d.backend.(*postgres); ok {
		tx := &Tx{ctx: ctx, tx: remote.pool, postgres: true}
		if err := d.requireCurrent(tx); err == nil {
			return remote.explain(work(tx))
		} else if _, behind := errors.AsType[behindError](err); !behind {
			return remote.explain(err)
		}
	}
	return d.Read(ctx, work)
}

// Write runs work and commits it durably. After a clash with another writer, work runs again from the start.
func (d *DB) Write(ctx context.Context, work func(*Tx) error) error { return d.run(ctx, true, work) }

// Scrub removes what deleted rows left in the database's files.
func (d *DB) Scrub(ctx context.Context) error {
	return d.persist(ctx, func() error { return d.backend.scrub(ctx) })
}

func (d *DB) run(ctx context.Context, write bool, work func(*Tx) error) error {
	current := func(tx *Tx) error {
		if err := d.requireCurrent(tx); err != nil {
			return err
		}
		return work(tx)
	}
	return d.persist(ctx, func() error {
		err := d.transact(ctx, write, current)
		if !write && noRoomForLog(err) && logIsEmpty(d.Path()) {
			return Peek(ctx, d.Path(), current) // nobody can write either, so the file holds still
		}
		if behind, ok := errors.AsType[behindError](err); ok {
			if err := d.migrate(ctx, behind.format); err != nil {
				return err
			}
			return d.transact(ctx, write, current)
		}
		return err
	})
}

// persist repeats an attempt while it fails only because others are using the store.
func (d *DB) persist(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(patienceOf(ctx))
	for {
		err := attempt()
		if err == nil {
			return nil
		}
		if !d.backend.transient(err) || time.Now().After(deadline) {
			return d.backend.explain(err)
		}
		select {
		case <-ctx.Done():
			return d.backend.explain(err)
		case <-time.After(time.Millisecond + rand.N(10*time.Millisecond)):
		}
	}
}

func (d *DB) transact(ctx context.Context, write bool, work func(*Tx) error) (err error) {
	begun, end, err := d.backend.begin(ctx, write)
	if err != nil {
		return err
	}
	defer func() {
		_ = begun.Rollback() // does nothing after a commit
		err = end(err)
	}()
	_, onPostgres := d.backend.(*postgres)
	tx := &Tx{ctx: ctx, tx: begun, postgres: onPostgres, writable: write}
	if err := work(tx); err != nil {
		return err
	}
	if err := cmp.Or(tx.broken, tx.saveCounters()); err != nil {
		return err
	}
	return begun.Commit()
}
