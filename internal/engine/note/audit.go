package note

import (
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// Audit returns how many labels and derived columns in the store disagree with their notes.
// In a transaction that may write it corrects them.
func Audit(c *op.Call) (wrong int, err error) {
	type label struct{ label, shelf, noteID string }
	type derived struct {
		digest, reach string
		stamina       int
	}
	unclaimed, stored := map[label]bool{}, map[string]derived{}
	err = c.Each(func(row db.Row) error {
		var l label
		err := row.Scan(&l.label, &l.shelf, &l.noteID)
		unclaimed[l] = true
		return err
	}, `SELECT label, shelf, note_id FROM labels`)
	if err != nil {
		return 0, err
	}
	err = c.Each(func(row db.Row) error {
		var id string
		var d derived
		err := row.Scan(&id, &d.digest, &d.reach, &d.stamina)
		stored[id] = d
		return err
	}, `SELECT id, digest, reach, stamina FROM notes`)
	if err != nil {
		return 0, err
	}
	correct := func(statement string, args ...any) {
		if wrong++; c.Writable() && err == nil {
			err = c.Exec(statement, args...)
		}
	}
	unread := Each(c, func(r *Record) error {
		if d := (derived{Digest(r.Kind, r.Text), r.reach(), r.stamina()}); d != stored[r.ID] {
			correct(`UPDATE notes SET digest = $2, reach = $3, stamina = $4 WHERE id = $1`, r.ID, d.digest, d.reach, d.stamina)
		}
		for _, name := range r.Labels() {
			if l := (label{name, r.Shelf, r.ID}); unclaimed[l] {
				delete(unclaimed, l)
			} else {
				correct(insertLabel, name, r.Shelf, r.ID)
			}
		}
		return err
	}, `1 = 1`)
	if unread != nil {
		return wrong, unread
	}
	for l := range unclaimed {
		correct(deleteLabel, l.label, l.shelf, l.noteID)
	}
	return wrong, err
}
