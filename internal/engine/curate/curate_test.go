package curate_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

const day = 24 * time.Hour

func learn(t *testing.T, client *afterword.Client, finding wire.Finding) {
	t.Helper()
	enginetest.Must(wire.Learn(t.Context(), client, wire.LearnRequest{Findings: []wire.Finding{finding}}))(t)
}

func expectItems(t *testing.T, name string, part wire.ReviewItems, total int, want ...string) {
	t.Helper()
	var got []string
	for _, item := range part.Items {
		text := item.Note.Text
		if item.Other != nil {
			text += " / " + item.Other.Text
		}
		got = append(got, text)
	}
	if part.Total != total || !slices.Equal(got, want) {
		t.Errorf("%s: got %q of %d, want %q of %d", name, got, part.Total, want, total)
	}
}

func TestTheQueueHoldsWhatNeedsJudgementInThisProject(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	older := w.Note(afterword.Draft{Text: "Pages hold 100 items"})
	learn(t, w.Client, wire.Finding{Proposed: true, Replaces: older.ID, Draft: afterword.Draft{Text: "Pages hold 25 items"}})
	learn(t, w.Client, wire.Finding{Channel: wire.ChannelReview, Draft: afterword.Draft{Key: "region", Text: "We deploy to Ireland"}})
	learn(t, w.Client, wire.Finding{Channel: wire.ChannelReview, Proposed: true, Draft: afterword.Draft{Key: "region", Text: "We deploy to Sweden"}})
	w.Note(afterword.Draft{Kind: afterword.KindConstraint, Text: "Always squash commits"})
	w.Note(afterword.Draft{Kind: afterword.KindConstraint, Text: "Never squash commits"})
	for _, confidence := range []float64{0.35, 0.2, 0.45} {
		learn(t, w.Client, wire.Finding{Confidence: confidence, Draft: afterword.Draft{Text: fmt.Sprint("Starts at ", confidence)}})
	}
	for _, other := range []*afterword.Client{w.In("git.example.com/acme/blog"), w.With(func(caller *afterword.Caller) { caller.Worker = "w1" })} {
		learn(t, other, wire.Finding{Proposed: true, Draft: afterword.Draft{Text: "Proposed elsewhere"}})
		learn(t, other, wire.Finding{Confidence: 0.1, Draft: afterword.Draft{Text: "Fading elsewhere"}})
	}

	queue := enginetest.Must(wire.ReviewQueue(t.Context(), w.Client, wire.ReviewQueueRequest{}))(t)
	expectItems(t, "proposed", queue.Proposed, 2, "We deploy to Sweden / We deploy to Ireland", "Pages hold 25 items / Pages hold 100 items")
	expectItems(t, "conflicting", queue.Conflicting, 1, "Never squash commits / Always squash commits")
	expectItems(t, "fading", queue.Fading, 2, "Starts at 0.2", "Starts at 0.35")

	queue = enginetest.Must(wire.ReviewQueue(t.Context(), w.Client, wire.ReviewQueueRequest{Limit: 1}))(t)
	expectItems(t, "the first proposed", queue.Proposed, 2, "We deploy to Sweden / We deploy to Ireland")
	expectItems(t, "the first fading", queue.Fading, 2, "Starts at 0.2")
}

func TestTheCurveIsWhatTheNoteHadOnEachDay(t *testing.T) {
	t.Parallel()
	w, ctx := enginetest.Open(t), t.Context()
	id := w.Note(afterword.Draft{Text: "The cart tests need the tax fixture"}).ID
	had := map[int64]float64{w.Now().Unix(): 1}
	verdicts := map[int]string{4: "harmful", 9: "helpful", 10: "harmful"}
	for i := 1; i <= 14; i++ {
		w.Advance(day)
		if i%3 != 0 { // the other days are idle, and do not count for decay
			w.Note(afterword.Draft{Text: fmt.Sprint("Work on day ", i)})
		}
		if verdict := verdicts[i]; verdict != "" {
			enginetest.Must(w.Feedback(ctx, afterword.FeedbackRequest{ID: id, Verdict: verdict}))(t)
		}
		had[w.Now().Unix()] = w.Get(id).Confidence
	}

	curve := enginetest.Must(wire.ConfidenceCurve(ctx, w.Client, afterword.NoteRequest{ID: id}))(t)
	drawn, evidence := map[int64]float64{}, []string{}
	for _, point := range curve.Points {
		drawn[point.At.Unix()] = point.Confidence
		if point.Evidence != "" {
			evidence = append(evidence, point.Evidence)
		}
	}
	for at, want := range had {
		if math.Abs(drawn[at]-want) > 2e-4 {
			t.Errorf("at %v the curve has %v, but the note had %v", time.Unix(at, 0).UTC(), drawn[at], want)
		}
	}
	inOrder := slices.IsSortedFunc(curve.Points, func(a, b wire.CurvePoint) int { return a.At.Compare(b.At) })
	if !inOrder || !curve.Decays || !slices.Equal(evidence, []string{"harmful", "helpful", "harmful"}) {
		t.Errorf("got %+v", curve)
	}
}

func TestTheCurveStaysSmallAndInOrderWhateverTheClockDoes(t *testing.T) {
	t.Parallel()
	w, ctx := enginetest.Open(t), t.Context()
	request := afterword.NoteRequest{ID: w.Note(afterword.Draft{Text: "Old"}).ID}
	for _, jump := range []time.Duration{0, -3 * day, 3650 * day, -3640 * day} {
		w.Advance(jump)
		enginetest.Must(w.Feedback(ctx, afterword.FeedbackRequest{ID: request.ID, Verdict: "helpful"}))(t)
		points := enginetest.Must(wire.ConfidenceCurve(ctx, w.Client, request))(t).Points
		if len(points) > 150 || !slices.IsSortedFunc(points, func(a, b wire.CurvePoint) int { return a.At.Compare(b.At) }) {
			t.Errorf("after a jump of %v: %d points, %v", jump, len(points), points)
		}
	}
	if _, err := wire.ConfidenceCurve(ctx, w.In("git.example.com/acme/blog"), request); afterword.ErrorCode(err) != afterword.NotFound {
		t.Errorf("another project got the curve: %v", err)
	}
}
