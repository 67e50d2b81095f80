package query

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/afterword/afterword/internal/wire"
)

// FuzzParse checks, against SQLite itself, that what passes for an insert of lessons changes no other table.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`INSERT INTO lessons VALUES ('a;b'); -- x`, `insert/**/into "lessons" select 'insert' 'into'`, `INSERT INTO [journal] SELECT 'lessons'`,
		`INSERT INTO lessons VALUES (1); DELETE FROM journal`, "WITH lessons AS (SELECT 1) INSERT INTO `journal` VALUES (2)", `INSERT INTO lessons.journal VALUES (1)`,
	} {
		f.Add(seed)
	}
	tables := []wire.Table{{Name: "lessons", Columns: []string{"body"}}, {Name: "journal", Columns: []string{"text"}, Rows: [][]any{{"kept"}}}}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parse(text)
		if err != nil || !parsed.insertsLessons() {
			return
		}
		result, err := onScratch(t.Context(), tables, time.Second, func(ctx context.Context, scratch *sql.Conn) (Result, error) {
			_, _ = scratch.ExecContext(ctx, parsed.text)
			return collect(ctx, scratch, `SELECT text FROM journal`, 5)
		})
		if err == nil && (len(result.Rows) != 1 || result.Rows[0][0] != "kept") {
			t.Errorf("%q left the journal as %v", text, result.Rows)
		}
	})
}
