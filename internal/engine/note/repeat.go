package note

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// twins returns the other notes on a record's shelf that are the same note, in any state. It locks the shelf.
func twins(c *op.Call, r *Record) (found []*Record, err error) {
	if err = lockShelf(c, r); err == nil && r.Fingerprint != "" {
		found, err = Select(c, `shelf = $1 AND fingerprint <> '' AND fingerprint = $2`, r.Shelf, r.Fingerprint)
	}
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(found, (*Record).Live) {
		alike, err := Select(c, `digest = $1 AND shelf = $2`, Digest(r.Kind, r.Text), r.Shelf)
		if err != nil {
			return nil, err
		}
		found = append(found, alike...)
	}
	// Two keys may hold the same words, and each keeps its own history. So may two conclusions.
	return slices.DeleteFunc(found, func(other *Record) bool {
		return other.ID == r.ID || other.Key != "" && r.Key != "" && other.Key != r.Key ||
			!reflect.DeepEqual(other.Lesson, r.Lesson) || belongsToAnother(c, other, r)
	}), nil
}

// findSame returns the stored note that a record repeats: a live one if there is one, else the newest.
func findSame(c *op.Call, r *Record) (*Record, error) {
	found, err := twins(c, r)
	return mostCurrent(found), err
}

// belongsToAnother keeps people's preferences apart on a server, where each is briefed only to its author.
func belongsToAnother(c *op.Call, stored, r *Record) bool {
	return c.Principal.Name != "" && othersPreference(stored, r)
}

func othersPreference(stored, r *Record) bool {
	return stored.Kind == afterword.KindPreference && stored.Source.Actor != r.Source.Actor
}

// mostCurrent prefers an active note to a proposed, a retired and a superseded one, and then the newest.
func mostCurrent(records []*Record) *Record {
	if len(records) == 0 {
		return nil
	}
	rank := func(r *Record) int {
		return slices.Index([]afterword.State{afterword.StateRetired, afterword.StateProposed, afterword.StateActive}, r.State)
	}
	return slices.MaxFunc(records, func(a, b *Record) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Num, b.Num)) })
}

// repeat deals with an entry that says what a stored note says. Created means that it needs a note of its own after all.
func repeat(c *op.Call, same, fresh *Record, entry Entry) (wire.Outcome, error) {
	switch {
	case same.Live():
		return reinforce(c, same, fresh, entry)
	case !entry.Stated && same.EndedBy == BySomeone:
		return wire.Suppressed, nil
	case !entry.Stated && fresh.Occasion != "" && same.knowsOccasion(fresh.Occasion):
		return wire.Unchanged, nil
	case same.State == afterword.StateSuperseded:
		return wire.Created, nil
	}
	same.Unaccepted = fresh.State == afterword.StateProposed || same.Unaccepted && !vouchesFor(c, same)
	if err := Revive(c, same); err != nil {
		return "", err
	}
	_, err := reinforce(c, same, fresh, entry)
	return wire.Revived, err
}

func (r *Record) knowsOccasion(occasion string) bool {
	return occasion == r.Occasion || r.hasEvent(Relearned, occasion)
}

// vouchesFor reports whether the caller, by writing an active note that says the same, accepts a proposal.
// An agent can only complete an agent's, as by adding the user's words.
func vouchesFor(c *op.Call, proposal *Record) bool {
	return c.Caller.Channel != wire.ChannelMCP || proposal.Source.Channel == wire.ChannelMCP
}

// independent reports whether a repeat is evidence: it has a new occasion, and is no echo of what its run was shown.
func independent(c *op.Call, same, fresh *Record) (bool, error) {
	if fresh.Occasion == "" || same.knowsOccasion(fresh.Occasion) {
		return false, nil
	}
	if c.Caller.Run == "" || wire.Inferred(fresh.Source.Channel) || fresh.Source.Channel == wire.ChannelStatement {
		return true, nil
	}
	_, shown, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM run_notes WHERE run_id = $1 AND note_id = $2 AND shown = 1`, c.Caller.Run, same.ID)
	return !shown, err
}

// reinforce folds a repeat into a live note.
func reinforce(c *op.Call, same, fresh *Record, entry Entry) (wire.Outcome, error) {
	if fresh.State == afterword.StateProposed && same.State == afterword.StateActive {
		return wire.Unchanged, nil // what could not make an active note cannot strengthen or alter one
	}
	evidence, err := independent(c, same, fresh)
	if err != nil || !evidence && !entry.Stated {
		return wire.Unchanged, err
	}
	if entry.Stated && (fresh.Trigger != afterword.Trigger{} || len(fresh.Files) > 0) {
		if err := mayChange(c, same); err != nil {
			return "", err
		}
	}
	err = Update(c, same, func() {
		same.Occurrences++
		if entry.Stated {
			same.adopt(fresh)
		}
	})
	if err == nil && evidence {
		_, err = AddEvent(c, same, Event{Kind: Relearned, Source: fresh.Occasion})
	}
	if err == nil && fresh.State == afterword.StateActive && (same.State == afterword.StateActive || vouchesFor(c, same)) {
		err = activate(c, same, entry.ender())
	}
	return wire.Reinforced, err
}

// adopt adds what a repeat says that the note lacked.
func (r *Record) adopt(repeat *Record) {
	union := func(a, b []string) []string {
		all := distinct(slices.Concat(a, b), func(name string) string { return name })
		return all[:min(len(all), maxNames)]
	}
	r.Key, r.Tags, r.Files = cmp.Or(r.Key, repeat.Key), union(r.Tags, repeat.Tags), union(r.Files, repeat.Files)
	r.WhenCommand, r.WhenFile = cmp.Or(repeat.WhenCommand, r.WhenCommand), cmp.Or(repeat.WhenFile, r.WhenFile)
	r.Block = r.Block || repeat.Block
	r.Source.Quote, r.Source.Ref = cmp.Or(r.Source.Quote, repeat.Source.Quote), cmp.Or(r.Source.Ref, repeat.Source.Ref)
	r.Quiet = false
}
