package note

import (
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// KeepApart renames the ids of notes that another project of this store holds, so that its export can be copied into
// this one. The new id is the same each time, so every record that refers to a note must pass its id through here.
func KeepApart(c *op.Call, ids ...*string) error {
	return rename(c, "n", ids, `SELECT shelf FROM notes WHERE id = $1`, func(shelf string) bool { return placeOf(shelf).shelf(c.Project.ID) == shelf })
}

// KeepRunsApart is [KeepApart] for the ids of runs.
func KeepRunsApart(c *op.Call, ids ...*string) error {
	return rename(c, "r", ids, `SELECT project_id FROM runs WHERE id = $1`, func(projectID string) bool { return projectID == c.Project.ID })
}

func rename(c *op.Call, prefix string, ids []*string, selectHolder string, ours func(holder string) bool) error {
	for _, id := range ids {
		if *id == "" {
			continue
		}
		holder, found, err := db.One(c.Tx, db.Column[string], selectHolder, *id)
		if err != nil {
			return err
		}
		if found && !ours(holder) {
			*id = db.DerivedID(prefix, *id+" in "+c.Project.ID)
		}
	}
	return nil
}

// keepApart renames the note and all that it refers to. Only a copy follows its runs: any other note may
// rightly cite a run of another project, and would gain its evidence twice.
func (r *Record) keepApart(c *op.Call, restates []string) error {
	original, notes := r.ID, []*string{&r.ID, &r.Replaces, &r.ReplacedBy, &r.ToReplace, &r.CopyOf}
	for i := range restates {
		notes = append(notes, &restates[i])
	}
	if err := KeepApart(c, notes...); err != nil || r.ID == original {
		return err
	}
	runs := []*string{&r.Source.Run, &r.Occasion}
	for i := range r.Events {
		runs = append(runs, &r.Events[i].Source)
	}
	return KeepRunsApart(c, runs...)
}
