package note_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func TestConfidenceStartsByChannel(t *testing.T) {
	w := open(t)
	for channel, start := range map[string]float64{
		wire.ChannelCLI: 1, wire.ChannelStatement: 1, wire.ChannelReview: 0.7, wire.ChannelCI: 0.5, wire.ChannelSelfReview: 0.5, wire.ChannelHistory: 0.5,
	} {
		near(t, channel, w.learn(wire.Finding{Draft: draft{Text: channel}, Channel: channel}).Note.Confidence, start)
	}
	near(t, "a review's ceiling", w.feedback(w.learn(wire.Finding{Draft: draft{Text: "x"}, Channel: wire.ChannelReview}).Note.ID, "helpful"), 0.85)
}

func TestEvidenceCountsOnceForASource(t *testing.T) {
	w := open(t)
	id := w.learn(fromCI("The fixture is missing", "log 1")).Note.ID
	want(t, "the same log", w.learn(fromCI("The fixture is missing", "log 1")).Outcome, wire.Unchanged)
	for range 2 {
		near(t, "another log", w.learn(fromCI("The fixture is missing", "log 2")).Note.Confidence, 0.65)
	}
	for range 2 {
		near(t, "helpful", w.feedback(id, "helpful"), 0.85)
	}
	for i, wanted := range []float64{0.45, 0.05, 0} {
		near(t, "harmful", w.as(fmt.Sprint("person ", i)).feedback(id, "harmful"), wanted)
	}
	want(t, "evidence", len(w.show(id).Evidence), 5)
	Refused(w.Feedback(t.Context(), afterword.FeedbackRequest{ID: id, Verdict: "great"}))(t, afterword.Invalid, "helpful")
}

func TestReadingAndEchoesAreNoEvidence(t *testing.T) {
	w := open(t)
	note := w.learn(fromCI("The cart tests need the tax fixture", "log")).Note
	for range 50 {
		want(t, "found", w.recall("cart tests"), note.Text)
	}
	run := Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: "fix the cart tests"}))(t).Run
	inRun := w.with(func(c *afterword.Caller) { c.Run = run.ID })
	shown := Must(inRun.Brief(t.Context(), afterword.BriefRequest{Task: "the cart tests need a tax fixture"}))(t)
	want(t, "shown", len(shown.Notes), 1)
	want(t, "the brief, learned", inRun.learn(fromCI(shown.Text, "transcript")).Outcome, wire.Suppressed)
	near(t, "repeated by the agent that was shown it", inRun.agent().remember(draft{Text: note.Text}).Confidence, 0.5)
	near(t, "stated by someone else", w.remember(draft{Text: note.Text}).Confidence, 0.65)
}

func TestOnlyActiveDaysCountByDefault(t *testing.T) {
	w := open(t)
	id := w.remember(draft{Text: "The cache warms in nine minutes"}).ID
	w.store.Advance(300 * day)
	w.recall("cache")
	w.prune()
	w.in("git.example.com/acme/api").remember(draft{Text: "Work elsewhere"})
	near(t, "left alone", w.show(id).Note.Confidence, 1)
	near(t, "by the calendar", w.byCalendar().show(id).Note.Confidence, math.Pow(0.98, 300))
	for n := range 6 {
		w.remember(draft{Text: fmt.Sprint("More work ", n)})
		w.store.Advance(time.Duration(n%2) * 9 * day)
	}
	near(t, "after three days of work", w.show(id).Note.Confidence, 0.98*0.98*0.98)
}

func TestWhatDoesNotDecay(t *testing.T) {
	w := open(t).byCalendar()
	for _, lasting := range []wire.Finding{
		{Draft: draft{Kind: afterword.KindConstraint}}, {Draft: draft{Kind: afterword.KindPreference}}, {Draft: draft{Kind: afterword.KindDecision}},
		{Draft: draft{Kind: afterword.KindLesson}}, {Draft: draft{Trigger: afterword.Trigger{WhenCommand: "rm *"}}}, {Channel: wire.ChannelStatement}, {Lasting: true},
	} {
		lasting.Text = fmt.Sprint(lasting)
		id := w.learn(lasting).Note.ID
		w.store.Advance(500 * day)
		near(t, lasting.Text, w.show(id).Note.Confidence, 1)
	}
	want(t, "pruned", w.prune(), "")
}

func TestANoteFadesIsPrunedAndReturns(t *testing.T) {
	w := open(t).byCalendar()
	const text = "The staging cache warms in nine minutes"
	id := w.learn(fromCI(text, "log 1")).Note.ID
	want(t, "briefed", w.briefs(text, id), true)
	w.store.Advance(30 * day)
	want(t, "briefed, recalled when weak", fmt.Sprint(w.briefs(text, id), w.recall(text) == text), "false true")
	w.store.Advance(60 * day)
	want(t, "a dry run", texts(Must(w.Prune(t.Context(), afterword.PruneRequest{DryRun: true}))(t).Notes), text)
	want(t, "pruned", w.prune(), text)
	want(t, "the old log again", w.learn(fromCI(text, "log 1")).Outcome, wire.Unchanged)
	back := w.learn(fromCI(text, "log 2"))
	want(t, "a new log", fmt.Sprint(back.Outcome, back.Note.ID, w.briefs(text, id)), fmt.Sprint(wire.Revived, id, true))

	w.store.Advance(200 * day)
	want(t, "pruned again", w.prune(), text)
	near(t, "restored", w.restore(id).Confidence, 0.5)
	want(t, "pruned after the restore", w.prune(), "")
}

func TestAnOldProposalIsBriefedOnceAccepted(t *testing.T) {
	w := open(t).byCalendar()
	proposal := w.learn(wire.Finding{Draft: draft{Text: "Never call billing in a transaction"}, Channel: wire.ChannelReview, Proposed: true}).Note
	w.store.Advance(200 * day)
	near(t, "accepted", w.accept(proposal.ID).Confidence, 0.7)
}

func TestAClockThatGoesBackUndoesNothing(t *testing.T) {
	w := open(t).byCalendar()
	id := w.remember(draft{Text: "The cache warms in nine minutes"}).ID
	w.store.Advance(10 * day)
	harmed := w.feedback(id, "harmful")
	w.store.Advance(-400 * day)
	near(t, "in the past", w.show(id).Note.Confidence, harmed)
	near(t, "helpful in the past", w.feedback(id, "helpful"), harmed+0.2)
	want(t, "pruned", w.prune(), "")
}

// Prune looks only where a note may have faded, and must miss none.
func TestPruneFindsExactlyTheNotesBelowTheThreshold(t *testing.T) {
	w, chance := open(t), rand.New(rand.NewPCG(1, 2))
	for n := range 60 {
		kind := []afterword.Kind{afterword.KindFinding, afterword.KindFinding, afterword.KindDecision}[chance.IntN(3)]
		id := w.learn(wire.Finding{Draft: draft{Text: fmt.Sprint("note ", n), Kind: kind}, Confidence: float64(chance.IntN(21)) / 20}).Note.ID
		if verdict := []string{"helpful", "harmful", "", "", ""}[chance.IntN(5)]; verdict != "" {
			w.feedback(id, verdict)
		}
		w.store.Advance(time.Duration(chance.IntN(70)-10) * time.Hour)
	}
	for range 60 {
		rate, threshold := []float64{0, 0.02, 0.1, 0.5, 1}[chance.IntN(5)], float64(chance.IntN(21))/20
		settings := afterword.Settings{DecayRate: &rate, PruneThreshold: &threshold, DecayClock: []string{"active", "calendar"}[chance.IntN(2)]}
		tuned := w.with(func(c *afterword.Caller) { c.Settings = settings })
		faded := slices.DeleteFunc(Must(tuned.List(t.Context(), afterword.ListRequest{Limit: 100}))(t).Notes, func(n afterword.Note) bool { return n.Confidence >= threshold })
		slices.Reverse(faded)
		pruned := Must(tuned.Prune(t.Context(), afterword.PruneRequest{DryRun: true}))(t).Notes
		want(t, fmt.Sprintln(rate, threshold, settings.DecayClock), texts(pruned), texts(faded))
	}
}
