package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/afterword/afterword"
)

// postgresConnections lets several servers share PostgreSQL's default of 100.
const postgresConnections = 16

type postgres struct {
	pool *sql.DB
	// writers keeps half of the connections for readers: a writer holds one while it waits for its project's lock.
	writers chan struct{}
	// seen saves most transactions the two queries for the format.
	seen atomic.Pointer[sighting]
}

// sighting is the format that the store had in one second of Unix time.
type sighting struct {
	second int64
	format int
}

func openPostgres(url string) (*postgres, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, afterword.Errorf(afterword.Invalid, "the store's URL is not valid: %v", err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return &postgres{pool: pool, writers: make(chan struct{}, postgresConnections/2)}, nil
}

func (p *postgres) begin(ctx context.Context, write bool) (*sql.Tx, func(error) error, error) {
	if !write {
		tx, err := p.pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		return tx, func(err error) error { return err }, err
	}
	select {
	case p.writers <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	end := func(err error) error {
		<-p.writers
		return err
	}
	// A writer takes locks, and must then see what their last holder committed.
	tx, err := p.pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, nil, end(err)
	}
	return tx, end, nil
}

func (p *postgres) format(tx *Tx, wanted int) (int, error) {
	now := time.Now().Unix()
	if seen := p.seen.Load(); seen != nil && seen.second == now && seen.format == wanted {
		return wanted, nil
	}
	_, exists, err := One(tx, Column[int], `SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'afterword_format'`)
	if err != nil || !exists {
		return 0, err
	}
	format, _, err := One(tx, Column[int], `SELECT max(version) FROM afterword_format`)
	p.seen.Store(&sighting{now, format})
	return format, err
}

func (p *postgres) setFormat(tx *Tx, version int) error {
	if err := tx.Exec(`CREATE TABLE IF NOT EXISTS afterword_format (version integer PRIMARY KEY)`); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO afterword_format VALUES ($1)`, version)
}

// prepareMigration has nothing to do: backups of PostgreSQL are its administrator's.
func (p *postgres) prepareMigration(context.Context, int) error { return nil }

func (p *postgres) transient(err error) bool {
	const serializationFailure, deadlock = "40001", "40P01"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == serializationFailure || failure.Code == deadlock)
}

func (p *postgres) explain(err error) error {
	if unreachable(err) {
		return afterword.Errorf(afterword.Unavailable, "the PostgreSQL database is unavailable: %v", err)
	}
	return err
}

func unreachable(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes of connection faults, exhausted resources and shutdowns.
		return strings.HasPrefix(failure.Code, "08") || strings.HasPrefix(failure.Code, "53") || strings.HasPrefix(failure.Code, "57P")
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || pgconn.SafeToRetry(err) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, sql.ErrConnDone)
}

func (p *postgres) scrub(ctx context.Context) error {
	tables, err := p.pool.QueryContext(ctx, `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`)
	if err != nil {
		return err
	}
	defer tables.Close()
	var names []string
	for tables.Next() {
		name, err := Column[string](tables)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	if err := tables.Err(); err != nil {
		return err
	}
	_, err = p.pool.ExecContext(ctx, "VACUUM "+strings.Join(names, ", "))
	return err
}

func (p *postgres) close() error { return p.pool.Close() }
