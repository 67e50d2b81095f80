// Package query runs a user's SQL on a scratch copy, in memory, of the tables that it names.
// The SQL never meets the real schema or a server; lessons that it inserts go back through an ordinary operation.
package query

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/wire"
)

const (
	maxValue  = 16 << 20
	maxResult = 64 << 20
	// maxScratch bounds what a query may sort or group in memory, beside the copy itself.
	maxScratch = 256 << 20
)

// Limits keep a runaway query in check.
type Limits struct {
	Rows int
	Time time.Duration
}

// Result is a query's rows, or for an insert the lessons that are now current.
type Result struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	// Truncated is set when there were more rows.
	Truncated bool `json:"truncated,omitempty"`
	// Lessons has a result for each inserted row.
	Lessons []afterword.LessonResponse `json:"-"`
	Masked  int                        `json:"masked,omitempty"`
}

// Run runs one statement. It sets SQLite's heap limit for the process, and must be its first use of SQLite,
// so it suits a command and not a server.
func Run(ctx context.Context, client *afterword.Client, text string, limits Limits) (Result, error) {
	parsed, err := parse(text)
	if err != nil {
		return Result{}, err
	}
	inserting := parsed.insertsLessons()
	if !inserting && !parsed.reads() {
		return Result{}, refusal(fmt.Sprintf("this %.20s", strings.ToUpper(parsed.bare[0])))
	}
	if err := countMemory(); err != nil {
		return Result{}, err
	}
	tables, err := wire.ReadTables(ctx, client, wire.ReadTablesRequest{Names: slices.Compact(slices.Sorted(slices.Values(parsed.words)))})
	if err != nil {
		return Result{}, err
	}
	result, err := onScratch(ctx, tables.Tables, limits.Time, func(ctx context.Context, scratch *sql.Conn) (Result, error) {
		if inserting {
			return insert(ctx, scratch, parsed.text, limits.Rows)
		}
		if _, err := scratch.ExecContext(ctx, `PRAGMA query_only = ON`); err != nil {
			return Result{}, err
		}
		return collect(ctx, scratch, parsed.text, limits.Rows)
	})
	if err != nil || !inserting {
		return result, err
	}
	return storeLessons(ctx, client, result.Rows)
}

// onScratch runs work on a filled copy, and gives up on it after the time limit.
func onScratch(ctx context.Context, tables []wire.Table, limit time.Duration, work func(context.Context, *sql.Conn) (Result, error)) (Result, error) {
	pool, err := sql.Open("sqlite", ":memory:?_pragma=temp_store(memory)")
	if err != nil {
		return Result{}, err
	}
	scratch, err := pool.Conn(ctx)
	if err == nil {
		err = fill(ctx, scratch, tables)
	}
	if err != nil {
		return Result{}, errors.Join(err, pool.Close())
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var result Result
	done := make(chan error, 1)
	// The driver interrupts only the search for a first row, so the wait cannot depend on it.
	go func() {
		defer pool.Close()
		defer scratch.Close()
		var err error
		result, err = work(ctx, scratch)
		done <- err
	}()
	select {
	case err = <-done:
		if err == nil || ctx.Err() == nil {
			return result, explain(err)
		}
	case <-ctx.Done():
	}
	return Result{}, afterword.Errorf(afterword.Invalid, "the query was stopped at its time limit of %s; narrow it, or raise --timeout", limit)
}

func fill(ctx context.Context, scratch *sql.Conn, tables []wire.Table) error {
	for _, table := range tables {
		if _, err := scratch.ExecContext(ctx, fmt.Sprintf(`CREATE TABLE %s (%s)`, table.Name, strings.Join(table.Columns, ", "))); err != nil {
			return err
		}
		if err := fillRows(ctx, scratch, table); err != nil {
			return err
		}
	}
	var size int64
	if err := scratch.QueryRowContext(ctx, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&size); err != nil {
		return err
	}
	_, errAttach := sqlite.Limit(scratch, sqlitelib.SQLITE_LIMIT_ATTACHED, 0)
	_, errLength := sqlite.Limit(scratch, sqlitelib.SQLITE_LIMIT_LENGTH, maxValue)
	_, errHeap := scratch.ExecContext(ctx, fmt.Sprintf(`PRAGMA hard_heap_limit = %d`, 3*size+maxScratch))
	return errors.Join(errAttach, errLength, errHeap)
}

func fillRows(ctx context.Context, scratch *sql.Conn, table wire.Table) error {
	ctx = context.WithoutCancel(ctx) // spares the driver a goroutine a row
	add, err := scratch.PrepareContext(ctx, fmt.Sprintf(`INSERT INTO %s VALUES (?%s)`, table.Name, strings.Repeat(", ?", len(table.Columns)-1)))
	if err != nil {
		return err
	}
	defer add.Close()
	for _, row := range table.Rows {
		if _, err := add.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return nil
}

func collect(ctx context.Context, scratch *sql.Conn, query string, most int, args ...any) (Result, error) {
	result := Result{Rows: [][]any{}}
	rows, err := scratch.QueryContext(ctx, query, args...)
	if err != nil {
		return result, err
	}
	defer rows.Close()
	if result.Columns, err = rows.Columns(); err != nil {
		return result, err
	}
	for size := 0; rows.Next(); {
		if result.Truncated = len(result.Rows) == most || size > maxResult; result.Truncated {
			break
		}
		row, err := db.Values(rows)
		if err != nil {
			return result, err
		}
		for i := range row {
			row[i] = forJSON(row[i])
			text, _ := row[i].(string)
			size += len(text)
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

// forJSON spells the values that JSON lacks as text.
func forJSON(value any) any {
	if blob, ok := value.([]byte); ok {
		return "x'" + hex.EncodeToString(blob) + "'"
	}
	if number, ok := value.(float64); ok && math.IsInf(number, 0) {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return value
}

func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case err == nil || afterword.ErrorCode(err) == afterword.Invalid:
		return err
	case ok && failure.Code() == sqlitelib.SQLITE_READONLY:
		return refusal("this write")
	case ok && (failure.Code() == sqlitelib.SQLITE_NOMEM || failure.Code() == sqlitelib.SQLITE_TOOBIG):
		return afterword.Errorf(afterword.Invalid, "the query was stopped at its memory limit (16 MiB a value, 256 MiB in all); narrow it")
	}
	message := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), " (1)")
	return afterword.Errorf(afterword.Invalid, "%s. `afterword sql --help` lists the tables and their columns", message)
}
