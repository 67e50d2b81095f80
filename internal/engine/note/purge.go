package note

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// purge erases a note and its copies: those of any state on its shelf, and those in notebooks.
func purge(c *op.Call, id string) ([]string, error) {
	if exists, err := selectOne(c, `id = $1`, id); err != nil || exists == nil {
		// Purging again is how an interrupted purge is finished.
		return db.All(c.Tx, db.Column[string], `SELECT mark FROM tombstones WHERE mark = $1 AND project_id = $2`, id, c.Project.ID)
	}
	target, err := GetForUpdate(c, id)
	if err != nil {
		return nil, err
	}
	var args db.Args
	digests := target.copyDigests()
	for _, kind := range kinds() {
		digests = append(digests, Digest(kind, target.Text))
	}
	list := db.List(&args, digests)
	copies, err := Select(c, `digest IN `+list+NewestFirst, args...)
	if err := cmp.Or(err, mayChange(c, target)); err != nil {
		return nil, err
	}
	copies = slices.DeleteFunc(copies, func(r *Record) bool {
		related := r.Shelf == target.Shelf || r.CopyOf == target.ID || r.Worker != "" && r.ProjectID == target.ProjectID
		return r.ID == target.ID || !related
	})
	var purged []string
	for _, r := range append([]*Record{target}, copies...) {
		if err := erase(c, r.ID); err != nil {
			return nil, err
		}
		purged = append(purged, r.ID)
	}
	return purged, nil
}

// erase removes one note, and joins its history around the gap.
func erase(c *op.Call, id string) error {
	r, err := selectOne(c, `id = $1`, id) // erasing a copy may have changed its links
	if err != nil {
		return err
	}
	if err := c.Lock(r.ProjectID); err != nil { // a copy may be in another project's notebook
		return err
	}
	text, subject := r.marks()
	for _, mark := range []string{r.ID, text, subject} {
		if _, err := bury(c, mark, r.Shelf); err != nil {
			return err
		}
	}
	return cmp.Or(
		c.Exec(`UPDATE notes SET replaced_by = $2 WHERE replaced_by <> '' AND replaced_by = $1`, r.ID, r.ReplacedBy),
		c.Exec(`UPDATE notes SET replaces = $2 WHERE replaces = $1`, r.ID, r.Replaces),
		c.Exec(`DELETE FROM evidence WHERE note_id = $1`, r.ID),
		c.Exec(`DELETE FROM notes WHERE id = $1`, r.ID),
		removeFromIndexes(c, r),
	)
}
