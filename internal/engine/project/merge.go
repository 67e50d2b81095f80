package project

import (
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
)

// CanMerge refuses two projects that both hold numbered records: texts cite those numbers, so none can be changed.
func CanMerge(tx *db.Tx, from, into Project) error {
	for _, project := range []Project{from, into} {
		_, numbered, err := db.One(tx, db.Column[int], `SELECT 1 FROM counters WHERE owner = $1 AND value > 0`, project.ID)
		if err != nil || !numbered {
			return err
		}
	}
	return afterword.Errorf(afterword.Conflict,
		"cannot link %s and %s: both hold numbered records (campaigns, journal lines or messages), whose numbers would clash", into.Name, from.Name)
}

// Merge gives one project's keys, counters and days to another, and removes it. Its records must be moved too.
func Merge(tx *db.Tx, from, into Project, now time.Time) (Project, error) {
	for _, statement := range []string{
		`INSERT INTO counters (owner, name, value) SELECT $2, name, value FROM counters WHERE owner = $1 AND value > 0
			ON CONFLICT (owner, name) DO UPDATE SET value = excluded.value`,
		`INSERT INTO active_days (project_id, day) SELECT $2, day FROM active_days WHERE project_id = $1 ON CONFLICT DO NOTHING`,
	} {
		if err := tx.Exec(statement, from.ID, into.ID); err != nil {
			return into, err
		}
	}
	for _, rows := range []string{"counters WHERE owner", "active_days WHERE project_id", "project_keys WHERE project_id", "projects WHERE id"} {
		if err := tx.Exec(`DELETE FROM `+rows+` = $1`, from.ID); err != nil {
			return into, err
		}
	}
	into.Keys = slices.Concat(into.Keys, from.Keys)
	return into, save(tx, &into, now)
}
