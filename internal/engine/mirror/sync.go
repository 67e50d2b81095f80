package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/edits"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/wire"
)

// syncing is one sync in progress.
type syncing struct {
	*mirrored
	wire.SyncFileRequest
	counts wire.SyncCounts
	// before and now hold the keys of the copy's entries.
	before, now map[string]bool
	// unwritten are the entries that need a new note.
	unwritten []wire.FileEntry
}

func syncFile(c *op.Call, request wire.SyncFileRequest) (wire.SyncCounts, error) {
	m, err := load(c, request.Path, len(request.Entries))
	if err != nil {
		return wire.SyncCounts{}, err
	}
	s := syncing{mirrored: m, SyncFileRequest: request, now: map[string]bool{}}
	if s.before, err = heldBefore(c, request); err != nil {
		return s.counts, err
	}
	s.Force = s.Force || s.before == nil
	for _, entry := range request.Entries {
		if err := s.follow(entry); err != nil {
			return s.counts, err
		}
	}
	if err := s.replaceAndRetire(); err != nil {
		return s.counts, err
	}
	return s.counts, saveCopy(c, storedCopy{request.FileCopy, slices.Sorted(maps.Keys(s.now))})
}

// follow brings the note of an entry up to date, or sets the entry aside for a new one.
func (s *syncing) follow(entry wire.FileEntry) error {
	k := key(entry.Text)
	if s.now[k] {
		return nil
	}
	s.now[k] = true
	r, err := s.find(entry, k)
	if r != nil && r.Text != entry.Text {
		s.now[key(r.Text)] = true // an export words its note differently
	}
	switch appeared := s.Force || !s.before[k]; {
	case err != nil:
		return err
	case r == nil:
		return s.setAside(entry)
	case r.Live():
		s.counts.Unchanged++
		return s.keep(r, entry, appeared)
	case r.EndedBy == note.BySomeone, r.EndedBy == note.ByDecay && !entry.Guidance && !saidAgain(r, entry):
		s.counts.Unchanged++
		return nil
	case r.EndedBy == note.ByLearner && !appeared:
		s.counts.Behind++
		return nil
	case r.State == afterword.StateSuperseded:
		return s.setAside(entry)
	}
	s.counts.Added++
	if err := note.Revive(s.call, r); err != nil {
		return err
	}
	return s.keep(r, entry, true)
}

func (s *syncing) setAside(entry wire.FileEntry) error {
	known, err := s.knownFirstHand(entry)
	if known {
		s.counts.Unchanged++
	} else {
		s.unwritten = append(s.unwritten, entry)
	}
	return err
}

// knownFirstHand reports whether the entry only restates, in other words, a run or a note that is or was in the project.
func (s *syncing) knownFirstHand(entry wire.FileEntry) (bool, error) {
	id := cmp.Or(entry.FailedRun, entry.Exported)
	if id == "" {
		return false, nil
	}
	_, known, err := db.One(s.call.Tx, db.Column[int], `SELECT 1 FROM runs WHERE id = $1 AND project_id = $2
		UNION ALL SELECT 1 FROM notes WHERE id = $1 AND shelf = $3
		UNION ALL SELECT 1 FROM tombstones WHERE mark = $1 AND project_id = $2`, id, s.call.Project.ID, s.shelf)
	return known, err
}

// saidAgain reports whether the entry is dated after the last news of its note.
func saidAgain(r *note.Record, entry wire.FileEntry) bool {
	last := r.CreatedAt
	if len(r.Events) > 0 {
		last = r.Events[len(r.Events)-1].At
	}
	return !entry.Date.IsZero() && project.Day(entry.Date) > project.Day(last)
}

// keep ties a live note to the entry. One that a person stated stays theirs, so removing the entry leaves it alone.
func (s *syncing) keep(r *note.Record, entry wire.FileEntry, appeared bool) error {
	if entry.Exported == r.ID {
		return nil // the file follows the note, not the note the file
	}
	fromFile := r.Source.Channel == wire.ChannelFile || r.Source.Channel == wire.ChannelLoop
	if own := r.Source.File == s.Path; own && r.Lasting != entry.Guidance || !own && fromFile && appeared {
		if err := note.Update(s.call, r, func() { r.Source.File, r.Lasting = s.Path, entry.Guidance }); err != nil {
			return err
		}
	}
	if !saidAgain(r, entry) {
		return nil
	}
	_, err := note.AddEvent(s.call, r, note.Event{Kind: note.Relearned, Source: fmt.Sprintf("%s of %s", s.Path, entry.Date.Format("2006-01-02"))})
	return err
}

// removed returns the live notes whose entries this copy has lost.
func (s *syncing) removed() []*note.Record {
	var all []*note.Record
	for i, r := range s.all {
		switch k := s.keys[i]; {
		case !r.Live() || s.now[k]:
		case s.Force || s.before[k]:
			all = append(all, r)
		default:
			s.counts.Behind++
		}
	}
	return all
}

func (s *syncing) replaceAndRetire() error {
	removed := s.removed()
	newTexts, oldTexts, ended := make([]string, len(s.unwritten)), make([]string, len(removed)), map[string]bool{}
	for i, entry := range s.unwritten {
		newTexts[i] = entry.Text
	}
	for i, r := range removed {
		oldTexts[i], ended[key(r.Text)] = r.Text, true
	}
	edited := edits.Pair(newTexts, oldTexts)
	for i, entry := range s.unwritten {
		var older *note.Record
		if at, ok := edited[i]; ok {
			older = removed[at]
		}
		if err := s.write(entry, older); err != nil {
			return fmt.Errorf("%s, line %d: %w", s.Path, entry.Line, err)
		}
	}
	for _, r := range removed {
		if r.Live() {
			s.counts.Retired++
			if err := note.Retire(s.call, r, note.ByLearner, "its entry was removed from "+s.Path); err != nil {
				return err
			}
		}
	}
	return reopenOthers(s.call, s.Path, ended)
}

// write makes the note of an entry, in place of an older one if that is not nil.
func (s *syncing) write(entry wire.FileEntry, older *note.Record) error {
	if entry.Kind == afterword.KindConstraint || entry.Kind == afterword.KindPreference || entry.Kind == afterword.KindLesson {
		return afterword.Errorf(afterword.Invalid, "an entry of a memory file cannot be a %s", entry.Kind)
	}
	finding := wire.Finding{
		Draft:   afterword.Draft{Text: entry.Text, Kind: entry.Kind, Ref: fmt.Sprintf("%s:%d", s.Path, entry.Line)},
		Channel: wire.ChannelFile, File: s.Path, At: entry.Date, Lasting: entry.Guidance, Quiet: entry.Quiet,
		// An edit that is undone is a new occasion, although its words are old.
		Occasion: db.NewID("sync"),
	}
	if older != nil {
		finding.Replaces, finding.Reason = older.ID, "its entry was edited in "+s.Path
	}
	written, outcome, err := note.Write(s.call, note.Entry{Finding: finding, Silent: s.before == nil})
	if outcome == wire.Created && written.Confidence < s.call.Settings.MinConfidence {
		s.counts.Faded++
	}
	switch {
	case outcome != wire.Created:
		s.counts.Unchanged++
	case older != nil:
		s.counts.Superseded++
		older.State = afterword.StateSuperseded
	default:
		s.counts.Added++
	}
	return err
}
