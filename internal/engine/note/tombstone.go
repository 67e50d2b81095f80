package note

import (
	"cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// marks returns what a purged note is recognised by, whatever kind it is given next time. None of it holds the text.
func (r *Record) marks() (text, subject string) {
	switch text = Digest("", r.Text); {
	case r.Fingerprint != "":
		return text, Digest("fingerprint", r.Fingerprint)
	case r.Key != "" && r.Source.Channel == wire.ChannelHistory && r.State != afterword.StateSuperseded:
		return text, Digest("key", r.Key) // a convention's words change with its support
	}
	return text, text
}

// buried reports whether the note, or one on its shelf that said the same, was purged.
func buried(c *op.Call, r *Record) (bool, error) {
	text, subject := r.marks()
	// An import asks this for every line, and for IN SQLite would build a table each time.
	_, found, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM tombstones WHERE mark = $1
		UNION ALL SELECT 1 FROM tombstones WHERE mark = $2 AND shelf = $4
		UNION ALL SELECT 1 FROM tombstones WHERE mark = $3 AND shelf = $4`, r.ID, text, subject, r.Shelf)
	return found, err
}

func bury(c *op.Call, mark, shelf string) (bool, error) {
	added, err := c.Change(`INSERT INTO tombstones (mark, shelf, project_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, mark, shelf, c.Project.ID)
	return added > 0, err
}

// unbury lets in again the words of a purged note, which someone has now stated on purpose.
func unbury(c *op.Call, r *Record) error {
	text, _ := r.marks()
	return c.Exec(`DELETE FROM tombstones WHERE mark = $1 AND shelf = $2`, text, r.Shelf)
}

// Bury remembers the id of something other than a note that was purged, so that no import brings it back.
func Bury(c *op.Call, id string) error {
	_, err := bury(c, id, ProjectShelf(c.Project.ID))
	return err
}

// IsBuried reports whether the thing with this id was purged.
func IsBuried(c *op.Call, id string) (bool, error) {
	_, found, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM tombstones WHERE mark = $1`, id)
	return found, err
}

type tombstone struct {
	Mark string `json:"mark"`
	place
}

func exportTombstones(c *op.Call, emit func(tombstone) error) error {
	return c.Each(func(row db.Row) error {
		var mark, shelf string
		if err := row.Scan(&mark, &shelf); err != nil {
			return err
		}
		return emit(tombstone{Mark: mark, place: placeOf(shelf)})
	}, `SELECT mark, shelf FROM tombstones WHERE project_id = $1 ORDER BY mark, shelf`, c.Project.ID)
}

func checkTombstone(line tombstone) error {
	if line.Mark == "" {
		return afterword.Errorf(afterword.Invalid, "a tombstone needs its mark")
	}
	return cmp.Or(op.Within("the mark", line.Mark, maxName), op.Within("the org or worker", line.Org+line.Worker, maxName))
}

func admitTombstone(c *op.Call, line tombstone) ([]afterword.ImportClaim, error) {
	var r Record
	r.place(line.shelf(c.Project.ID))
	return nil, mayWrite(c, &r)
}

func importTombstone(c *op.Call, line tombstone) (bool, error) {
	if _, err := admitTombstone(c, line); err != nil {
		return false, err
	}
	return bury(c, line.Mark, line.shelf(c.Project.ID))
}
