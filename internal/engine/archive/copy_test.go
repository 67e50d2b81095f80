package archive_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
)

func TestACopyInAnotherProjectRefersOnlyToItsOwnRecords(t *testing.T) {
	t.Parallel()
	w, ctx := Open(t), t.Context()
	rounding := w.Note(afterword.Draft{Text: "Invoices round half to even"})
	run := Must(w.StartRun(ctx, afterword.StartRunRequest{Task: "round the invoices"}))(t).Run
	inRun := w.With(func(c *afterword.Caller) { c.Run = run.ID })
	Must(inRun.Brief(ctx, afterword.BriefRequest{Task: "invoices round half to even"}))(t)
	Must(inRun.Feedback(ctx, afterword.FeedbackRequest{ID: rounding.ID, Verdict: "helpful"}))(t)
	learned := Must(inRun.Remember(ctx, afterword.Draft{Text: "Tax is added last"}))(t).Note
	Must(w.FinishRun(ctx, afterword.FinishRunRequest{ID: run.ID, Status: "completed"}))(t)
	Must(w.Link(ctx, afterword.LinkRequest{From: rounding.ID, To: learned.ID}))(t)
	Must(w.Link(ctx, afterword.LinkRequest{From: run.ID, To: "tag:tax"}))(t)
	Must(w.StartCampaign(ctx, afterword.StartCampaignRequest{Name: "speed"}))(t)
	Must(w.AddLesson(ctx, afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: "cache", Status: "untested"}, Body: "It may help"}))(t)
	idea := Must(w.AddIdea(ctx, afterword.AddIdeaRequest{Title: "Cache rates", Family: "cache"}))(t).Idea
	Must(w.AddCandidate(ctx, afterword.AddCandidateRequest{Idea: idea.ID, Verdict: "crash"}))(t)

	original, other := export(t, w.Client, false), w.In("git.example.com/zenith/blog")
	for _, field := range []string{`"lesson_id":"n_`, `"shown":["n_`, `"matched":["n_`, `"run":"r_`, `"occasion":"r_`, `"source":"r_`, `"from":"r_`} {
		if !strings.Contains(original, field) {
			t.Fatalf("the sample has no %s", field)
		}
	}
	records := strings.Count(original, "\n") - 1
	if first, second := load(t, other, original), load(t, other, original); first != records || second != 0 {
		t.Errorf("added %d and then %d of %d", first, second, records)
	}
	ids, copied := regexp.MustCompile(`\b[nr]_\w{11}\b`), export(t, other, false)
	theirs, ours := ids.FindAllString(original, -1), ids.FindAllString(copied, -1)
	if len(ours) != len(theirs) {
		t.Errorf("the copy has %d references, and the original %d", len(ours), len(theirs))
	}
	for _, id := range ours {
		if slices.Contains(theirs, id) || !strings.Contains(copied, `"id":"`+id) {
			t.Errorf("%s is not the copy's own", id)
		}
	}
	if export(t, w.Client, false) != original {
		t.Error("the original changed")
	}
}

func TestACopiedRunTakesNoShareOfTheOriginalsSession(t *testing.T) {
	t.Parallel()
	w, other := Open(t), "git.example.com/zenith/blog"
	run := Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: "a task", Session: "s"}))(t).Run
	report := func(tokens int64) int64 {
		request := afterword.UpdateRunRequest{ID: run.ID}
		request.Usage = []afterword.Usage{{Session: "s", Tokens: afterword.Tokens{Input: tokens}}}
		return Must(w.UpdateRun(t.Context(), request))(t).Run.Input
	}
	report(100)
	load(t, w.In(other), export(t, w.Client, false))
	if got := report(150); got != 150 {
		t.Errorf("the original has %d tokens", got)
	}
	if copies := Must(w.In(other).ListRuns(t.Context(), afterword.ListRunsRequest{}))(t).Runs; len(copies) != 1 || copies[0].Input != 100 {
		t.Errorf("the copies: %+v", copies)
	}
}

func TestEvidenceFromAnotherProjectsRunIsNotCountedAgain(t *testing.T) {
	t.Parallel()
	w := Open(t)
	shared := w.Note(afterword.Draft{Text: "Use UTC", Scope: afterword.ScopeGlobal})
	other := w.In("git.example.com/zenith/blog")
	caller := other.Caller()
	caller.Run = Must(other.StartRun(t.Context(), afterword.StartRunRequest{Task: "a task"}))(t).Run.ID
	Must(other.As(caller).Feedback(t.Context(), afterword.FeedbackRequest{ID: shared.ID, Verdict: "harmful"}))(t)
	before := export(t, w.Client, true)
	if load(t, w.Client, before); export(t, w.Client, true) != before {
		t.Error("importing a store into itself changed it")
	}
}
