package run_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func (w world) learn(text string, confidence float64) string {
	w.t.Helper()
	request := wire.LearnRequest{Findings: []wire.Finding{{Draft: afterword.Draft{Text: text}, Confidence: confidence}}}
	return enginetest.Must(wire.Learn(w.t.Context(), w.Client, request))(w.t).Results[0].Note.ID
}

func TestAVerdictMovesConfidenceOnce(t *testing.T) {
	t.Parallel()
	for status, want := range map[afterword.RunStatus][]float64{
		afterword.RunCompleted: {0.6, 0.6, 0.55, 0.5},
		afterword.RunFailed:    {0.35, 0.35, 0.5, 0.5},
		afterword.RunEnded:     {0.5, 0.5, 0.5, 0.5},
		afterword.RunAbandoned: {0.5, 0.5, 0.5, 0.5},
	} {
		t.Run(string(status), func(t *testing.T) {
			w := open(t)
			used, cited, matched, standing := w.learn("used", 0.5), w.learn("cited", 0.5), w.learn("matched", 0.5), w.learn("standing", 0.5)
			id := w.task("t")
			w.show(id, "", afterword.WhyTask, cited, matched)
			w.show(id, "", afterword.WhyStanding, standing, matched)
			for range 2 {
				w.finish(id, status, afterword.RunReport{Used: []string{used}, Cited: "As [" + cited + "] says, not n_unknown."})
			}
			got := []float64{w.Get(used).Confidence, w.Get(cited).Confidence, w.Get(matched).Confidence, w.Get(standing).Confidence}
			if run := w.run(id); !slices.Equal(got, want) || len(run.Shown) != 3 || len(run.Used) != 2 {
				t.Errorf("got %v, want %v; run: %+v", got, want, run)
			}
		})
	}
}

func TestFinishingPrunesExceptInAHook(t *testing.T) {
	w := open(t)
	weak := w.learn("weak", 0.2)
	hook := w.With(func(caller *afterword.Caller) { caller.Channel = wire.ChannelHook })
	enginetest.Must(hook.FinishRun(t.Context(), afterword.FinishRunRequest{
		ID: w.task("t"), Status: afterword.RunFailed, RunReport: afterword.RunReport{Used: []string{weak}},
	}))(t)
	if state := w.Get(weak).State; state != afterword.StateActive {
		t.Errorf("after the hook it is %s", state)
	}
	w.finish(w.task("u"), afterword.RunEnded, afterword.RunReport{})
	if state := w.Get(weak).State; state != afterword.StateRetired {
		t.Errorf("it is still %s", state)
	}
}

func TestOutcomesRankANoteForTheirTaskType(t *testing.T) {
	w := open(t)
	best := map[string]string{"bugfix": w.learn("Flush the export writer early", 1), "feature": w.learn("Flush the export writer late", 1)}
	for taskType, note := range best {
		w.finish(w.start(afterword.StartRunRequest{Task: "t", TaskType: taskType}).ID, afterword.RunCompleted, afterword.RunReport{Used: []string{note}})
	}
	for taskType, note := range best {
		brief := enginetest.Must(w.Brief(t.Context(), afterword.BriefRequest{Task: "flush the export writer", TaskType: taskType}))(t)
		if len(brief.Notes) != 2 || brief.Notes[0].ID != note {
			t.Errorf("%s: %s", taskType, brief.Text)
		}
	}
}

func TestAContextGetsANoteOnce(t *testing.T) {
	w := open(t)
	a, b, id := w.learn("a", 1), w.learn("b", 1), w.task("t")
	got := fmt.Sprint(w.show(id, "s", "", a), w.show(id, "s", "", a), w.show(id, "s", "", a, b), w.show(id, "subagent", "", a))
	if want := fmt.Sprintf("[%s] [] [%s] [%s]", a, b, a); got != want || w.run(id).BriefTokens != 300 {
		t.Errorf("got %s, want %s; %d tokens", got, want, w.run(id).BriefTokens)
	}
}

func TestANoteThatTheAgentFoundItselfCountsWhenCited(t *testing.T) {
	w := open(t)
	found, id := w.learn("found by recall", 0.5), w.task("t")
	inRun := w.With(func(caller *afterword.Caller) { caller.Run = id })
	own := enginetest.Must(inRun.Remember(t.Context(), afterword.Draft{Text: "written in the run"}))(t).Note.ID
	w.finish(id, afterword.RunFailed, afterword.RunReport{Cited: "Followed " + found + ", stored " + own + "."})
	if used := w.run(id).Used; !slices.Equal(used, []string{found}) {
		t.Errorf("used %v, want only %s", used, found)
	}
}
