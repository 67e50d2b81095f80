package note

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/afterword/afterword"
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

// replace ends a note in favour of its successor.
func replace(c *op.Call, older, successor *Record, by Ender, reason string) error {
	return Update(c, older, func() {
		older.State, older.ReplacedBy, older.EndedBy, older.Reason = afterword.StateSuperseded, successor.ID, by, reason
	})
}

// activate makes a note the active one under its key, and carries out the replacement that it proposed.
func activate(c *op.Call, r *Record, by Ender) error {
	older, err := predecessor(c, r, "")
	if err == nil && older == nil && r.ToReplace != "" {
		older, err = selectOne(c, `id = $1 AND state <> 'superseded'`, r.ToReplace)
	}
	if err != nil {
		return err
	}
	if older != nil && older.State != afterword.StateActive && older.ID != r.ToReplace {
		older = nil
	}
	err = Update(c, r, func() {
		r.State, r.ToReplace = afterword.StateActive, ""
		if older != nil {
			r.Replaces = cmp.Or(r.Replaces, older.ID)
		}
	})
	if err != nil || older == nil {
		return err
	}
	if err := mayChange(c, older); err != nil {
		return err
	}
	return replace(c, older, r, by, r.Reason)
}

// Supersede writes an entry in the place of a note, on that note's shelf. If the entry repeats another live note,
// that one becomes the successor.
func Supersede(c *op.Call, older *Record, entry Entry) (*Record, error) {
	if err := refuseReplaced(older); err != nil {
		return nil, err
	}
	entry.Scope = afterword.ScopeProject
	fresh, err := build(c, entry)
	if err != nil {
		return nil, err
	}
	if fresh.place(older.Shelf); needsAcceptance(c, fresh) {
		fresh.State = afterword.StateProposed
	}
	same, err := findSame(c, fresh)
	if err != nil {
		return nil, err
	}
	if same == nil || same.ID == older.ID || same.State != afterword.StateActive || fresh.State != afterword.StateActive {
		return fresh, create(c, fresh, older, entry)
	}
	if err := mayChange(c, older); err != nil {
		return nil, err
	}
	err = Update(c, same, func() { same.Replaces, same.Key = cmp.Or(same.Replaces, older.ID), cmp.Or(same.Key, older.Key) })
	if err != nil {
		return nil, err
	}
	return same, replace(c, older, same, entry.ender(), entry.Reason)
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

// retireCopies keeps workers from going on with a note that their project has dropped.
func retireCopies(c *op.Call, original *Record) error {
	copies, err := Select(c, `digest = $1 AND state = 'active'`, Digest(afterword.KindLearning, original.Text))
	for _, r := range copies {
		if r.CopyOf == original.ID && r.Worker != "" && err == nil {
			err = Retire(c, r, ByLearner, "the note that it was copied from is "+string(original.State))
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
		_, err = AddEvent(c, r, Event{Kind: Restored, Source: fmt.Sprintf("%s (%d)", CallerSource(c), len(r.Events)+1)})
	}
	return err
}

// Reshelve moves a note, as from a notebook to its project or from a project to its org. If the same note is live
// there already, that one replaces it, and is returned.
func Reshelve(c *op.Call, r *Record, shelf string) (*Record, error) {
	moved := *r
	moved.place(shelf)
	if err := cmp.Or(mayChange(c, &moved), lockShelf(c, &moved)); err != nil {
		return nil, err
	}
	same, err := findSame(c, &moved)
	if err != nil {
		return nil, err
	}
	if same != nil && same.ID != r.ID && same.Live() && r.Live() {
		if same.State == afterword.StateProposed && r.State == afterword.StateActive {
			if err := activate(c, same, BySomeone); err != nil {
				return nil, err
			}
		}
		return same, replace(c, r, same, BySomeone, "the same note was already there")
	}
	if err := Update(c, r, func() { r.Shelf = shelf }); err != nil {
		return nil, err
	}
	return settleKey(c, r)
}

// settleKey leaves one active note under the key of a note that has come from elsewhere: the newer, which it returns.
func settleKey(c *op.Call, arrived *Record) (*Record, error) {
	if arrived.State != afterword.StateActive {
		return arrived, nil
	}
	holder, err := predecessor(c, arrived, "")
	if err != nil || holder == nil || holder.State != afterword.StateActive {
		return arrived, err
	}
	newer, older := arrived, holder
	if holder.CreatedAt.After(arrived.CreatedAt) {
		newer, older = holder, arrived
	}
	if err := Update(c, newer, func() { newer.Replaces = cmp.Or(newer.Replaces, older.ID) }); err != nil {
		return nil, err
	}
	return newer, replace(c, older, newer, BySomeone, "a newer note has the same key")
}
