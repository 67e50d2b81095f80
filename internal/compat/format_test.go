package compat

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
	"github.com/afterword/afterword/internal/engine/enginetest"
)

// A fixture is the folder testdata/formatN, with these files. It never changes once its format is released.
const (
	storeFile  = "afterword.db"
	exportFile = "export.jsonl"
	schemaFile = "schema.sha256"
)

// notExported are the tables whose rows an import need not bring back: they belong to one store or one checkout, or are derived.
var notExported = []string{
	"tokens", "receipts", "outbox", "anchor_checks", "file_copies", "run_seen", "counters",
	"session_usage", // each run's share is exported with the run; the agents' raw reports are not
	"index_shelves", "index_postings", "index_models", "index_vectors", "index_sketches",
}

func TestEveryFormatOpensWhole(t *testing.T) {
	t.Parallel()
	for format := 1; format <= db.Format; format++ {
		t.Run(fmt.Sprint("format", format), func(t *testing.T) {
			fixture := filepath.Join("testdata", fmt.Sprint("format", format))
			if _, err := os.Stat(fixture); err != nil && format == db.Format && *update {
				makeFixture(t, fixture)
			} else if err != nil {
				t.Fatalf("%v: `go test ./internal/compat -update` makes the current format's fixture", err)
			}
			if was, is := readText(t, fixture, schemaFile), schemaSums(t, format); was != is {
				t.Fatalf("schema/%d has changed, and stores that were made with it would never get the change. Put it in schema/%d.\nwas:\n%sis:\n%s",
					format, db.Format+1, was, is)
			}
			openFixture(t, fixture)
		})
	}
}

func makeFixture(t *testing.T, fixture string) {
	seen := takeTour(t)
	store := filepath.Join(seen.home, storeFile)
	for table, rows := range countRows(t, store) {
		if rows == 0 {
			t.Fatalf("the tour leaves the table %s empty: add a step that writes to it to internal/compat/testdata/tour.txtar", table)
		}
	}
	check(t, os.Mkdir(fixture, 0o755))
	seen.export = copyWithoutScratchPath(t, store, filepath.Join(fixture, storeFile), seen.export)
	check(t, os.WriteFile(filepath.Join(fixture, exportFile), []byte(seen.export), 0o644))
	check(t, os.WriteFile(filepath.Join(fixture, schemaFile), []byte(schemaSums(t, db.Format)), 0o644))
}

// copyWithoutScratchPath copies the tour's store, with a plain name for the folder that its campaigns were started in.
// It returns the export with the same change.
func copyWithoutScratchPath(t *testing.T, store, to, export string) string {
	const plain = "/src/shop"
	pool := enginetest.Must(sql.Open("sqlite", store))(t)
	defer pool.Close()
	var scratch string
	check(t, pool.QueryRowContext(t.Context(), `SELECT folder FROM campaigns`).Scan(&scratch))
	enginetest.Must(pool.ExecContext(t.Context(), `UPDATE campaigns SET folder = $1`, plain))(t)
	enginetest.Must(pool.ExecContext(t.Context(), `VACUUM`))(t)
	check(t, pool.Close())
	copyFile(t, store, to)
	if export = strings.ReplaceAll(export, scratch, plain); strings.Contains(export+readText(t, to), filepath.Dir(scratch)) {
		t.Errorf("the fixture holds the path %s", scratch)
	}
	return export
}

// openFixture reads the fixture's store, and a new store into which its export is imported.
func openFixture(t *testing.T, fixture string) {
	export := readText(t, fixture, exportFile)
	use := func(home, store string, arrive func(*testscript.TestScript), variables ...string) (rows map[string]int) {
		play(t, "open.txtar", home, scriptCommands{
			"arrive": func(ts *testscript.TestScript, _ bool, _ []string) { arrive(ts) },
			"whole": func(ts *testscript.TestScript, _ bool, _ []string) {
				now := decodeLines(t, ts.ReadFile("stdout"))
				for _, was := range decodeLines(t, export) {
					if !slices.ContainsFunc(now, func(is map[string]any) bool { return holds(is, was) }) {
						ts.Fatalf("lost or changed: %v", was)
					}
				}
				rows = countRows(t, store)
			},
		}, variables...)
		return rows
	}

	home := t.TempDir()
	copyFile(t, filepath.Join(fixture, storeFile), filepath.Join(home, storeFile))
	opened := use(home, filepath.Join(home, storeFile), func(ts *testscript.TestScript) {
		ts.Check(ts.Exec("afterword", "--json", "token", "list"))
		if !strings.Contains(ts.ReadFile("stdout"), `"name":"ci"`) {
			ts.Fatalf("the token is lost")
		}
	})

	store, provider := dbtest.Location(t), "local"
	if home = filepath.Dir(store); db.IsPostgres(store) {
		home, provider = t.TempDir(), store
	}
	path := enginetest.Must(filepath.Abs(filepath.Join(fixture, exportFile)))(t)
	imported := use(home, store, func(ts *testscript.TestScript) { ts.Check(ts.Exec("afterword", "import", path)) }, "AFTERWORD_STORE="+provider)
	for table, rows := range opened {
		if imported[table] != rows && !slices.Contains(notExported, table) {
			t.Errorf("%s has %d rows in the store, and %d after an import of its export", table, rows, imported[table])
		}
	}
}

// holds reports whether a JSON value has all that another has. Its objects may have more fields.
func holds(is, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		fields, ok := is.(map[string]any)
		for key := range was {
			ok = ok && holds(fields[key], was[key])
		}
		return ok
	case []any:
		list, ok := is.([]any)
		return ok && slices.EqualFunc(list, was, holds)
	}
	return reflect.DeepEqual(is, was)
}

func countRows(t *testing.T, store string) map[string]int {
	driver, query := "sqlite", `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'`
	if db.IsPostgres(store) {
		driver, query = "pgx", `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`
	}
	pool := enginetest.Must(sql.Open(driver, store))(t)
	defer pool.Close()
	tables := enginetest.Must(pool.QueryContext(t.Context(), query))(t)
	defer tables.Close()
	counts := map[string]int{}
	for tables.Next() {
		var table string
		var rows int
		check(t, tables.Scan(&table))
		check(t, pool.QueryRowContext(t.Context(), `SELECT count(*) FROM `+table).Scan(&rows))
		counts[table] = rows
	}
	check(t, tables.Err())
	return counts
}

func schemaSums(t *testing.T, format int) string {
	var sums strings.Builder
	for _, name := range enginetest.Must(filepath.Glob(fmt.Sprintf("%s/internal/engine/db/schema/%d/*", repository, format)))(t) {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256([]byte(readText(t, name))), filepath.Base(name))
	}
	return sums.String()
}

func copyFile(t *testing.T, from, to string) {
	check(t, os.WriteFile(to, enginetest.Must(os.ReadFile(from))(t), 0o644))
}
