package note

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

func refuseReplaced(r *Record) error {
	if r.State != afterword.StateSuperseded {
		return nil
	}
	if r.ReplacedBy == "" {
		return afterword.Errorf(afterword.Conflict, "note %s was replaced by a note that has since been purged; write a new one", r.ID)
	}
	return afterword.Errorf(afterword.Conflict, "note %s was already replaced by %s; act on that one", r.ID, r.ReplacedBy)
}

// replace ends a note in favour of its successor, and links the two.
func replace(c *op.Call, older, successor *Record, by Ender, reason string) error {
	if err := mayChange(c, older); err != nil {
		return err
	}
	if successor.Replaces == "" {
		if err := Update(c, successor, func() { successor.Replaces = older.ID }); err != nil {
			return err
		}
	}
	return Update(c, older, func() {
		older.State, older.ReplacedBy, older.EndedBy, older.Reason = afterword.StateSuperseded, successor.ID, by, reason
		older.ToReplace, older.Unaccepted = "", false
	})
}

// activate makes a note the active one under its key, and carries out the replacement that it proposed.
func activate(c *op.Call, r *Record, by Ender) error {
	if r.State != afterword.StateActive {
		older, err := selectOne(c, `id = $1 AND state <> 'superseded'`, r.ToReplace)
		if err := cmp.Or(err, Update(c, r, func() { r.State, r.ToReplace = afterword.StateActive, "" })); err != nil {
			return err
		}
		if older != nil {
			if err := replace(c, older, r, by, r.Reason); err != nil {
				return err
			}
		}
	}
	holder, err := keyHolder(c, r)
	if err != nil || holder == nil || holder.State != afterword.StateActive {
		return err
	}
	return replace(c, holder, r, by, r.Reason)
}

// Supersede writes an entry in the place of a note, on that note's shelf. If the entry repeats another live note,
// that one becomes the successor.
func Supersede(c *op.Call, older *Record, entry Entry) (*Record, error) {
	entry.Scope = afterword.ScopeProject
	fresh, err := build(c, entry)
	if err := cmp.Or(refuseReplaced(older), err); err != nil {
		return nil, err
	}
	if fresh.place(older.Shelf); needsAcceptance(c, fresh) {
		fresh.State = afterword.StateProposed
	}
	others, err := twins(c, fresh)
	if err != nil {
		return nil, err
	}
	successor := mostCurrent(slices.DeleteFunc(others, func(r *Record) bool { return r.ID == older.ID || !r.Live() }))
	switch {
	case successor == nil:
		successor, err = fresh, create(c, fresh, older, entry)
	case fresh.State == afterword.StateProposed || successor.State == afterword.StateProposed && !vouchesFor(c, successor):
		return nil, afterword.Errorf(afterword.Conflict, "note %s says that already, and is %s; only a person can put it in the place of %s",
			successor.ID, successor.State, older.ID)
	default:
		err = cmp.Or(mayChange(c, successor), Update(c, successor, func() { successor.adopt(fresh) }),
			replace(c, older, successor, entry.ender(), entry.Reason))
	}
	if err != nil || fresh.State == afterword.StateProposed {
		return successor, err
	}
	return successor, activate(c, successor, entry.ender())
}

// Retire takes a note out of use. Someone's retiring of a note that is already out makes it final for learners.
func Retire(c *op.Call, r *Record, by Ender, reason string) error {
	if err := cmp.Or(refuseReplaced(r), mayChange(c, r), op.Within("the reason", reason, MaxQuote)); err != nil {
		return err
	}
	if r.State == afterword.StateRetired && by != BySomeone {
		return nil
	}
	return Update(c, r, func() {
		if r.Live() {
			r.Unaccepted, r.Reason = r.State == afterword.StateProposed, ""
		}
		r.State, r.EndedBy, r.Reason = afterword.StateRetired, by, cmp.Or(strings.TrimSpace(reason), r.Reason)
	})
}

// copyDigests returns the digests that a note's copies in notebooks may have: a lesson is copied with its conclusion.
func (r *Record) copyDigests() []string {
	return []string{Digest(afterword.KindLearning, r.Text), Digest(afterword.KindLearning, brief.Statement(r.Note))}
}

// retireCopies keeps workers from going on with a note that their project has dropped.
func retireCopies(c *op.Call, original *Record) error {
	var args db.Args
	digests := db.List(&args, original.copyDigests())
	copies, err := Select(c, `digest IN `+digests+` AND state = 'active'`, args...)
	for _, r := range copies {
		if r.CopyOf == original.ID && r.Worker != "" && err == nil {
			err = cmp.Or(c.Lock(r.ProjectID), Retire(c, r, ByLearner, "the note that it was copied from is "+string(original.State)))
		}
	}
	return err
}

// Revive returns a retired note to the state that it had.
func Revive(c *op.Call, r *Record) error {
	if err := cmp.Or(refuseReplaced(r), mayChange(c, r)); err != nil || r.Live() {
		return err
	}
	faded, accepted := r.EndedBy == ByDecay || r.Confidence < c.Settings.PruneThreshold, !r.Unaccepted
	err := Update(c, r, func() { r.State, r.EndedBy, r.Reason, r.Unaccepted = afterword.StateProposed, "", "", false })
	if err == nil && accepted {
		err = activate(c, r, BySomeone)
	}
	if err == nil && faded {
		err = refresh(c, r)
	}
	return err
}

// refresh lifts a note to its starting confidence.
func refresh(c *op.Call, r *Record) error {
	_, err := AddEvent(c, r, Event{Kind: Restored, Source: fmt.Sprintf("%s (%d)", CallerSource(c), len(r.Events)+1)})
	return err
}
