package note

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Entry is something to be written as a note.
type Entry struct {
	wire.Finding
	// Stated marks a deliberate write. Unlike a learner's, it brings back a note that someone retired or purged.
	Stated bool
	// Silent keeps the note from webhooks, as for an import.
	Silent bool
	Lesson *afterword.Lesson
	CopyOf string
	// Occurrences is for an import that has counted already.
	Occurrences int
}

func (e Entry) ender() Ender {
	if e.Stated || e.Channel == wire.ChannelImport {
		return BySomeone
	}
	return ByLearner
}

// Write is the one way in which a note comes to be. It folds a duplicate, supersedes under a key, and leaves out what
// someone took out of use. The record is nil only for a note that was purged.
func Write(c *op.Call, entry Entry) (*Record, wire.Outcome, error) {
	fresh, err := build(c, entry)
	if err != nil {
		return nil, "", err
	}
	same, err := findSame(c, fresh)
	switch {
	case err != nil:
		return nil, "", err
	case same != nil && same.Live():
		outcome, err := reinforce(c, same, fresh, entry)
		return same, outcome, err
	case same != nil && !entry.Stated && same.EndedBy == BySomeone:
		return same, wire.Suppressed, nil
	case same != nil && !entry.Stated && fresh.Occasion != "" && same.knowsOccasion(fresh.Occasion):
		return same, wire.Unchanged, nil
	case same != nil && same.State == afterword.StateRetired:
		return same, wire.Revived, relearn(c, same, fresh, entry)
	}
	if !entry.Stated {
		if purged, err := buried(c, fresh); err != nil || purged {
			return nil, wire.Suppressed, err
		}
	}
	older, err := predecessor(c, fresh, entry.Replaces)
	if err != nil {
		return nil, "", err
	}
	if older != nil && !entry.Stated && entry.Replaces == "" && overrules(older, fresh) {
		return older, wire.Suppressed, nil
	}
	return fresh, wire.Created, create(c, fresh, older, entry)
}

// build makes the record that an entry would become, and locks its shelf.
func build(c *op.Call, entry Entry) (*Record, error) {
	draft, err := Tidy(entry.Draft)
	if err != nil {
		return nil, err
	}
	shelf, err := ShelfFor(c, draft.Scope)
	if err != nil {
		return nil, err
	}
	channel := cmp.Or(entry.Channel, c.Caller.Channel)
	r := &Record{ProjectID: c.Project.ID}
	r.Note = afterword.Note{
		ID: db.NewID("n"), Kind: draft.Kind, Text: draft.Text, State: afterword.StateActive, Occurrences: max(1, entry.Occurrences),
		Tags: draft.Tags, Files: draft.Files, CreatedAt: c.Now, Key: draft.Key, Trigger: draft.Trigger, Reason: entry.Reason,
		Type: entry.Type, Category: entry.Category, Fingerprint: entry.Fingerprint, Tests: entry.Tests, Fix: entry.Fix, Lesson: entry.Lesson,
		Source: afterword.Source{
			Actor: author(c, entry.Author, channel), Channel: channel, Ref: draft.Ref, Quote: draft.Quote,
			Run: c.Caller.Run, Commit: c.Caller.Checkout.Commit, Branch: c.Caller.Checkout.Branch, File: entry.File,
		},
	}
	r.Traits = Traits{
		Start: min(1, cmp.Or(max(0, entry.Confidence), startFor(channel))), Lasting: entry.Lasting, Quiet: entry.Quiet,
		Occasion: cmp.Or(entry.Occasion, c.Caller.Run, draft.Ref), CopyOf: entry.CopyOf,
	}
	if entry.Stated {
		r.Occasion = cmp.Or(entry.Occasion, CallerSource(c))
	} else if channel == wire.ChannelImport {
		r.Occasion = entry.Occasion // a copy is no independent evidence
	}
	if !entry.At.IsZero() && entry.At.Before(c.Now) {
		r.CreatedAt = entry.At.UTC().Truncate(time.Millisecond)
	}
	r.place(shelf)
	if entry.Proposed || needsAcceptance(c, r) {
		r.State = afterword.StateProposed
	}
	if err := cmp.Or(mayChange(c, r), op.Within("the reason", r.Reason, MaxQuote), op.Within("the fix", r.Fix, MaxQuote),
		op.Within("the fingerprint", r.Fingerprint, maxName), op.Within("the occasion", r.Occasion, MaxQuote)); err != nil {
		return nil, err
	}
	return r, lockShelf(c, r)
}

// lockShelf has nothing to do for a shelf of the project, which the engine has locked.
func lockShelf(c *op.Call, r *Record) error {
	if r.Scope == afterword.ScopeProject {
		return nil
	}
	return c.Lock(r.Shelf)
}

// author lets only outside text, such as a review, be attributed to someone other than a token's holder.
func author(c *op.Call, claimed, channel string) string {
	if claimed != "" && (c.Principal.Name == "" || wire.Inferred(channel)) {
		return claimed
	}
	return c.Caller.Actor
}

// needsAcceptance keeps learners and agents from making rules, or reaching other projects, on their own word.
func needsAcceptance(c *op.Call, r *Record) bool {
	if wire.Inferred(r.Source.Channel) && (isRule(r.Kind) || r.Block) {
		return true
	}
	unquotedRule := isRule(r.Kind) && strings.TrimSpace(r.Source.Quote) == ""
	return c.Caller.Channel == wire.ChannelMCP && r.CopyOf == "" && (unquotedRule || r.Scope != afterword.ScopeProject)
}

// findSame returns the stored note that a fresh one repeats: a live one if there is one, else the newest.
func findSame(c *op.Call, fresh *Record) (*Record, error) {
	var candidates []*Record
	var err error
	if fresh.Fingerprint != "" {
		candidates, err = Select(c, `shelf = $1 AND fingerprint <> '' AND fingerprint = $2`, fresh.Shelf, fresh.Fingerprint)
	}
	if err == nil && len(candidates) == 0 {
		candidates, err = Select(c, `digest = $1 AND shelf = $2`, Digest(fresh.Kind, fresh.Text), fresh.Shelf)
	}
	// Two keys may hold the same words, and each keeps its own history. So may two conclusions.
	return likeliest(c, slices.DeleteFunc(candidates, func(r *Record) bool {
		return r.Key != "" && fresh.Key != "" && r.Key != fresh.Key || !reflect.DeepEqual(r.Lesson, fresh.Lesson)
	})), err
}

// likeliest returns the newest of the most current records, leaving other people's preferences to them.
func likeliest(c *op.Call, records []*Record) *Record {
	records = slices.DeleteFunc(records, func(r *Record) bool { return anothersPreference(c, r) })
	if len(records) == 0 {
		return nil
	}
	rank := func(r *Record) int {
		return slices.Index([]afterword.State{afterword.StateRetired, afterword.StateProposed, afterword.StateActive}, r.State)
	}
	return slices.MaxFunc(records, func(a, b *Record) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Num, b.Num)) })
}

// predecessor returns the note that a record takes the place of: the one named, else the holder of its key.
func predecessor(c *op.Call, r *Record, id string) (*Record, error) {
	if id != "" {
		older, err := GetForUpdate(c, id)
		if err != nil {
			return nil, err
		}
		return older, refuseReplaced(older)
	}
	if r.Key == "" {
		return nil, nil
	}
	holders, err := Select(c, `shelf = $1 AND key <> '' AND key = $2 AND state <> 'superseded' AND id <> $3`, r.Shelf, r.Key, r.ID)
	return likeliest(c, holders), err
}

// overrules reports whether a person's act on a key, retiring or rewriting its note, stands against a learner.
func overrules(holder, fresh *Record) bool {
	return holder.State == afterword.StateRetired && holder.EndedBy == BySomeone ||
		wire.Inferred(fresh.Source.Channel) && !wire.Inferred(holder.Source.Channel)
}

// create stores a fresh record in the place of an older one, if there is one. A proposal replaces nothing yet.
func create(c *op.Call, fresh, older *Record, entry Entry) error {
	replacing := older != nil && fresh.State == afterword.StateActive
	if older != nil {
		if err := mayChange(c, older); err != nil {
			return err
		}
		if replacing {
			fresh.Replaces = older.ID
		} else {
			fresh.ToReplace = older.ID
		}
	}
	if err := cmp.Or(appraise(c, fresh), Insert(c, fresh)); err != nil {
		return err
	}
	if replacing {
		if err := replace(c, older, fresh, entry.ender(), entry.Reason); err != nil {
			return err
		}
	}
	if entry.Silent || fresh.Worker != "" {
		return nil
	}
	if fresh.Lesson != nil {
		c.Announce(op.EventLesson, fresh.Note)
	} else {
		c.Announce(op.EventNote, fresh.Note)
	}
	return nil
}

func (r *Record) knowsOccasion(occasion string) bool {
	return occasion == r.Occasion || r.hasEvent(Relearned, occasion)
}

// reinforce folds a repeat into a live note.
func reinforce(c *op.Call, same, fresh *Record, entry Entry) (wire.Outcome, error) {
	independent := fresh.Occasion != "" && !same.knowsOccasion(fresh.Occasion)
	// What could not make an active note cannot strengthen or alter one either.
	if fresh.State == afterword.StateProposed && same.State == afterword.StateActive || !independent && !entry.Stated {
		return wire.Unchanged, nil
	}
	if entry.Stated && (fresh.Trigger != afterword.Trigger{} || len(fresh.Files) > 0) {
		if err := mayChange(c, same); err != nil {
			return "", err
		}
	}
	err := Update(c, same, func() {
		same.Occurrences++
		same.Key = cmp.Or(same.Key, fresh.Key)
		if entry.Stated {
			same.adopt(fresh)
		}
	})
	if err == nil && independent {
		_, err = AddEvent(c, same, Event{Kind: Relearned, Source: fresh.Occasion})
	}
	vouched := same.State == afterword.StateProposed && c.Caller.Channel != wire.ChannelMCP
	if err == nil && fresh.State == afterword.StateActive && (vouched || same.State == afterword.StateActive && fresh.Key != "") {
		err = activate(c, same, entry.ender())
	}
	return wire.Reinforced, err
}

// adopt adds what a repeat says that the note lacked.
func (r *Record) adopt(repeat *Record) {
	keep := func(name string) string { return name }
	r.Tags = distinct(slices.Concat(r.Tags, repeat.Tags), keep)
	r.Files = distinct(slices.Concat(r.Files, repeat.Files), keep)
	r.WhenCommand, r.WhenFile = cmp.Or(repeat.WhenCommand, r.WhenCommand), cmp.Or(repeat.WhenFile, r.WhenFile)
	r.Block = r.Block || repeat.Block
	r.Source.Quote, r.Source.Ref = cmp.Or(r.Source.Quote, repeat.Source.Quote), cmp.Or(r.Source.Ref, repeat.Source.Ref)
	r.Quiet = false
}

// relearn brings back a retired note that was written again.
func relearn(c *op.Call, same, fresh *Record, entry Entry) error {
	if err := mayChange(c, same); err != nil {
		return err
	}
	same.Unaccepted = fresh.State == afterword.StateProposed || same.Unaccepted && c.Caller.Channel == wire.ChannelMCP
	if err := Revive(c, same); err != nil {
		return err
	}
	_, err := reinforce(c, same, fresh, entry)
	return err
}
