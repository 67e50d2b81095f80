// Package session serves the hooks inside an agent. It has no tables: a session is a run, and the
// run's part keeps what each of its context windows was shown.
//
// Choosing notes and recording them are separate operations, so that an agent is still briefed
// when the store is locked or the token may only read.
package session

import (
	"path"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/engine/run"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for agents' sessions.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("brief_session", "Brief an agent's context window with what it has not seen.", briefSession),
		op.Read("match_action", "Find the notes that block, or bear on, a command or an edit.", matchAction),
		op.Read("match_failure", "Find the fixes of a command's failures, and the notes that may explain them.", matchFailure),
		op.Read("match_rules", "Find the standing notes on the subject of some words.", matchRules),
		op.Read("list_contradictions", "List the pairs of standing notes that negate each other.", contradictions),
		op.Write("record_session_event", "Open a session's run, and record its user's statements and what it was shown.", recordEvent),
		op.Write("record_past_session", "Store a finished session as a run of its own time.", recordPast),
	}}
}

func contextOf(window wire.Window) string { return window.Session + "/" + window.Subagent }

// runOf returns the id of a session's own run, or "" if it has none yet.
func runOf(c *op.Call, session string) (string, error) {
	if session == "" {
		return "", afterword.Errorf(afterword.Invalid, "the session has no id")
	}
	found, err := run.List(c, afterword.ListRunsRequest{Session: session, Limit: 1})
	if len(found.Runs) == 0 {
		return "", err
	}
	return found.Runs[0].ID, nil
}

// held is what a window has already: by injection, or from the files that its agent loads.
type held struct{ ids, files []string }

func heldBy(c *op.Call, window wire.Window, loaded []string) (h held, err error) {
	h.files = loaded
	id := c.Caller.Run
	if id == "" {
		id, err = runOf(c, window.Session)
	}
	if err == nil && id != "" && !window.Emptied {
		h.ids, err = run.Seen(c, id, contextOf(window))
	}
	return h, err
}

func (h held) has(r *note.Record) bool {
	file := r.Source.File
	return slices.Contains(h.ids, r.ID) || file != "" && (slices.Contains(h.files, file) || slices.Contains(h.files, path.Base(file)))
}

func briefSession(c *op.Call, request wire.SessionBriefRequest) (response wire.SessionBriefResponse, err error) {
	h, err := heldBy(c, request.Window, request.Loaded)
	if err != nil {
		return response, err
	}
	if request.Prompt == "" {
		if response, err = wake(c, h, request.MaxBytes); response.Wake || err != nil {
			return response, err
		}
	}
	chosen, err := recall.Compose(c, recall.Options{Task: request.Prompt, Standing: request.Prompt == "", Skip: h.has, MaxBytes: request.MaxBytes})
	passages := len(chosen.Passages)
	chosen.Passages = slices.DeleteFunc(chosen.Passages, func(p afterword.Passage) bool { return slices.Contains(h.ids, wire.PassageID(p)) })
	if len(chosen.Passages) < passages {
		chosen = brief.Layout(chosen, request.MaxBytes)
	}
	return wire.SessionBriefResponse{Brief: chosen}, err
}

// wake, which holds the standing notes too, is for a project with an active campaign.
func wake(c *op.Call, h held, maxBytes int) (response wire.SessionBriefResponse, err error) {
	if underway, err := campaign.Underway(c); !underway {
		return response, err
	}
	woken, err := campaign.WakeHere(c, maxBytes, h.has)
	if afterword.ErrorCode(err) == afterword.Invalid {
		return response, nil // a budget too small for its headings may still hold a note
	}
	response.Wake, response.Brief.Text = true, woken.Text
	for _, r := range woken.Notes {
		response.Brief.Notes = append(response.Brief.Notes, afterword.Briefed{Note: r.Note, Why: afterword.WhyStanding})
	}
	return response, err
}

func recordPast(c *op.Call, past wire.PastSession) (afterword.RunResponse, error) {
	id, err := runOf(c, past.Run.Session)
	if err != nil {
		return afterword.RunResponse{}, err
	}
	report := afterword.RunReport{Usage: past.Usage}
	if id != "" {
		return run.Update(c, afterword.UpdateRunRequest{ID: id, RunReport: report})
	}
	then := *c
	if !past.Started.IsZero() && past.Started.Before(c.Now) {
		then.Now = past.Started.UTC()
	}
	started, err := run.Start(&then, past.Run)
	if err != nil {
		return started, err
	}
	if past.Finished.After(then.Now) && past.Finished.Before(c.Now) {
		then.Now = past.Finished.UTC()
	}
	return run.Finish(&then, afterword.FinishRunRequest{ID: started.Run.ID, Status: past.Status, RunReport: report})
}
