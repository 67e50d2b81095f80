package run_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/proptest"
)

func (w world) export() string {
	var text bytes.Buffer
	if err := w.Export(w.t.Context(), &text, afterword.ExportRequest{}); err != nil {
		w.t.Fatal(err)
	}
	return text.String()
}

func (w world) load(text string) int {
	w.t.Helper()
	return enginetest.Must(w.Import(w.t.Context(), strings.NewReader(text), afterword.ImportOptions{}))(w.t).Added
}

func TestARunSurvivesAnExportAndStaysPurged(t *testing.T) {
	from := open(t)
	note := from.learn("a note", 0.5)
	id := from.start(afterword.StartRunRequest{Task: "a private task", TaskType: "bugfix", Session: "s"}).ID
	from.show(id, "s", afterword.WhyTask, note)
	early := from.export()
	from.Advance(time.Minute)
	usage := afterword.Usage{Session: "s", Tokens: input(600), CostUSD: new(0.3)}
	want := from.finish(id, afterword.RunCompleted, afterword.RunReport{
		Usage: []afterword.Usage{usage}, Used: []string{note}, Changes: &afterword.Changes{FilesChanged: 9, LinesAdded: 2, Files: []string{"a"}},
	})

	to := world{enginetest.Open(t), t}
	if got := fmt.Sprint(to.load(early), to.load(from.export()), to.load(from.export()), to.load(early)); got != "2 1 0 0" {
		t.Errorf("added %s", got)
	}
	if diff := cmp.Diff(want, to.run(id)) + cmp.Diff(from.totals(), to.totals()); diff != "" {
		t.Error(diff)
	}
	if got := to.spend(to.task("the same session again"), usage); got != "0 for 0" {
		t.Errorf("the session counted again: %s", got)
	}

	enginetest.Must(to.Purge(t.Context(), afterword.PurgeRequest{ID: note}))(t)
	if run := to.run(id); len(run.Shown)+len(run.Used) > 0 {
		t.Errorf("the purged note is still in %+v", run)
	}
	enginetest.Must(to.Purge(t.Context(), afterword.PurgeRequest{ID: id}))(t)
	if to.load(from.export()) != 0 || strings.Contains(to.export(), "private") || to.totals().Input != 0 {
		t.Errorf("the run came back: %s", to.export())
	}
}

func TestLinkedProjectsAddUp(t *testing.T) {
	w := open(t)
	enginetest.Must(w.In(otherRemote).StartRun(t.Context(), afterword.StartRunRequest{Task: "theirs"}))(t)
	w.task("ours")
	enginetest.Must(w.LinkProject(t.Context(), afterword.LinkProjectRequest{Other: otherRemote}))(t)
	groups := enginetest.Must(w.Metrics(t.Context(), afterword.MetricsRequest{By: "project", AllProjects: true}))(t).Groups
	if len(groups) != 1 || groups[0].Runs != 2 || len(w.list(afterword.ListRunsRequest{Limit: 1})) != 2 {
		t.Errorf("got %+v", groups)
	}
}

// The split by agent reads the runs themselves, and the plain totals read what each write has kept up.
func TestKeptTotalsEqualTheSumOfTheRuns(t *testing.T) {
	w := open(t)
	proptest.Check(t, func(r *rapid.T) {
		session := fmt.Sprint(rapid.IntRange(0, 9).Draw(r, "session"))
		id, count := w.start(afterword.StartRunRequest{Session: session}).ID, rapid.Int64Range(0, 1e6).Draw(r, "count")
		w.Advance(time.Duration(count) * 50 * time.Millisecond)
		switch rapid.IntRange(0, 3).Draw(r, "step") {
		case 0:
			w.show(id, "", "")
		case 1:
			w.spend(id, afterword.Usage{Session: session, Tokens: input(count), CostUSD: new(float64(count) / 7e5), CostEstimated: count%2 == 0})
		case 2:
			status := rapid.SampledFrom([]afterword.RunStatus{"completed", "failed", "ended", "abandoned"}).Draw(r, "status")
			w.finish(id, status, afterword.RunReport{PRURL: "u", Changes: &afterword.Changes{LinesAdded: count}})
		case 3:
			w.start(afterword.StartRunRequest{Session: session, Baseline: fmt.Sprint(count)})
		}
		request := afterword.MetricsRequest{Days: rapid.IntRange(0, 3).Draw(r, "days")}
		kept := enginetest.Must(w.Metrics(t.Context(), request))(t).Totals
		request.By = "agent"
		if diff := cmp.Diff(enginetest.Must(w.Metrics(t.Context(), request))(t).Totals, kept); diff != "" {
			r.Fatal(diff)
		}
	})
}
