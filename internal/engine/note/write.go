package note

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// LessonKeyPrefix starts the key of every lesson, and of nothing else.
const LessonKeyPrefix = "lesson:"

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
	if err != nil {
		return nil, "", err
	}
	if same != nil {
		if outcome, err := repeat(c, same, fresh, entry); err != nil || outcome != wire.Created {
			return same, outcome, err
		}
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

// build makes the record that an entry would become. It stores nothing.
func build(c *op.Call, entry Entry) (*Record, error) {
	draft, err := tidy(entry.Draft)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(draft.Key, LessonKeyPrefix) && entry.Lesson == nil {
		return nil, afterword.Errorf(afterword.Invalid, "keys that start with %q belong to lessons: choose another, or use `afterword lesson`", LessonKeyPrefix)
	}
	shelf, err := shelfFor(c, draft.Scope)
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
		Occasion: occasion(c, entry, channel), CopyOf: entry.CopyOf,
	}
	if !entry.At.IsZero() && entry.At.Before(c.Now) {
		r.CreatedAt = entry.At.UTC().Truncate(time.Millisecond)
	}
	r.place(shelf)
	if entry.Proposed || needsAcceptance(c, r) {
		r.State = afterword.StateProposed
	}
	return r, cmp.Or(mayChange(c, r), r.checkLimits())
}

// occasion returns what tells this writing of a note from an independent one. Without one, a repeat is no evidence.
func occasion(c *op.Call, entry Entry, channel string) string {
	name := entry.Occasion
	switch {
	case entry.Stated:
		name = cmp.Or(name, CallerSource(c))
	case channel != wire.ChannelImport: // a copy proves nothing
		name = cmp.Or(name, c.Caller.Run, entry.Ref)
	}
	if len(name) > maxName {
		return Digest("", name)
	}
	return name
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

// predecessor returns the note that a record takes the place of: the one named, else the holder of its key.
func predecessor(c *op.Call, r *Record, id string) (*Record, error) {
	if id != "" {
		older, err := GetForUpdate(c, id)
		if err != nil {
			return nil, err
		}
		return older, refuseReplaced(older)
	}
	return keyHolder(c, r)
}

// keyHolder returns the most current of the other notes under a record's key that has no successor.
func keyHolder(c *op.Call, r *Record) (*Record, error) {
	if r.Key == "" {
		return nil, nil
	}
	holders, err := Select(c, `shelf = $1 AND key <> '' AND key = $2 AND state <> 'superseded' AND id <> $3`, r.Shelf, r.Key, r.ID)
	return mostCurrent(slices.DeleteFunc(holders, func(holder *Record) bool { return belongsToAnother(c, holder, r) })), err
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
	if err := cmp.Or(appraise(c, fresh), insert(c, fresh)); err != nil {
		return err
	}
	if entry.Stated {
		if err := unbury(c, fresh); err != nil {
			return err
		}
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
