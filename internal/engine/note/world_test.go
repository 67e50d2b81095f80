package note_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const day = 24 * time.Hour

type draft = afterword.Draft

// world is a caller in a store, whose methods end the test on an error.
type world struct {
	*afterword.Client
	store *World
	t     *testing.T
}

func open(t *testing.T) world {
	t.Helper()
	t.Parallel()
	store := Open(t)
	return world{store.Client, store, t}
}

func (w world) with(change func(*afterword.Caller)) world {
	caller := w.Caller()
	change(&caller)
	w.Client = w.As(caller)
	return w
}

func (w world) in(remote string) world {
	return w.with(func(c *afterword.Caller) { c.Checkout.Remote = remote })
}

func (w world) as(actor string) world { return w.with(func(c *afterword.Caller) { c.Actor = actor }) }

func (w world) agent() world {
	return w.with(func(c *afterword.Caller) { c.Channel = wire.ChannelMCP })
}

func (w world) byCalendar() world {
	return w.with(func(c *afterword.Caller) { c.Settings.DecayClock = "calendar" })
}

func (w world) holding(token op.Principal) world {
	w.Client = w.store.Holder(token)
	return w
}

func (w world) remember(d draft) afterword.Note {
	w.t.Helper()
	return Must(w.Remember(w.t.Context(), d))(w.t).Note
}

func (w world) learn(finding wire.Finding) wire.Learned {
	w.t.Helper()
	return Must(wire.Learn(w.t.Context(), w.Client, wire.LearnRequest{Findings: []wire.Finding{finding}}))(w.t).Results[0]
}

func fromCI(text, occasion string) wire.Finding {
	return wire.Finding{Draft: draft{Text: text}, Channel: wire.ChannelCI, Occasion: occasion}
}

func (w world) show(id string) afterword.ShowResponse {
	w.t.Helper()
	return Must(w.Show(w.t.Context(), afterword.NoteRequest{ID: id}))(w.t)
}

func (w world) supersede(id, text string) afterword.Note {
	w.t.Helper()
	return Must(w.Supersede(w.t.Context(), afterword.SupersedeRequest{ID: id, Text: text, Reason: "it changed"}))(w.t).Note
}

func (w world) retire(id string) {
	w.t.Helper()
	Must(w.Retire(w.t.Context(), afterword.RetireRequest{ID: id}))(w.t)
}

func (w world) restore(id string) afterword.Note {
	w.t.Helper()
	return Must(w.Restore(w.t.Context(), afterword.NoteRequest{ID: id}))(w.t).Note
}

func (w world) accept(id string) afterword.Note {
	w.t.Helper()
	return Must(w.Accept(w.t.Context(), afterword.NoteRequest{ID: id}))(w.t).Note
}

func (w world) purge(id string) afterword.PurgeResponse {
	w.t.Helper()
	return Must(w.Purge(w.t.Context(), afterword.PurgeRequest{ID: id}))(w.t)
}

func (w world) feedback(id, verdict string) float64 {
	w.t.Helper()
	return Must(w.Feedback(w.t.Context(), afterword.FeedbackRequest{ID: id, Verdict: verdict}))(w.t).Note.Confidence
}

func (w world) prune() string {
	w.t.Helper()
	return texts(Must(w.Prune(w.t.Context(), afterword.PruneRequest{}))(w.t).Notes)
}

// list returns the texts of the notes in a state, newest first.
func (w world) list(state afterword.State) string {
	w.t.Helper()
	return texts(Must(w.List(w.t.Context(), afterword.ListRequest{State: state}))(w.t).Notes)
}

func (w world) recall(query string) string {
	w.t.Helper()
	var found []afterword.Note
	for _, match := range Must(w.Recall(w.t.Context(), afterword.RecallRequest{Query: query}))(w.t).Notes {
		found = append(found, match.Note)
	}
	return texts(found)
}

func (w world) briefs(task, id string) bool {
	w.t.Helper()
	return strings.Contains(Must(w.Brief(w.t.Context(), afterword.BriefRequest{Task: task}))(w.t).Text, id)
}

func texts(notes []afterword.Note) string {
	all := make([]string, len(notes))
	for i, note := range notes {
		all[i] = note.Text
	}
	return strings.Join(all, "|")
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func near(t *testing.T, what string, got, wanted float64) {
	t.Helper()
	if math.Abs(got-wanted) > 1e-3 {
		t.Errorf("%s: confidence is %v, want %.4f", what, got, wanted)
	}
}
