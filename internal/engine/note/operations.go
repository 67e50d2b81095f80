package note

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for notes.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("remember", "Store a note.", remember),
			op.Write("learn", "Store what a learner found.", learn),
			op.Read("list", "List notes, newest first.", list),
			op.Read("show", "Get a note with its history and evidence.", show),
			op.Write("supersede", "Write a new note in place of an older one.", supersede),
			op.Write("retire", "Take a note out of use.", retire),
			op.Write("restore", "Bring a retired note back.", restore),
			op.Write("accept", "Make a proposed note active.", accept),
			op.Write("feedback", "Say that a note was helpful or harmful.", feedback),
			op.Write("prune", "Retire the notes that have faded.", prune).AsHousekeeping(),
		},
		// Tombstones come last, so that they keep out none of their own store's notes.
		Records: []op.Record{
			op.GuardedRecordOf("note", exportNotes, checkNote, admitNote, importNote),
			op.GuardedRecordOf("tombstone", exportTombstones, checkTombstone, admitTombstone, importTombstone),
		},
		Purge: purge,
		Move:  move,
	}
}

func remember(c *op.Call, draft afterword.Draft) (response afterword.RememberResponse, err error) {
	record, outcome, err := Write(c, Entry{Finding: wire.Finding{Draft: draft}, Stated: true})
	if err != nil {
		return response, err
	}
	response = afterword.RememberResponse{Note: record.Note, Created: outcome == wire.Created, Masked: c.Masked()}
	if response.Created {
		response.Similar, err = similar(c, record)
	}
	return response, err
}

func similar(c *op.Call, to *Record) ([]afterword.Note, error) {
	const most = 3
	loader := NewLoader(c)
	// The index is not flushed yet, so it does not hold the new note; the one that it replaced has no record there.
	hits, err := index.Similar(c.Tx, index.Query{Text: to.Text, Shelves: Shelves(c), Limit: most + 1, Load: loader.Texts})
	if err != nil {
		return nil, err
	}
	hits, err = loader.LoadHits(hits)
	var notes []afterword.Note
	for _, hit := range hits[:min(most, len(hits))] {
		notes = append(notes, loader.Records[hit.Key].Note)
	}
	return notes, err
}

func learn(c *op.Call, request wire.LearnRequest) (wire.LearnResponse, error) {
	response := wire.LearnResponse{Masked: c.Masked()}
	for i, finding := range request.Findings {
		learned, err := Learn(c, finding)
		if err != nil {
			return response, fmt.Errorf("finding %d: %w", i+1, err)
		}
		response.Results = append(response.Results, learned)
	}
	return response, nil
}

// Learn writes a learner's finding, unless it is an echo of a brief.
func Learn(c *op.Call, finding wire.Finding) (wire.Learned, error) {
	if brief.Echoes(finding.Text) {
		return wire.Learned{Outcome: wire.Suppressed}, nil
	}
	record, outcome, err := Write(c, Entry{Finding: finding})
	if err != nil || record == nil {
		return wire.Learned{Outcome: outcome}, err
	}
	learned := wire.Learned{Note: &record.Note, Outcome: outcome}
	if outcome == wire.Created {
		learned.Contradicts, err = Contradicted(c, record)
	}
	return learned, err
}

func supersede(c *op.Call, request afterword.SupersedeRequest) (response afterword.NoteResponse, err error) {
	older, err := GetForUpdate(c, request.ID)
	if err != nil {
		return response, err
	}
	if err := refuseReplaced(older); err != nil {
		return response, err
	}
	if len(request.Files) == 0 {
		request.Files = older.Files
	}
	if strings.TrimSpace(request.Text) == older.Text && slices.Equal(request.Files, older.Files) {
		return response, afterword.Errorf(afterword.Invalid, "note %s says exactly that already; give the new text", older.ID)
	}
	newer, err := Supersede(c, older, Entry{Stated: true, Lesson: older.Lesson, Finding: wire.Finding{
		Draft: afterword.Draft{
			Text: request.Text, Kind: older.Kind, Key: older.Key, Tags: older.Tags, Files: request.Files, Quote: request.Quote, Trigger: older.Trigger,
		},
		Reason: strings.TrimSpace(request.Reason), Lasting: older.Lasting || older.Source.Channel == wire.ChannelStatement,
		Fingerprint: older.Fingerprint, Type: older.Type, Category: older.Category, Tests: older.Tests, Fix: older.Fix,
	}})
	if err != nil {
		return response, err
	}
	return afterword.NoteResponse{Note: newer.Note, Masked: c.Masked()}, nil
}

// act applies one change to the note with an id.
func act(c *op.Call, id string, change func(*Record) error) (afterword.NoteResponse, error) {
	record, err := GetForUpdate(c, id)
	if err != nil {
		return afterword.NoteResponse{}, err
	}
	err = change(record)
	return afterword.NoteResponse{Note: record.Note, Masked: c.Masked()}, err
}

func retire(c *op.Call, request afterword.RetireRequest) (afterword.NoteResponse, error) {
	return act(c, request.ID, func(r *Record) error { return Retire(c, r, BySomeone, request.Reason) })
}

func restore(c *op.Call, request afterword.NoteRequest) (afterword.NoteResponse, error) {
	return act(c, request.ID, func(r *Record) error {
		same, err := findSame(c, r)
		if err != nil {
			return err
		}
		if r.State == afterword.StateRetired && same != nil && same.Live() {
			return afterword.Errorf(afterword.Conflict, "note %s says the same and is %s, so %s stays retired", same.ID, same.State, r.ID)
		}
		return Revive(c, r)
	})
}

func accept(c *op.Call, request afterword.NoteRequest) (afterword.NoteResponse, error) {
	return act(c, request.ID, func(r *Record) error {
		if err := cmp.Or(RefuseAgents(c, "accept a note"), refuseReplaced(r), mayChange(c, r)); err != nil {
			return err
		}
		if r.State == afterword.StateRetired {
			return afterword.Errorf(afterword.Conflict, "note %s is retired; `afterword restore %s` brings it back", r.ID, r.ID)
		}
		// A proposal fades while it waits, and accepting it must still put it into briefs.
		if r.State == afterword.StateProposed && r.Confidence < c.Settings.MinConfidence {
			if err := refresh(c, r); err != nil {
				return err
			}
		}
		return activate(c, r, BySomeone)
	})
}

func feedback(c *op.Call, request afterword.FeedbackRequest) (afterword.NoteResponse, error) {
	verdict := EventKind(request.Verdict)
	if err := suggest.OneOf("verdict", verdict, Helpful, Harmful); err != nil {
		return afterword.NoteResponse{}, err
	}
	return act(c, request.ID, func(r *Record) error {
		// Enough harmful feedback would retire a note, so it takes the same right.
		if verdict == Harmful {
			if err := mayChange(c, r); err != nil {
				return err
			}
		}
		_, err := AddEvent(c, r, Event{Kind: verdict, Source: CallerSource(c)})
		return err
	})
}
