package run_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const otherRemote = "git.example.com/acme/api"

type world struct {
	*enginetest.World
	t *testing.T
}

func open(t *testing.T) world {
	t.Parallel()
	return world{enginetest.Open(t), t}
}

func (w world) start(request afterword.StartRunRequest) afterword.Run {
	w.t.Helper()
	return enginetest.Must(w.StartRun(w.t.Context(), request))(w.t).Run
}

func (w world) task(task string) string { return w.start(afterword.StartRunRequest{Task: task}).ID }

func (w world) finish(id string, status afterword.RunStatus, report afterword.RunReport) afterword.Run {
	w.t.Helper()
	return enginetest.Must(w.FinishRun(w.t.Context(), afterword.FinishRunRequest{ID: id, Status: status, RunReport: report}))(w.t).Run
}

func (w world) run(id string) afterword.Run {
	w.t.Helper()
	return enginetest.Must(w.ShowRun(w.t.Context(), afterword.ShowRunRequest{ID: id}))(w.t).Run
}

func (w world) show(id, context, why string, notes ...string) []string {
	w.t.Helper()
	request := wire.ShownRequest{Run: id, Context: context, Bytes: 400}
	for _, note := range notes {
		request.Notes = append(request.Notes, wire.Shown{ID: note, Why: why})
	}
	return enginetest.Must(wire.RecordShown(w.t.Context(), w.Client, request))(w.t).IDs
}

func (w world) list(request afterword.ListRunsRequest) (tasks []string) {
	w.t.Helper()
	for {
		page := enginetest.Must(w.ListRuns(w.t.Context(), request))(w.t)
		for _, run := range page.Runs {
			tasks = append(tasks, run.Task)
		}
		if request.After = page.Next; page.Next == "" {
			return tasks
		}
	}
}

func (w world) totals() afterword.Totals {
	w.t.Helper()
	return enginetest.Must(w.Metrics(w.t.Context(), afterword.MetricsRequest{AllProjects: true}))(w.t).Totals
}

func TestASessionIsOneRunAcrossResumes(t *testing.T) {
	w := open(t)
	first := w.start(afterword.StartRunRequest{Session: "s", Baseline: "a"})
	w.start(afterword.StartRunRequest{Session: "s", Task: "fix the cart " + strings.Repeat("é", 50_000), Baseline: "ignored"})
	w.Advance(time.Minute)
	w.finish(first.ID, afterword.RunCompleted, afterword.RunReport{Changes: &afterword.Changes{LinesAdded: 5, Files: []string{"a", "b"}}})

	w.Advance(72 * time.Hour)
	again := w.start(afterword.StartRunRequest{Session: "s", Task: "and more", Baseline: "b"})
	if again.ID != first.ID || again.Status != afterword.RunRunning || again.Baseline != "b" || !strings.HasPrefix(again.Task, "fix the cart") {
		t.Fatalf("resumed as %+v", again)
	}
	w.Advance(time.Minute)
	w.finish(first.ID, afterword.RunEnded, afterword.RunReport{Changes: &afterword.Changes{LinesAdded: 9, Files: []string{"undone"}}})
	run := w.finish(first.ID, afterword.RunEnded, afterword.RunReport{Changes: &afterword.Changes{LinesAdded: 2, Files: []string{"b", "c"}}})
	if run.Status != afterword.RunEnded || run.DurationMS != 120_000 || run.LinesAdded != 7 || run.FilesChanged != 3 || !slices.Equal(run.Files, []string{"a", "b", "c"}) {
		t.Errorf("finished as %+v", run)
	}
	if totals := w.totals(); totals.Runs != 1 || totals.Ended != 1 || totals.SuccessRate != nil {
		t.Errorf("totals: %+v", totals)
	}
}

func TestAVerdictStands(t *testing.T) {
	w := open(t)
	id := w.task("t")
	w.finish(id, afterword.RunEnded, afterword.RunReport{})
	w.finish(id, afterword.RunCompleted, afterword.RunReport{})
	if run := w.finish(id, afterword.RunAbandoned, afterword.RunReport{PRURL: "u"}); run.Status != afterword.RunCompleted || run.PRURL != "u" {
		t.Errorf("got %+v", run)
	}
	enginetest.Refused(w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: id, Status: afterword.RunFailed}))(t, afterword.Conflict, "already completed")
}

func TestASilentRunIsAbandonedAtItsLastSignOfLife(t *testing.T) {
	w := open(t)
	silent, busy := w.task("silent"), w.task("busy")
	w.Advance(time.Hour)
	w.show(silent, "", "")
	w.Advance(20 * time.Hour)
	w.show(busy, "", "")
	w.Advance(5 * time.Hour)
	w.task("next")
	if run := w.run(silent); run.Status != afterword.RunAbandoned || run.DurationMS != time.Hour.Milliseconds() || w.run(busy).Status != afterword.RunRunning {
		t.Errorf("got %+v and %+v", run, w.run(busy))
	}
}

func TestBadReportsStoreNothing(t *testing.T) {
	w := open(t)
	id := w.task("t")
	enginetest.Refused(w.StartRun(t.Context(), afterword.StartRunRequest{Task: " "}))(t, afterword.Invalid, "no task")
	enginetest.Refused(w.StartRun(t.Context(), afterword.StartRunRequest{Task: strings.Repeat("x ", 20_000)}))(t, afterword.Invalid, "16 KiB")
	enginetest.Refused(w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: id, Status: "complete"}))(t, afterword.Invalid, "completed")
	finish := func(report afterword.RunReport) (afterword.RunResponse, error) {
		return w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: id, Status: afterword.RunCompleted, RunReport: report})
	}
	enginetest.Refused(finish(afterword.RunReport{Usage: []afterword.Usage{{CostUSD: new(-1.0)}}}))(t, afterword.Invalid, "cost")
	enginetest.Refused(finish(afterword.RunReport{Usage: []afterword.Usage{{Tokens: afterword.Tokens{Input: -1}}}}))(t, afterword.Invalid, "tokens")
	enginetest.Refused(finish(afterword.RunReport{Used: []string{"n_typo"}}))(t, afterword.NotFound, "n_typo")
	if totals := w.totals(); totals.Runs != 1 || totals.Running != 1 {
		t.Errorf("totals: %+v", totals)
	}
}

func TestListing(t *testing.T) {
	w := open(t)
	w.finish(w.task("by url"), afterword.RunEnded, afterword.RunReport{PRURL: "https://h/Acme/shop/pull/7/files#top"})
	w.finish(w.task("by commit"), afterword.RunFailed, afterword.RunReport{Commit: "abc"})
	w.Advance(24 * time.Hour)
	w.start(afterword.StartRunRequest{Task: "by branch", Branch: "fix", TaskType: "Bugfix", Session: "s"})
	w.task("last")
	for want, request := range map[string]afterword.ListRunsRequest{
		"last,by branch,by commit,by url": {Limit: 1},
		"by branch,by commit,by url":      {PRURL: "https://h/acme/shop/pull/7", Branch: "fix", Commits: []string{"", "abc"}},
		"last,by branch":                  {Days: 1},
		"by branch":                       {TaskType: "BUGFIX", Session: "s"},
		"by commit":                       {Status: afterword.RunFailed},
	} {
		if got := strings.Join(w.list(request), ","); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRunsStayInTheirProject(t *testing.T) {
	w := open(t)
	id := enginetest.Must(w.In(otherRemote).StartRun(t.Context(), afterword.StartRunRequest{Task: "theirs"}))(t).Run.ID
	w.task("ours")
	enginetest.Refused(w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: id, Status: afterword.RunFailed}))(t, afterword.NotFound, otherRemote)

	limited := w.Holder(op.Principal{Name: "ci", Role: op.RoleWrite, Only: []string{"git.example.com/acme/shop"}})
	enginetest.Refused(limited.ShowRun(t.Context(), afterword.ShowRunRequest{ID: id}))(t, afterword.Forbidden, "limited")
	runs := enginetest.Must(limited.ListRuns(t.Context(), afterword.ListRunsRequest{AllProjects: true}))(t).Runs
	totals := enginetest.Must(limited.Metrics(t.Context(), afterword.MetricsRequest{AllProjects: true}))(t).Totals
	if len(runs) != 1 || totals.Runs != 1 || w.totals().Runs != 2 {
		t.Errorf("the token saw %v and %+v", runs, totals)
	}
}
