package note

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
)

// exported is a note's line in an export.
type exported struct {
	afterword.Note
	Traits
	Org      string  `json:"org,omitempty"`
	Evidence []Event `json:"evidence,omitempty"`
	// Confidence hides the note's own, which follows from the rest and would make two exports of one store differ.
	Confidence *float64 `json:"confidence,omitempty"`
}

// place is a shelf without its project's id, which differs between stores.
type place struct {
	Scope  afterword.Scope `json:"scope"`
	Org    string          `json:"org,omitempty"`
	Worker string          `json:"worker,omitempty"`
}

func placeOf(shelf string) place {
	var r Record
	r.place(shelf)
	if r.Scope == afterword.ScopeOrg {
		return place{Scope: r.Scope, Org: strings.TrimPrefix(shelf, orgPrefix)}
	}
	return place{Scope: r.Scope, Worker: r.Worker}
}

func (p place) shelf(projectID string) string {
	switch {
	case p.Scope == afterword.ScopeGlobal:
		return globalShelf
	case p.Scope == afterword.ScopeOrg:
		return OrgShelf(p.Org)
	case p.Worker != "":
		return NotebookShelf(projectID, p.Worker)
	}
	return ProjectShelf(projectID)
}

func exportNotes(c *op.Call, emit func(exported) error) error {
	return Each(c, func(r *Record) error {
		for i, event := range r.Events {
			if event.ProjectID == r.ProjectID {
				r.Events[i].ProjectID = ""
			}
		}
		return emit(exported{Note: r.Note, Traits: r.Traits, Org: placeOf(r.Shelf).Org, Evidence: r.Events})
	}, `project_id = $1`, c.Project.ID)
}

func checkNote(line exported) error {
	_, err := Tidy(afterword.Draft{
		Text: line.Text, Kind: line.Kind, Scope: line.Scope, Key: line.Key, Tags: line.Tags, Files: line.Files,
		Quote: line.Source.Quote, Ref: line.Source.Ref, Trigger: line.Trigger,
	})
	switch {
	case err != nil:
		return err
	case line.ID == "" || line.Kind == "" || line.CreatedAt.IsZero():
		return afterword.Errorf(afterword.Invalid, "an exported note needs its id, kind and created_at")
	case len(line.ID) > 64 || strings.ContainsFunc(line.ID, func(char rune) bool { return char <= ' ' || char > '~' }):
		return afterword.Errorf(afterword.Invalid, "%.70q is not a note's id", line.ID)
	case line.Scope == afterword.ScopeOrg && line.Org == "":
		return afterword.Errorf(afterword.Invalid, "a note of the org scope needs its org")
	}
	return suggest.OneOf("state", line.State, states()...)
}

// importNote keeps the note's id and state. A note that is there already stays as it is, so nothing is revived.
func importNote(c *op.Call, line exported) (bool, error) {
	r := &Record{Note: line.Note, Traits: line.Traits, ProjectID: c.Project.ID, Events: line.Evidence}
	r.Start, r.Occurrences = min(1, cmp.Or(max(0, r.Start), startFor(r.Source.Channel))), max(1, r.Occurrences)
	r.place(place{Scope: line.Scope, Org: line.Org, Worker: line.Worker}.shelf(c.Project.ID))
	for i := range r.Events {
		r.Events[i].ProjectID = cmp.Or(r.Events[i].ProjectID, c.Project.ID)
	}
	if err := cmp.Or(mayChange(c, r), lockShelf(c, r)); err != nil {
		return false, err
	}
	if !c.Principal.Has(op.RoleAdmin) {
		r.Source.Actor = author(c, r.Source.Actor, r.Source.Channel)
	}
	if _, known, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM notes WHERE id = $1`, r.ID); err != nil || known {
		return false, err
	}
	if purged, err := buried(c, r); err != nil || purged {
		return false, err
	}
	if r.Live() {
		if repeat, err := repeatsLocal(c, r); err != nil || repeat {
			return false, err
		}
	}
	if err := Insert(c, r); err != nil {
		return false, err
	}
	return true, settleImported(c, r)
}

// repeatsLocal reports whether this store came to the same note by itself, and still has it or has ended it since.
func repeatsLocal(c *op.Call, r *Record) (bool, error) {
	same, err := findSame(c, r)
	if err != nil || same == nil || same.Kind == afterword.KindPreference && same.Source.Actor != r.Source.Actor {
		return false, err
	}
	if same.Live() {
		return true, nil
	}
	// An earlier version of the imported note itself, as when a key went back to an old value, is no bar.
	history, err := History(c, same)
	last := history[len(history)-1]
	return same.EndedBy == BySomeone && (last.State != afterword.StateSuperseded || last.ReplacedBy == ""), err
}

// settleImported carries over a replacement that was made in the other store.
func settleImported(c *op.Call, r *Record) error {
	if r.Replaces != "" {
		older, err := selectOne(c, `id = $1 AND shelf = $2 AND state <> 'superseded'`, r.Replaces, r.Shelf)
		if err != nil {
			return err
		}
		if older != nil {
			if err := replace(c, older, r, BySomeone, r.Reason); err != nil {
				return err
			}
		}
	}
	if r.Kind == afterword.KindPreference {
		return nil // each person's key is their own
	}
	_, err := settleKey(c, r)
	return err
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
	return op.Within("the mark", line.Mark, 2*maxName)
}

func importTombstone(c *op.Call, line tombstone) (bool, error) {
	var r Record
	r.place(line.shelf(c.Project.ID))
	if err := mayWrite(c, &r); err != nil {
		return false, err
	}
	return bury(c, line.Mark, r.Shelf)
}

// move gives another project's notes to the call's.
func move(c *op.Call, from string) error {
	err := Each(c, func(r *Record) error {
		// An earlier step may have superseded it.
		r, err := selectOne(c, `id = $1`, r.ID)
		if err != nil {
			return err
		}
		r.ProjectID = c.Project.ID
		if r.Scope == afterword.ScopeProject {
			shelf := placeOf(r.Shelf).shelf(c.Project.ID)
			if _, err := Reshelve(c, r, shelf); err != nil {
				return err
			}
			return Update(c, r, func() { r.Shelf = shelf })
		}
		return Update(c, r, func() {})
	}, `project_id = $1`, from)
	if err != nil {
		return err
	}
	return cmp.Or(
		c.Exec(`UPDATE evidence SET project_id = $2 WHERE project_id = $1`, from, c.Project.ID),
		c.Exec(`INSERT INTO tombstones (mark, shelf, project_id) SELECT mark, replace(shelf, $1, $2), $2 FROM tombstones WHERE project_id = $1
			ON CONFLICT (mark, shelf) DO UPDATE SET project_id = excluded.project_id`, from, c.Project.ID),
		c.Exec(`DELETE FROM tombstones WHERE project_id = $1`, from),
	)
}
