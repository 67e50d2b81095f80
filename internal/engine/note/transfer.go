package note

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// exported is a note's line in an export.
type exported struct {
	afterword.Note
	Traits
	Org      string  `json:"org,omitempty"`
	Evidence []Event `json:"evidence,omitempty"`
	// Restates lists the ended notes that said the same. It tells a note that was stated again from a stale copy.
	Restates []string `json:"restates,omitempty"`
	// Confidence hides the note's own, which follows from the rest and would make two exports of one store differ.
	Confidence *float64 `json:"confidence,omitempty"`
}

func exportNotes(c *op.Call, emit func(exported) error) error {
	shelves, err := shelvesOf(c, c.Project.ID)
	for i := 0; err == nil && i < len(shelves); i++ {
		err = exportShelf(c, shelves[i], emit)
	}
	return err
}

func exportShelf(c *op.Call, shelf string, emit func(exported) error) error {
	ended := map[string][]string{} // by digest, and by fingerprint
	err := c.Each(func(row db.Row) error {
		var id, digest, fingerprint string
		err := row.Scan(&id, &digest, &fingerprint)
		if ended[digest] = append(ended[digest], id); fingerprint != "" {
			ended[fingerprint] = append(ended[fingerprint], id)
		}
		return err
	}, `SELECT id, digest, fingerprint FROM notes WHERE shelf = $1 AND state IN ('retired', 'superseded')`, shelf)
	if err != nil {
		return err
	}
	return eachOn(c, shelf, func(r *Record) error {
		line := exported{Note: r.Note, Traits: r.Traits, Org: placeOf(shelf).Org, Evidence: r.Events}
		for i, event := range line.Evidence {
			if event.ProjectID == r.ProjectID {
				line.Evidence[i].ProjectID = ""
			}
		}
		if r.Live() && len(ended) > 0 {
			line.Restates = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ended[Digest(r.Kind, r.Text)], ended[r.Fingerprint]))))
		}
		return emit(line)
	}, `project_id = $3`, c.Project.ID)
}

func (line exported) draft() afterword.Draft {
	return afterword.Draft{
		Text: line.Text, Kind: line.Kind, Scope: line.Scope, Key: line.Key, Tags: line.Tags, Files: line.Files,
		Quote: line.Source.Quote, Ref: line.Source.Ref, Trigger: line.Trigger,
	}
}

func checkNote(line exported) error {
	_, err := tidy(line.draft())
	switch {
	case err != nil:
		return err
	case line.ID == "" || line.Kind == "" || line.CreatedAt.IsZero():
		return afterword.Errorf(afterword.Invalid, "an exported note needs its id, kind and created_at")
	case line.Scope == afterword.ScopeOrg && line.Org == "":
		return afterword.Errorf(afterword.Invalid, "a note of the org scope needs its org")
	}
	for _, event := range line.Evidence {
		err = cmp.Or(err, op.Within("the evidence's kind and source", string(event.Kind)+event.Source, 2*maxName))
	}
	return cmp.Or(op.CheckID("a note's", line.ID), err, suggest.OneOf("state", line.State, states()...), (&Record{Note: line.Note}).checkLimits(),
		op.Within("the org or worker", line.Org+line.Worker, maxName))
}

// record returns the note that the line becomes in the call's project.
func (line exported) record(c *op.Call) *Record {
	r := &Record{Note: line.Note, Traits: line.Traits, ProjectID: c.Project.ID, Events: line.Evidence}
	r.Start, r.Occurrences = min(1, cmp.Or(max(0, r.Start), startFor(r.Source.Channel))), max(1, r.Occurrences)
	r.place(place{Scope: line.Scope, Org: line.Org, Worker: line.Worker}.shelf(c.Project.ID))
	for i := range r.Events {
		r.Events[i].ProjectID = cmp.Or(r.Events[i].ProjectID, c.Project.ID)
	}
	if !r.Live() {
		r.EndedBy = cmp.Or(r.EndedBy, BySomeone)
	}
	if !wire.Inferred(r.Source.Channel) || r.Source.Actor == "" {
		r.Source.Actor = c.ImportedAuthor(r.Source.Actor)
	}
	return r
}

func admitNote(c *op.Call, line exported) ([]afterword.ImportClaim, error) {
	return nil, mayChange(c, line.record(c))
}

// importNote keeps the note's id and state. It never revives a note, nor retires one.
func importNote(c *op.Call, line exported) (bool, error) {
	r := line.record(c)
	if err := cmp.Or(mayChange(c, r), lockShelf(c, r), r.keepApart(c, line.Restates)); err != nil {
		return false, err
	}
	if known, err := selectOne(c, `id = $1`, r.ID); err != nil {
		return false, err
	} else if known != nil {
		return false, catchUp(c, known, r)
	}
	if purged, err := buried(c, r); err != nil || purged {
		return false, err
	}
	same, err := localTwin(c, r, line.Restates)
	switch {
	case err != nil:
		return false, err
	case same != nil:
		return false, carryReplacement(c, r.Replaces, same, r.Reason)
	}
	if err := cmp.Or(insert(c, r), carryReplacement(c, r.Replaces, r, r.Reason)); err != nil {
		return false, err
	}
	_, err = settleKey(c, r)
	return true, err
}

// localTwin returns the note that keeps a live one out: this store came to the same by itself, and still has it or
// has ended it for good.
func localTwin(c *op.Call, r *Record, restates []string) (*Record, error) {
	if !r.Live() {
		return nil, nil
	}
	found, err := twins(c, r)
	return mostCurrent(slices.DeleteFunc(found, func(same *Record) bool {
		known := same.ID == r.Replaces || same.ID == r.ToReplace || same.ToReplace == r.ID || !same.Live() && slices.Contains(restates, same.ID)
		return known || othersPreference(same, r) || !same.Live() && same.EndedBy != BySomeone
	})), err
}

// carryReplacement repeats here a replacement that was made in the other store, unless it would close a circle.
func carryReplacement(c *op.Call, olderID string, successor *Record, reason string) error {
	if olderID == "" || olderID == successor.ID {
		return nil
	}
	older, err := selectOne(c, `id = $1 AND shelf = $2 AND state <> 'superseded'`, olderID, successor.Shelf)
	if err != nil || older == nil {
		return err
	}
	history, err := History(c, successor)
	if err != nil || history[len(history)-1].ID == olderID {
		return err
	}
	return replace(c, older, successor, BySomeone, reason)
}

// catchUp gives a note that is here already what has since happened to it elsewhere, and cannot be undone: its
// evidence and its replacement.
func catchUp(c *op.Call, known, theirs *Record) error {
	if known.Shelf != theirs.Shelf {
		return nil
	}
	for _, event := range theirs.Events {
		if _, err := AddEvent(c, known, event); err != nil {
			return err
		}
	}
	if theirs.ReplacedBy == "" || known.State == afterword.StateSuperseded {
		return nil
	}
	successor, err := selectOne(c, `id = $1`, theirs.ReplacedBy)
	if err != nil || successor == nil {
		return err // its own line, further on, does it
	}
	return carryReplacement(c, known.ID, successor, theirs.Reason)
}
