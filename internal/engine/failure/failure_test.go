package failure_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/wire"
)

const (
	buildError = "cart/total.go:12:9: undefined: RoundCents\n"
	task       = "use RoundCents in cart/total.go"
)

func newRun(t *testing.T, w *World) *afterword.Client {
	t.Helper()
	id := Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: "work"}))(t).Run.ID
	return w.With(func(caller *afterword.Caller) { caller.Run = id })
}

func meet(t *testing.T, client *afterword.Client, output string, sighting pitfall.Sighting) wire.LearnedFailure {
	t.Helper()
	sighting.Failures = faillog.Explain(output, faillog.Options{Failed: true})
	return Must(pitfall.Learn(t.Context(), client, sighting))(t).Results[0]
}

func pass(t *testing.T, client *afterword.Client, id string, paths []string, between ...string) string {
	t.Helper()
	return Must(pitfall.Fixed(t.Context(), client, pitfall.Pass{Command: "sh check.sh", Notes: []string{"n_gonegonegon", id}, Paths: paths, Between: between}))(t)[0].Fix
}

func briefText(t *testing.T, w *World) string {
	t.Helper()
	return Must(w.Brief(t.Context(), afterword.BriefRequest{Task: task}))(t).Text
}

func TestAFailureInACycleIsQuietUntilAnotherRunMeetsIt(t *testing.T) {
	t.Parallel()
	w, cycle := Open(t), pitfall.Sighting{InCycle: true}
	first := newRun(t, w)
	for range 3 {
		if got := meet(t, first, buildError, cycle); got.Offer || got.Note.Occurrences != 1 {
			t.Fatalf("within one run: %+v", got)
		}
	}
	if text := briefText(t, w); text != "" {
		t.Errorf("a failure met once is briefed: %s", text)
	}
	again := meet(t, newRun(t, w), strings.Replace(buildError, "12:9", "40:2", 1), cycle)
	if !again.Offer || again.Note.Occurrences != 2 || !strings.Contains(briefText(t, w), "undefined: RoundCents") {
		t.Errorf("after it recurred: %+v, and the brief %q", again, briefText(t, w))
	}
}

func TestALoopsCheckLiftsTheQuietOfItsAgentsFailure(t *testing.T) {
	t.Parallel()
	w := Open(t)
	run := newRun(t, w)
	meet(t, run, buildError, pitfall.Sighting{InCycle: true})
	meet(t, run, buildError, pitfall.Sighting{})
	if !strings.Contains(briefText(t, w), "RoundCents") {
		t.Error("the check's failure is not briefed")
	}
}

func TestTheFixNamesTheClosestPathsAndTheCommandsThatMattered(t *testing.T) {
	t.Parallel()
	w := Open(t)
	run := newRun(t, w)
	id := meet(t, run, buildError, pitfall.Sighting{}).Note.ID
	got := pass(t, run, id, []string{"a.md", "b.md", "c.md", "d.md", "e.md", "cart/round.go", "cart/total.go"},
		"ls cart", "cd cart && go get example.com/money | tail", "sed -i s/a/b/ cart/total.go", "go test ./...", "git add -A", "sh check.sh")
	const want = "it passed after changing cart/total.go, cart/round.go, a.md, b.md, c.md (and 2 more) and running `go get example.com/money`"
	if got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if !strings.Contains(briefText(t, w), want) {
		t.Errorf("the brief lacks the fix: %s", briefText(t, w))
	}
}

func TestAPassWithNoChangeIsFlakyAndKeepsARealFix(t *testing.T) {
	t.Parallel()
	w := Open(t)
	run := newRun(t, w)
	id := meet(t, run, buildError, pitfall.Sighting{}).Note.ID
	if fix := pass(t, run, id, nil, "cat check.sh"); !strings.Contains(fix, "flaky") || len(w.Get(id).Tags) != 1 {
		t.Errorf("got %q with the tags %v", fix, w.Get(id).Tags)
	}
	pass(t, run, id, []string{"cart/total.go"})
	pass(t, run, id, nil)
	if fix := pass(t, run, id, nil); !strings.Contains(fix, "cart/total.go") || strings.Count(fix, "flaky") != 1 {
		t.Errorf("got %q", fix)
	}
}

func TestTheFixIsOfferedAfterItsNoteWasPruned(t *testing.T) {
	t.Parallel()
	w := Open(t)
	first := newRun(t, w)
	id := meet(t, first, buildError, pitfall.Sighting{}).Note.ID
	pass(t, first, id, []string{"cart/round.go"})
	w.Advance(400 * 24 * time.Hour)
	byCalendar := w.With(func(caller *afterword.Caller) { caller.Settings.DecayClock = "calendar" })
	if pruned := Must(byCalendar.Prune(t.Context(), afterword.PruneRequest{}))(t).Notes; len(pruned) != 1 {
		t.Fatalf("pruned %v", pruned)
	}
	got := meet(t, newRun(t, w), buildError, pitfall.Sighting{InCycle: true})
	if !got.Offer || got.Note.ID != id || got.Note.State != afterword.StateActive || !strings.Contains(got.Note.Fix, "cart/round.go") {
		t.Errorf("got %+v, %+v", got, got.Note)
	}
}

func TestWhatSomeoneDidToAFailureStands(t *testing.T) {
	t.Parallel()
	w := Open(t)
	learn := func(name, ref string) wire.LearnedFailure {
		return meet(t, w.Client, "error: no "+name, pitfall.Sighting{Ref: ref})
	}
	Must(w.Retire(t.Context(), afterword.RetireRequest{ID: learn("disk", "job 1").Note.ID}))(t)
	Must(w.Purge(t.Context(), afterword.PurgeRequest{ID: learn("key", "job 1").Note.ID}))(t)
	better := Must(w.Supersede(t.Context(), afterword.SupersedeRequest{ID: learn("proxy", "job 1").Note.ID, Text: "Start the proxy first"}))(t).Note

	if got := learn("disk", "job 2"); got.Offer || got.Note.State != afterword.StateRetired {
		t.Errorf("retired: %+v", got)
	}
	if got := learn("key", "job 2"); got.Offer || got.Note != nil {
		t.Errorf("purged: %+v", got)
	}
	if got := learn("proxy", "job 2"); !got.Offer || got.Note.ID != better.ID {
		t.Errorf("superseded: %+v", got)
	}
}

func TestWorkersShareFailuresAndProjectsDoNot(t *testing.T) {
	t.Parallel()
	w := Open(t)
	worker := w.With(func(caller *afterword.Caller) { caller.Worker = "tester" })
	id := meet(t, worker, buildError, pitfall.Sighting{Ref: "job 1"}).Note.ID
	if got := meet(t, w.Client, buildError, pitfall.Sighting{Ref: "job 2"}); got.Note.ID != id {
		t.Errorf("a worker's failure is another note: %+v", got)
	}
	other := w.In("git.example.com/acme/api")
	if got := meet(t, other, buildError, pitfall.Sighting{Ref: "job 3"}); got.Note.ID == id {
		t.Error("another project shares the note")
	}
	Must(pitfall.Fixed(t.Context(), other, pitfall.Pass{Notes: []string{id}, Paths: []string{"x.go"}}))(t)
	if fix := w.Get(id).Fix; fix != "" {
		t.Errorf("another project attached %q", fix)
	}
}

func TestMetricsCountRecurrences(t *testing.T) {
	t.Parallel()
	w := Open(t)
	meet(t, newRun(t, w), "error: once only", pitfall.Sighting{})
	meet(t, newRun(t, w), buildError, pitfall.Sighting{})
	second := newRun(t, w)
	pass(t, second, meet(t, second, buildError, pitfall.Sighting{}).Note.ID, []string{"cart/total.go"})
	w.Advance(10 * 24 * time.Hour)
	meet(t, newRun(t, w), buildError, pitfall.Sighting{})
	for days, want := range map[int]afterword.FailureCounts{0: {New: 2, Recurred: 2, RecurredAfterFix: 1}, 5: {Recurred: 1, RecurredAfterFix: 1}} {
		if got := Must(w.Metrics(t.Context(), afterword.MetricsRequest{Days: days}))(t).Failures; *got != want {
			t.Errorf("over %d days: got %+v, want %+v", days, *got, want)
		}
	}
}

func TestADryRunStoresNothing(t *testing.T) {
	t.Parallel()
	w := Open(t)
	meet(t, w.Client, buildError, pitfall.Sighting{DryRun: true})
	if total := Must(w.List(t.Context(), afterword.ListRequest{}))(t).Total; total != 0 {
		t.Errorf("%d notes", total)
	}
}
