package learning_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const (
	under  = "Add tests under `tests/`"
	beside = "Add tests beside the code"
)

// mine stores the one convention of a whole history, or none for an empty text.
func mine(t *testing.T, client *afterword.Client, text string) wire.ConventionsResponse {
	t.Helper()
	request := wire.ConventionsRequest{Complete: true}
	if text != "" {
		request.Findings = []wire.Finding{{Draft: afterword.Draft{Text: text, Key: wire.ConventionKeyPrefix + "tests"}}}
	}
	return enginetest.Must(wire.LearnConventions(t.Context(), client, request))(t)
}

func active(t *testing.T, client *afterword.Client) []afterword.Note {
	t.Helper()
	return enginetest.Must(client.List(t.Context(), afterword.ListRequest{}))(t).Notes
}

func TestAConventionFollowsTheHistory(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	for _, text := range []string{under + " (5 of 5).", under + " (5 of 5).", under + " (6 of 7).", beside + " (9 of 9).", under + " (5 of 5).", "", under + " (5 of 5)."} {
		mine(t, w.Client, text)
		notes := active(t, w.Client)
		if text == "" && len(notes) != 0 || text != "" && (len(notes) != 1 || notes[0].Text != text) {
			t.Fatalf("after %q: %+v", text, notes)
		}
	}
	enginetest.Must(wire.LearnConventions(t.Context(), w.Client, wire.ConventionsRequest{}))(t)
	if len(active(t, w.Client)) != 1 {
		t.Error("a part of the history retired a convention")
	}
}

func TestASmallChangeInSupportWritesNoNewNote(t *testing.T) {
	t.Parallel()
	for support, want := range map[string]wire.Outcome{
		" (22 of 22 tests).": wire.Unchanged, " (28 of 29 tests).": wire.Unchanged,
		" (32 of 32 tests).": wire.Created, " (21 of 25 tests).": wire.Created, " (22 of 22 new tests).": wire.Created,
	} {
		w := enginetest.Open(t)
		mine(t, w.Client, under+" (21 of 21 tests).")
		if got := mine(t, w.Client, under+support).Results[0].Outcome; got != want {
			t.Errorf("%s: got %s, want %s", support, got, want)
		}
	}
}

func TestNewSupportKeepsWhatPeopleDecided(t *testing.T) {
	t.Parallel()
	for verdict, want := range map[string]float64{"helpful": 0.7, "harmful": 0.1} {
		w := enginetest.Open(t)
		first := mine(t, w.Client, under+" (5 of 5).").Results[0].Note
		enginetest.Must(w.Feedback(t.Context(), afterword.FeedbackRequest{ID: first.ID, Verdict: verdict}))(t)
		mine(t, w.Client, under+" (10 of 10).")
		latest := mine(t, w.Client, under+" (20 of 20).").Results[0].Note
		if latest.Confidence != want {
			t.Errorf("after %s, the confidence is %v", verdict, latest.Confidence)
		}
		enginetest.Must(w.Retire(t.Context(), afterword.RetireRequest{ID: latest.ID}))(t)
		if mine(t, w.Client, under+" (8 of 8)."); len(active(t, w.Client)) != 0 {
			t.Error("a retired convention came back")
		}
	}
}

func TestAPurgedConventionStaysOutWhenItsSupportChanges(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	mine(t, w.Client, under+" (5 of 5).")
	latest := mine(t, w.Client, under+" (10 of 10).").Results[0].Note
	enginetest.Must(w.Purge(t.Context(), afterword.PurgeRequest{ID: latest.ID}))(t)
	for _, support := range []string{" (7 of 7).", " (5 of 5)."} {
		if mine(t, w.Client, under+support); len(active(t, w.Client)) != 0 {
			t.Errorf("it came back with%s", support)
		}
	}
}

func TestAConventionThatStillHoldsDoesNotFade(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	at := func(commit string) *afterword.Client {
		return w.With(func(c *afterword.Caller) { c.Settings.DecayClock, c.Checkout.Commit = "calendar", commit })
	}
	mine(t, at("a"), under+" (5 of 5).")
	w.Advance(40 * 24 * time.Hour)
	faded := active(t, at("b"))[0].Confidence
	if fresh := mine(t, at("b"), under+" (5 of 5).").Results[0].Note; faded > 0.3 || fresh.Confidence != 0.5 || fresh.Occurrences != 1 {
		t.Errorf("from %v to %+v", faded, fresh)
	}
}

func TestThreeProjectsMakeAnOrgsConvention(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	in := func(name string) *afterword.Client { return w.In("git.example.com/" + name) }
	newcomer := in("acme/new")
	mine(t, in("acme/a"), under+" (5 of 5).")
	mine(t, in("acme/b"), under+" (8 of 9).")
	mine(t, in("acme/c"), beside+" (5 of 5).")
	mine(t, in("other/d"), under+" (5 of 5).")
	if notes := active(t, newcomer); len(notes) != 0 {
		t.Fatalf("two projects were enough: %+v", notes)
	}
	mine(t, in("acme/e"), under+" (6 of 6).")
	if notes := active(t, newcomer); len(notes) != 1 || notes[0].Scope != afterword.ScopeOrg || !strings.HasPrefix(notes[0].Text, under+" (as in 3 projects") {
		t.Fatalf("got %+v", notes)
	}
	if notes := active(t, in("other/new")); len(notes) != 0 {
		t.Errorf("it reached another org: %+v", notes)
	}
	if mine(t, in("acme/e"), ""); len(active(t, newcomer)) != 0 {
		t.Error("it outlived its support")
	}
}

func TestALimitedTokenPromotesNothing(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	mine(t, w.In("git.example.com/acme/a"), under+" (5 of 5).")
	mine(t, w.In("git.example.com/acme/b"), under+" (5 of 5).")
	limited := w.Holder(op.Principal{Name: "ci", Role: op.RoleWrite, Only: []string{"git.example.com/acme/shop"}})
	if results := mine(t, limited, under+" (5 of 5).").Results; len(results) != 1 {
		t.Errorf("got %+v", results)
	}
}

func TestAnApprovalFindsThePullRequestsRuns(t *testing.T) {
	t.Parallel()
	const url = "https://git.example.com/acme/shop/pull/7"
	start := enginetest.Start()
	for name, c := range map[string]struct {
		run     afterword.RunReport
		request wire.ApproveRequest
		want    int
	}{
		"by URL":                   {afterword.RunReport{PRURL: url + "/files"}, wire.ApproveRequest{URL: url}, 1},
		"by branch":                {afterword.RunReport{Branch: "fix"}, wire.ApproveRequest{URL: url, Branch: "fix", Opened: start, Merged: start.Add(time.Hour)}, 1},
		"by commit":                {afterword.RunReport{Commit: "abc"}, wire.ApproveRequest{Commits: []string{"abc"}}, 1},
		"another pull request":     {afterword.RunReport{Branch: "fix", PRURL: url + "0"}, wire.ApproveRequest{URL: url, Branch: "fix"}, 0},
		"a branch's name, reused":  {afterword.RunReport{Branch: "fix"}, wire.ApproveRequest{Branch: "fix", Merged: start.Add(-time.Hour)}, 0},
		"the branch of all work":   {afterword.RunReport{Branch: "main"}, wire.ApproveRequest{Branch: "main"}, 0},
		"nothing to tell it apart": {afterword.RunReport{}, wire.ApproveRequest{Commits: []string{""}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := enginetest.Open(t)
			used := mine(t, w.Client, under+" (5 of 5).").Results[0].Note
			run := enginetest.Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: "fix"}))(t).Run
			c.run.Used = []string{used.ID}
			enginetest.Must(w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: run.ID, Status: afterword.RunEnded, RunReport: c.run}))(t)
			first := enginetest.Must(wire.Approve(t.Context(), w.Client, c.request))(t)
			again := enginetest.Must(wire.Approve(t.Context(), w.Client, c.request))(t)
			if got := w.Get(used.ID).Confidence; len(first.Notes) != c.want || len(again.Notes) != 0 || got != []float64{0.5, 0.65}[c.want] {
				t.Errorf("strengthened %d, then %d, to %v", len(first.Notes), len(again.Notes), got)
			}
		})
	}
}

func TestAnEditedCommentReplacesItsNote(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	for _, c := range []struct {
		text, comment string
		want          int
	}{{"Always round up", "1", 1}, {"Never round up", "1", 1}, {"Always round up", "1", 1}, {"Use cents", "2", 2}} {
		finding := wire.Finding{Author: "reviewer", Draft: afterword.Draft{Text: c.text, Ref: "https://git.example.com/acme/shop/pull/7#discussion_r" + c.comment}}
		worker := w.With(func(c *afterword.Caller) { c.Worker = "w1" })
		enginetest.Must(wire.LearnReviews(t.Context(), worker, wire.LearnRequest{Findings: []wire.Finding{finding}}))(t)
		if notes := active(t, w.Client); len(notes) != c.want {
			t.Fatalf("after %q: %+v", c.text, notes)
		}
	}
	if notes := active(t, w.Client); notes[1].Text != "Never round up" {
		t.Errorf("reading the old comment again undid the edit: %+v", notes)
	}
}

func TestAnEditedSummaryReplacesTheNotesOfItsEditedItems(t *testing.T) {
	t.Parallel()
	const cents, index, lock = "Use cents, not floats", "Add an index on user_id", "Take the lock first"
	for fragment, replaces := range map[string]bool{"#pullrequestreview-1": true, "#issuecomment-1": true, "#PRR_a": true, "": false} {
		w := enginetest.Open(t)
		learn := func(items ...string) (ids []string, results []wire.Learned) {
			var request wire.LearnRequest
			for _, text := range items {
				request.Findings = append(request.Findings, wire.Finding{Author: "reviewer", Draft: afterword.Draft{Text: text, Ref: "https://git.example.com/acme/shop/pull/7" + fragment}})
			}
			results = enginetest.Must(wire.LearnReviews(t.Context(), w.Client, request))(t).Results
			for _, result := range results {
				ids = append(ids, result.Note.ID)
			}
			return ids, results
		}
		first, _ := learn(cents, index, lock)
		_, edited := learn("Cancel the context", cents, "Add a unique index on user_id", "Log every retry")
		learn(cents, index, lock) // an old copy undoes nothing
		want, live := []string{first[2], "", first[1], ""}, 4
		if !replaces {
			want, live = make([]string, 4), 6
		}
		for i, result := range edited {
			if result.Note.Replaces != want[i] {
				t.Errorf("%q: %q replaces %q, want %q", fragment, result.Note.Text, result.Note.Replaces, want[i])
			}
		}
		if notes := active(t, w.Client); len(notes) != live {
			t.Errorf("%q: got %+v", fragment, notes)
		}
	}
}

func TestACursorOnlyMovesForwardAndStaysInItsProject(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	for _, position := range []int64{5, 9, 7} {
		if err := wire.AdvanceCursor(t.Context(), w.Client, wire.Cursor{Name: "pulls", Position: position}); err != nil {
			t.Fatal(err)
		}
	}
	here := enginetest.Must(wire.GetCursor(t.Context(), w.Client, "pulls"))(t)
	elsewhere := enginetest.Must(wire.GetCursor(t.Context(), w.In("git.example.com/acme/other"), "pulls"))(t)
	if here != 9 || elsewhere != 0 {
		t.Errorf("got %d and %d", here, elsewhere)
	}
}
