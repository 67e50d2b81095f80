package run_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/proptest"
)

func (w world) spend(id string, usage afterword.Usage) string {
	w.t.Helper()
	run := enginetest.Must(w.UpdateRun(w.t.Context(), afterword.UpdateRunRequest{ID: id, RunReport: afterword.RunReport{Usage: []afterword.Usage{usage}}}))(w.t).Run
	switch {
	case run.CostUSD == nil:
		return fmt.Sprint(run.Input, " for ?")
	case run.CostEstimated:
		return fmt.Sprint(run.Input, " for ~", *run.CostUSD)
	}
	return fmt.Sprint(run.Input, " for ", *run.CostUSD)
}

func input(count int64) afterword.Tokens { return afterword.Tokens{Input: count} }

func TestUsageCountsOnce(t *testing.T) {
	w := open(t)
	a, b, c, d := w.task("a"), w.task("b"), w.task("c"), w.task("d")
	for _, step := range []struct {
		why, run, want string
		usage          afterword.Usage
	}{
		{"an estimate at a stop", a, "600 for ~0.9", afterword.Usage{Session: "s", Tokens: input(600), CostUSD: new(0.9), CostEstimated: true}},
		{"the agent's own figure", a, "600 for 0.3", afterword.Usage{Session: "s", Tokens: input(600), CostUSD: new(0.3)}},
		{"a late estimate", a, "600 for 0.3", afterword.Usage{Session: "s", Tokens: input(600), CostUSD: new(0.9), CostEstimated: true}},
		{"a resume in another run", b, "100 for 0.1", afterword.Usage{Session: "s", Tokens: input(700), CostUSD: new(0.4)}},
		{"the first report again", a, "600 for 0.3", afterword.Usage{Session: "s", Tokens: input(600), CostUSD: new(0.3)}},
		{"a second session with no price", b, "105 for ~0.1", afterword.Usage{Session: "t", Tokens: input(5)}},
		{"one invocation", c, "10 for ?", afterword.Usage{Session: "g", Part: "1", Tokens: input(10)}},
		{"the same again", c, "10 for ?", afterword.Usage{Session: "g", Part: "1", Tokens: input(10)}},
		{"the next", c, "30 for ?", afterword.Usage{Session: "g", Part: "2", Tokens: input(20)}},
		{"the transcript of both", c, "30 for ?", afterword.Usage{Session: "g", Tokens: input(28)}},
		{"by hand", d, "900 for ?", afterword.Usage{Tokens: input(900)}},
		{"free is not unknown", d, "900 for 0", afterword.Usage{CostUSD: new(0.0)}},
		{"corrected by hand", d, "90 for 0", afterword.Usage{Tokens: input(90)}},
	} {
		if got := w.spend(step.run, step.usage); got != step.want {
			t.Errorf("%s: got %s, want %s", step.why, got, step.want)
		}
	}
}

// Whichever runs report a session, in whatever order, the store's total is the session's largest report.
func TestASessionAddsUpToItsLargestReport(t *testing.T) {
	w := open(t)
	runs, sessions := []string{w.task("a"), w.task("b"), w.task("c")}, 0
	proptest.Check(t, func(t *rapid.T) {
		sessions++
		before, largest := w.totals().Input, int64(0)
		for _, count := range rapid.SliceOfN(rapid.Int64Range(0, 1000), 1, 4).Draw(t, "reports") {
			w.spend(rapid.SampledFrom(runs).Draw(t, "run"), afterword.Usage{Session: fmt.Sprint(sessions), Tokens: input(count)})
			largest = max(largest, count)
		}
		if got := w.totals().Input - before; got != largest {
			t.Fatalf("counted %d, want %d", got, largest)
		}
	})
}

func TestFiguresGivenByHandCorrectASessionsUsage(t *testing.T) {
	w := open(t)
	id := w.task("t")
	for _, usage := range []afterword.Usage{
		{Session: "s", Tokens: afterword.Tokens{Input: 6000, Output: 150}, CostUSD: new(0.25)},
		{CostUSD: new(0.5)},
		{Tokens: afterword.Tokens{Input: 7000}, CostUSD: new(0.1), CostEstimated: true},
	} {
		w.finish(id, afterword.RunCompleted, afterword.RunReport{Usage: []afterword.Usage{usage}})
	}
	if run := w.run(id); run.Input != 7000 || run.Output != 150 || *run.CostUSD != 0.5 || run.CostEstimated {
		t.Errorf("got %+v at $%v", run.Tokens, *run.CostUSD)
	}
}
