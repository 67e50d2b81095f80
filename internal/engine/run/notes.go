package run

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// A role is the part that a note played in a run.
type role struct {
	noteID               string
	shown, matched, used bool
}

func roles(c *op.Call, runID string) ([]role, error) {
	return db.All(c.Tx, func(row db.Row) (r role, err error) {
		err = row.Scan(&r.noteID, &r.shown, &r.matched, &r.used)
		return r, err
	}, `SELECT note_id, shown, matched, used FROM run_notes WHERE run_id = $1 ORDER BY note_id`, runID)
}

// addTo adds to the note's role in a run, and takes nothing from it. It ignores a note that does not exist.
func (r role) addTo(c *op.Call, runID string) error {
	return c.Exec(`INSERT INTO run_notes (run_id, note_id, shown, matched, used)
		SELECT $1, id, $3, $4, $5 FROM notes WHERE id = $2
		ON CONFLICT (run_id, note_id) DO UPDATE SET shown = run_notes.shown | excluded.shown,
			matched = run_notes.matched | excluded.matched, used = run_notes.used | excluded.used`,
		runID, r.noteID, db.Flag(r.shown), db.Flag(r.matched), db.Flag(r.used))
}

// Show records that a run was shown notes, and returns those that were new to the request's context.
func Show(c *op.Call, request wire.ShownRequest) (fresh wire.SeenResponse, err error) {
	r, err := own(c, request.Run)
	if err != nil {
		return fresh, err
	}
	if err := op.Within("the context", request.Context, maxName); err != nil {
		return fresh, err
	}
	if err := checkCounts("the brief's size", int64(request.Bytes)); err != nil {
		return fresh, err
	}
	for _, shown := range request.Notes {
		if err := (role{noteID: shown.ID, shown: true, matched: shown.Why == afterword.WhyTask}).addTo(c, r.ID); err != nil {
			return fresh, err
		}
		if first, err := see(c, r.ID, request.Context, shown.ID); err != nil {
			return fresh, err
		} else if first {
			fresh.IDs = append(fresh.IDs, shown.ID)
		}
	}
	if len(fresh.IDs) > 0 || len(request.Notes) == 0 {
		r.briefBytes += int64(request.Bytes)
	}
	r.activeAt = c.Now
	return fresh, r.save(c.Tx)
}

// ShowBrief is [Show] for a brief that the caller asked for. It does nothing outside a run or a write.
func ShowBrief(c *op.Call, brief afterword.BriefResponse) error {
	if c.Caller.Run == "" || !c.Writable() {
		return nil
	}
	request := wire.ShownRequest{Run: c.Caller.Run, Bytes: len(brief.Text)}
	for _, briefed := range brief.Notes {
		request.Notes = append(request.Notes, wire.Shown{ID: briefed.ID, Why: briefed.Why})
	}
	_, err := Show(c, request)
	return err
}

func see(c *op.Call, runID, context, noteID string) (first bool, err error) {
	if context == "" {
		return true, nil
	}
	added, err := c.Change(`INSERT INTO run_seen (run_id, context, note_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, runID, context, noteID)
	return added > 0, err
}

// Seen returns the ids of the notes that a context window of a run holds.
func Seen(c *op.Call, runID, context string) ([]string, error) {
	return db.All(c.Tx, db.Column[string], `SELECT note_id FROM run_seen WHERE run_id = $1 AND context = $2 ORDER BY note_id`, runID, context)
}

// Forget empties a context window, as compaction does. The notes still count as shown.
func Forget(c *op.Call, runID, context string) error {
	return c.Exec(`DELETE FROM run_seen WHERE run_id = $1 AND context = $2`, runID, context)
}

func (r *record) markUsed(c *op.Call, ids []string, cited string) error {
	known, err := note.ByIDs(c, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(known, func(n *note.Record) bool { return n.ID == id }) {
			return afterword.Errorf(afterword.NotFound, "there is no note %.80q in this project to mark as used: `afterword run show %s` lists those shown", id, r.ID)
		}
	}
	named, err := note.ByIDs(c, wire.NoteIDs(cited))
	if err != nil {
		return err
	}
	// An agent that reports a note which it has just written or retired did not rely on it.
	named = slices.DeleteFunc(named, func(n *note.Record) bool { return n.Source.Run == r.ID || !n.Live() })
	for _, n := range slices.Concat(known, named) {
		if err := (role{noteID: n.ID, used: true}).addTo(c, r.ID); err != nil {
			return err
		}
	}
	return nil
}

// evidence returns what a verdict says about a note: nothing, unless the run used it or it matched the task.
// A failure blames only what was used, since a run fails for many reasons that no note caused.
func (r role) evidence(verdict afterword.RunStatus) note.EventKind {
	switch {
	case r.used && verdict == afterword.RunCompleted:
		return note.UsedInPass
	case r.used:
		return note.UsedInFailure
	case r.matched && verdict == afterword.RunCompleted:
		return note.MatchedInPass
	}
	return ""
}

func (r *record) giveEvidence(c *op.Call) error {
	if !r.hasVerdict() {
		return nil
	}
	played, err := roles(c, r.ID)
	if err != nil {
		return err
	}
	kinds := map[string]note.EventKind{}
	var ids []string
	for _, role := range played {
		if kind := role.evidence(r.Status); kind != "" {
			kinds[role.noteID], ids = kind, append(ids, role.noteID)
		}
	}
	notes, err := note.ByIDs(c, ids)
	for _, n := range notes {
		if _, err := note.AddEvent(c, n, note.Event{Kind: kinds[n.ID], Source: r.ID, TaskType: r.TaskType}); err != nil {
			return err
		}
	}
	return err
}

func forgetNote(c *op.Call, id string) error {
	if err := c.Exec(`DELETE FROM run_seen WHERE note_id = $1`, id); err != nil {
		return err
	}
	return c.Exec(`DELETE FROM run_notes WHERE note_id = $1`, id)
}
