package note

import (
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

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
