// Package dbtest gives tests an empty store: on SQLite, or on PostgreSQL when AFTERWORD_TEST_POSTGRES holds a database's URL.
package dbtest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/engine/db"
)

// Location returns the place of a new, empty store, which is removed after the test.
func Location(t testing.TB) string {
	t.Helper()
	server := os.Getenv("AFTERWORD_TEST_POSTGRES")
	if server == "" {
		return filepath.Join(t.TempDir(), "afterword.db")
	}
	location, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	query := location.Query()
	query.Set("search_path", schema)
	location.RawQuery = query.Encode()
	return location.String()
}

// Open returns a new, empty store.
func Open(t testing.TB) *db.DB {
	t.Helper()
	store, err := db.Open(Location(t))
	if err != nil {
		t.Fatal(err)
	}
	store.KeepOpen()
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func execute(t testing.TB, server, statement string) {
	t.Helper()
	pool, err := sql.Open("pgx", server)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	if _, err := pool.ExecContext(context.Background(), statement); err != nil {
		t.Fatal(err)
	}
}
