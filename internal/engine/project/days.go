package project

import (
	"time"

	"github.com/afterword/afterword/internal/engine/db"
)

const secondsInDay = 24 * 60 * 60

// Day returns the number of a time's UTC day, from 1970.
func Day(at time.Time) int64 { return at.Unix() / secondsInDay }

// Midnight returns the start of a numbered day.
func Midnight(day int64) time.Time { return time.Unix(day*secondsInDay, 0).UTC() }

// MarkActive records that something was written in the project on that day.
func MarkActive(tx *db.Tx, projectID string, at time.Time) error {
	return tx.Exec(`INSERT INTO active_days (project_id, day) VALUES ($1, $2) ON CONFLICT DO NOTHING`, projectID, Day(at))
}

// ActiveDays returns, in order, the days on which something was written in the project.
func ActiveDays(tx *db.Tx, projectID string) ([]int64, error) {
	return db.All(tx, db.Column[int64], `SELECT day FROM active_days WHERE project_id = $1 ORDER BY day`, projectID)
}
