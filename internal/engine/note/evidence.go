package note

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// EventKind is a sort of evidence.
type EventKind string

// The sorts of evidence.
const (
	Helpful       EventKind = "helpful"
	Harmful       EventKind = "harmful"
	Relearned     EventKind = "relearned"
	Approved      EventKind = "approved"
	UsedInPass    EventKind = "used_in_pass"
	UsedInFailure EventKind = "used_in_failure"
	MatchedInPass EventKind = "matched_in_pass"
	// Restored lifts a faded note to its starting confidence, or the next prune would retire it again.
	Restored EventKind = "restored"
)

func (k EventKind) change() float64 {
	switch k {
	case Helpful:
		return 0.20
	case Harmful:
		return -0.40
	case Relearned, Approved:
		return 0.15
	case UsedInPass:
		return 0.10
	case UsedInFailure:
		return -0.15
	case MatchedInPass:
		return 0.05
	default:
		return 0
	}
}

// Event is one piece of evidence on a note.
type Event struct {
	Kind EventKind `json:"kind"`
	// Source is the run, person or input that it came from.
	Source    string    `json:"source"`
	At        time.Time `json:"at"`
	TaskType  string    `json:"task_type,omitempty"`
	ProjectID string    `json:"project,omitempty"`

	change, confidence float64
}

// AddEvent records evidence, unless that kind is already there from that source, and updates the record's confidence.
// The event's time and project default to the call's. Evidence against a note is dropped if the caller's token could not
// retire it, since enough of it would.
func AddEvent(c *op.Call, r *Record, event Event) (added bool, err error) {
	if r.hasEvent(event.Kind, event.Source) || event.Kind.change() < 0 && mayWrite(c, r) != nil {
		return false, nil
	}
	if event.At.IsZero() {
		event.At = c.Now
	}
	if event.ProjectID == "" {
		event.ProjectID = c.Project.ID
	}
	if err := insertEvent(c, r.ID, len(r.Events), event); err != nil {
		return false, err
	}
	r.Events = append(r.Events, event)
	if event.Kind.change() < 0 {
		err = c.Exec(`UPDATE notes SET stamina = $2 WHERE id = $1`, r.ID, r.stamina())
	}
	return true, cmp.Or(err, appraise(c, r))
}

func (r *Record) hasEvent(kind EventKind, source string) bool {
	return slices.ContainsFunc(r.Events, func(event Event) bool { return event.Kind == kind && event.Source == source })
}

func insertEvent(c *op.Call, noteID string, position int, event Event) error {
	return c.Exec(`INSERT INTO evidence (note_id, kind, source, position, at, project_id, task_type)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		noteID, string(event.Kind), event.Source, position, db.Time(event.At), event.ProjectID, event.TaskType)
}

// loadEvents gives the records their evidence, and the confidence that follows from it.
func loadEvents(c *op.Call, records []*Record) error {
	for some := range slices.Chunk(records, db.ListSize) {
		byID, ids := make(map[string]*Record, len(some)), make([]string, len(some))
		for i, record := range some {
			byID[record.ID], ids[i] = record, record.ID
		}
		var args db.Args
		list := db.List(&args, ids)
		err := c.Each(func(row db.Row) error {
			var id string
			var event Event
			if err := row.Scan(&id, &event.Kind, &event.Source, (*db.Time)(&event.At), &event.ProjectID, &event.TaskType); err != nil {
				return err
			}
			byID[id].Events = append(byID[id].Events, event)
			return nil
		}, `SELECT note_id, kind, source, at, project_id, task_type FROM evidence WHERE note_id IN `+list+` ORDER BY position, kind, source`, args...)
		if err != nil {
			return err
		}
	}
	for _, record := range records {
		if err := appraise(c, record); err != nil {
			return err
		}
	}
	return nil
}

// Evidence returns the note's events as callers see them.
func (r *Record) Evidence() []afterword.Evidence {
	evidence := make([]afterword.Evidence, len(r.Events))
	for i, event := range r.Events {
		evidence[i] = afterword.Evidence{
			Kind: string(event.Kind), At: event.At, Source: event.Source, TaskType: event.TaskType, Change: event.change, Confidence: event.confidence,
		}
	}
	return evidence
}

// CallerSource returns what makes the caller's word independent of an earlier one: another run, actor or day.
func CallerSource(c *op.Call) string {
	if c.Caller.Run != "" {
		return c.Caller.Run
	}
	return c.Caller.Actor + " on " + c.Now.Format(time.DateOnly)
}
