package anchor_test

import (
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func TestOnlyActiveAnchoredNotesOfTheProjectAreListed(t *testing.T) {
	t.Parallel()
	w, ctx := enginetest.Open(t), t.Context()
	anchored := w.Note(afterword.Draft{Text: "Round through RoundCents", Files: []string{"money.ts#RoundCents", "cart.ts"}})
	w.Note(afterword.Draft{Text: "No anchor", Tags: []string{"money"}})
	retired := w.Note(afterword.Draft{Text: "Retired", Files: []string{"old.ts"}})
	enginetest.Must(w.Retire(ctx, afterword.RetireRequest{ID: retired.ID}))(t)
	enginetest.Must(w.In("git.example.com/acme/blog").Remember(ctx, afterword.Draft{Text: "Elsewhere", Files: []string{"post.ts"}}))(t)

	page := enginetest.Must(wire.Anchored(ctx, w.Client, wire.AnchoredRequest{}))(t)
	if len(page.Notes) != 1 || page.Notes[0].ID != anchored.ID || page.Next != "" {
		t.Errorf("got %+v", page)
	}
	if page := enginetest.Must(wire.Anchored(ctx, w.Client, wire.AnchoredRequest{After: anchored.ID}))(t); len(page.Notes) != 0 {
		t.Errorf("after the last note come %+v", page.Notes)
	}
}

func TestTheLastCheckShowsWhatIsStillActive(t *testing.T) {
	t.Parallel()
	w, ctx := enginetest.Open(t), t.Context()
	last := func() wire.AnchorCheck { return enginetest.Must(wire.LastAnchorCheck(ctx, w.Client))(t) }
	report := func(client *afterword.Client, stale map[string]string) {
		enginetest.Must(0, wire.ReportAnchors(ctx, client, wire.AnchorReport{Checked: 3, Stale: stale}))(t)
	}
	if !last().CheckedAt.IsZero() {
		t.Error("a new project has a check")
	}
	kept, retired, purged := w.Note(afterword.Draft{Text: "One"}), w.Note(afterword.Draft{Text: "Two"}), w.Note(afterword.Draft{Text: "Three"})
	report(w.Client, map[string]string{kept.ID: "a.ts is gone", retired.ID: "b.ts is gone", purged.ID: "c.ts is gone", "n_unknown": "?"})
	report(w.In("git.example.com/acme/blog"), map[string]string{kept.ID: "not its note"})
	enginetest.Must(w.Retire(ctx, afterword.RetireRequest{ID: retired.ID}))(t)
	enginetest.Must(w.Purge(ctx, afterword.PurgeRequest{ID: purged.ID}))(t)
	if got := last(); len(got.Notes) != 1 || got.Notes[0].Stale != "a.ts is gone" || got.Checked != 3 || got.Actor != "dev" || !got.CheckedAt.Equal(w.Now()) {
		t.Errorf("got %+v", got)
	}
	report(w.Client, nil)
	if got := last().Notes; len(got) != 0 {
		t.Errorf("a clean check leaves %+v", got)
	}
}
