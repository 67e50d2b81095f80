package failure

import (
	"time"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Counts say how often a project's failures came back. A failure counts once for each run or log.
type Counts struct {
	// Failures were met for the first time, and Recurrences were known already.
	Failures    int64
	Recurrences int64
	// AfterFix are the recurrences for which a fix was there to offer.
	AfterFix int64
}

// Count returns the counts of the call's project from a time on. The zero time means for ever.
func Count(c *op.Call, since time.Time) (Counts, error) {
	const failures = `n.shelf = $1 AND n.fingerprint <> '' AND n.channel = $2`
	const recurrences = `SELECT count(*) FROM notes n JOIN evidence e ON e.note_id = n.id WHERE ` + failures + ` AND e.kind = $4 AND e.at >= $3`
	counts, _, err := db.One(c.Tx, func(row db.Row) (counts Counts, err error) {
		err = row.Scan(&counts.Failures, &counts.Recurrences, &counts.AfterFix)
		return counts, err
	}, `SELECT (SELECT count(*) FROM notes n WHERE `+failures+` AND n.created_at >= $3), (`+recurrences+`), (`+recurrences+`
		AND EXISTS (SELECT 1 FROM evidence f WHERE f.note_id = n.id AND f.kind = $5 AND f.position < e.position))`,
		note.ProjectShelf(c.Project.ID), wire.ChannelCI, db.Time(since), string(note.Relearned), string(Fixed))
	return counts, err
}
