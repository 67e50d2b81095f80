package db_test

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
)

// addColour would fail if it ran twice.
const addColour = `ALTER TABLE projects ADD COLUMN colour TEXT; UPDATE projects SET colour = 'red';`

func atFormat1(t *testing.T, location string) string {
	check(t, add(t, open(t, location), "old"))
	return location
}

func TestManyMigrateAStoreOnceAfterABackup(t *testing.T) {
	t.Parallel()
	location := atFormat1(t, dbtest.Location(t))
	var upgraded errgroup.Group
	for range 6 {
		store := open(t, location).WithNextFormat(addColour)
		upgraded.Go(func() error {
			return store.Read(t.Context(), func(tx *db.Tx) error {
				_, _, err := db.One(tx, db.Column[string], `SELECT colour FROM projects`)
				return err
			})
		})
	}
	check(t, upgraded.Wait())
	refused(t, add(t, open(t, location), "x"), "newer version")
	holds(t, open(t, location).WithNextFormat(addColour), "old")
	if !db.IsPostgres(location) {
		if backups := db.Backups(location); !slices.Equal(backups, []string{location + ".format-1.bak"}) {
			t.Fatalf("the backups are %v", backups)
		}
		holds(t, open(t, location+".format-1.bak"), "old")
	}
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	t.Parallel()
	location := atFormat1(t, dbtest.Location(t))
	refused(t, add(t, open(t, location).WithNextFormat(`DELETE FROM projects; SELECT * FROM missing;`), "x"), "next.sql")
	holds(t, open(t, location), "old")
}

func TestAKilledMigrationChangesNothing(t *testing.T) {
	t.Parallel()
	const variable = "AFTERWORD_TEST_MIGRATE"
	if path := os.Getenv(variable); path != "" {
		const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10000000) INSERT INTO projects SELECT i, i, i, i FROM n;`
		t.Fatal(add(t, open(t, path).WithNextFormat(addColour+endless), "x"))
	}
	path := atFormat1(t, sqlitePath(t))
	migration := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	migration.Env = append(os.Environ(), variable+"="+path)
	check(t, migration.Start())
	// Wait until its unfinished work has reached the disk.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 100<<10 {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the migration did not start")
		}
	}
	check(t, migration.Process.Kill())
	_ = migration.Wait() // it was killed
	holds(t, open(t, path), "old")
	if got := rows(t, open(t, path).WithNextFormat(addColour), `SELECT colour FROM projects`); !slices.Equal(got, []string{"red"}) {
		t.Errorf("the next try gave %v", got)
	}
}

func TestAGlanceMindsTheFormat(t *testing.T) {
	t.Parallel()
	location := atFormat1(t, dbtest.Location(t))
	colour := func(tx *db.Tx) error {
		_, _, err := db.One(tx, db.Column[string], `SELECT colour FROM projects`)
		return err
	}
	check(t, open(t, location).WithNextFormat(addColour).Glance(t.Context(), colour))
	refused(t, open(t, location).Glance(t.Context(), colour), "newer version")
}
