package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
)

// Tx is one transaction. Queries number their parameters: $1, $2.
type Tx struct {
	ctx        context.Context
	tx         executor
	postgres   bool
	writable   bool
	statements map[string]*sql.Stmt
	executed   int
	locks      map[string]bool
	counters   map[counter]int64
	// broken is the first statement's failure. On a full disk SQLite rolls back by itself, and would then commit
	// each further statement alone.
	broken error
}

// executor is a transaction, or for [DB.Glance] the pool.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// Row is a result that can be scanned.
type Row interface {
	Scan(destinations ...any) error
	Columns() ([]string, error)
}

// Context returns the context that the transaction runs under.
func (tx *Tx) Context() context.Context { return tx.ctx }

// Writable reports whether the transaction may write.
func (tx *Tx) Writable() bool { return tx.writable }

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.Change(query, args...)
	return err
}

// Change runs a statement and returns how many rows it changed.
func (tx *Tx) Change(query string, args ...any) (int, error) {
	var result sql.Result
	statement, err := tx.prepared(query)
	switch {
	case err != nil:
		return 0, err
	case statement != nil:
		result, err = statement.ExecContext(tx.statementContext(), args...)
	default:
		result, err = tx.tx.ExecContext(tx.statementContext(), query, args...)
	}
	if err != nil {
		return 0, tx.fail(err)
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// Each calls visit for every row of a query. Visit must run no query: PostgreSQL has one result open at a time.
func (tx *Tx) Each(visit func(Row) error, query string, args ...any) error {
	var rows *sql.Rows
	statement, err := tx.prepared(query)
	switch {
	case err != nil:
		return err
	case statement != nil:
		rows, err = statement.QueryContext(tx.statementContext(), args...)
	default:
		rows, err = tx.tx.QueryContext(tx.statementContext(), query, args...)
	}
	if err != nil {
		return tx.fail(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return tx.fail(rows.Err())
}

func (tx *Tx) fail(err error) error {
	tx.broken = cmp.Or(tx.broken, err)
	return err
}

// prepared keeps SQLite from parsing a repeated statement again. PostgreSQL's driver has a cache of its own.
func (tx *Tx) prepared(query string) (*sql.Stmt, error) {
	if tx.broken != nil || tx.postgres {
		return nil, tx.broken
	}
	const longTransaction = 100 // statements, after which a larger cache pays
	if tx.executed++; tx.executed == longTransaction {
		if _, err := tx.tx.ExecContext(tx.statementContext(), `PRAGMA cache_size = -1000`); err != nil {
			return nil, tx.fail(err)
		}
	}
	if statement, ok := tx.statements[query]; ok {
		return statement, nil
	}
	statement, err := tx.tx.PrepareContext(tx.statementContext(), query)
	if err != nil {
		return nil, tx.fail(err)
	}
	if tx.statements == nil {
		tx.statements = map[string]*sql.Stmt{}
	}
	tx.statements[query] = statement
	return statement, nil
}

// statementContext spares SQLite's driver a watching goroutine for each statement.
// Cancelling still rolls the transaction back, which fails its next statement.
func (tx *Tx) statementContext() context.Context {
	if tx.postgres {
		return tx.ctx
	}
	return context.WithoutCancel(tx.ctx)
}

// All returns every row of a query, as scan reads it. The result is never nil.
func All[T any](tx *Tx, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := tx.Each(func(row Row) error {
		value, err := scan(row)
		all = append(all, value)
		return err
	}, query, args...)
	return all, err
}

var errEnough = errors.New("enough rows")

// One returns the first row of a query, and whether there was one.
func One[T any](tx *Tx, scan func(Row) (T, error), query string, args ...any) (first T, found bool, err error) {
	err = tx.Each(func(row Row) (err error) {
		if first, err = scan(row); err != nil {
			return err
		}
		return errEnough
	}, query, args...)
	if errors.Is(err, errEnough) {
		return first, true, nil
	}
	return first, false, err
}

// Column scans a row of one column: db.All(tx, db.Column[string], "SELECT id FROM notes").
func Column[T any](row Row) (T, error) {
	var value T
	err := row.Scan(&value)
	return value, err
}

// Values scans a row of any columns.
func Values(row Row) ([]any, error) {
	names, err := row.Columns()
	if err != nil {
		return nil, err
	}
	values, destinations := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		destinations[i] = &values[i]
	}
	return values, row.Scan(destinations...)
}

// Args collects the parameters of a query that is built in parts.
type Args []any

// Add appends a parameter and returns its placeholder.
func (a *Args) Add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// ListSize is how many values to give [List] at a time: SQLite's driver binds long lists slowly.
const ListSize = 200

// List appends the values and returns their placeholders in brackets, for IN. An empty list matches nothing.
func List[T any](args *Args, values []T) string {
	if len(values) == 0 {
		return "(NULL)"
	}
	placeholders := make([]string, len(values))
	for i, value := range values {
		placeholders[i] = args.Add(value)
	}
	return "(" + strings.Join(placeholders, ", ") + ")"
}
