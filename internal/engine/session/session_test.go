package session_test

import (
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func TestFileTriggersAndAnchors(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		glob, anchor, path string
		want               int
	}{
		{glob: "*.sql", path: "db/migrations/1.sql", want: 1},
		{glob: "db/*.sql", path: "db/migrations/1.sql"},
		{glob: "db/**/*.{sql,go}", path: "db/migrations/1.sql", want: 1},
		{glob: "vendor/", path: "api/vendor/x/y.go", want: 1},
		{glob: "./gen", path: "api/gen/y.go"},
		{glob: ".env", path: "/srv/other/.env", want: 1},
		{anchor: "src/money.ts#Round", path: "src/money.ts", want: 1},
		{anchor: "src", path: "src/money.ts", want: 1},
		{anchor: "money.ts", path: "src/money.ts"},
		{glob: "*.ts", anchor: "src/money.ts", path: "src/money.ts", want: 1},
	} {
		w := enginetest.Open(t)
		draft := afterword.Draft{Text: "Careful", Trigger: afterword.Trigger{WhenFile: c.glob}}
		if c.anchor != "" {
			draft.Files = []string{c.anchor}
		}
		w.Note(draft)
		request := wire.ActionRequest{Window: wire.Window{Session: "s"}, Paths: []string{c.path}}
		if got := enginetest.Must(wire.MatchAction(t.Context(), w.Client, request))(t); len(got.Notes) != c.want {
			t.Errorf("%+v: got %d notes", c, len(got.Notes))
		}
	}
}

func TestTheUsersLatestWordIsBriefed(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	for i, text := range []string{"Always use tabs", "Never use tabs", "Always use tabs"} {
		w.Advance(time.Minute)
		statement := wire.Finding{Draft: afterword.Draft{Text: text, Kind: afterword.KindPreference, Quote: text}}
		event := wire.SessionEvent{Window: wire.Window{Session: "s"}, Statements: []wire.Finding{statement}}
		recorded := enginetest.Must(wire.RecordSessionEvent(t.Context(), w.Client, event))(t)
		if len(recorded.Statements) != 1 || len(recorded.Statements[0].Contradicts) != min(i, 1) {
			t.Fatalf("%s: recorded %+v", text, recorded)
		}
		next := enginetest.Must(wire.SessionBrief(t.Context(), w.Client, wire.SessionBriefRequest{Window: wire.Window{Session: "next"}, MaxBytes: 8000}))(t)
		if notes := next.Brief.Notes; len(notes) != 1 || notes[0].Text != text {
			t.Errorf("after %q the brief is:\n%s", text, next.Brief.Text)
		}
	}
	if pairs := enginetest.Must(wire.Contradictions(t.Context(), w.Client))(t).Pairs; len(pairs) != 1 || pairs[0].Older.Text != "Never use tabs" {
		t.Errorf("the pairs for review are %+v", pairs)
	}
}

func TestAPastSessionKeepsItsTimeAndCountsOnce(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	started := w.Now().Add(-72 * time.Hour)
	past := wire.PastSession{
		Run: afterword.StartRunRequest{Session: "s"}, Started: started, Finished: started.Add(time.Minute), Status: afterword.RunEnded,
		Usage: []afterword.Usage{{Session: "s", Tokens: afterword.Tokens{Input: 10}}},
	}
	first := enginetest.Must(wire.RecordPastSession(t.Context(), w.Client, past))(t).Run
	again := enginetest.Must(wire.RecordPastSession(t.Context(), w.Client, past))(t).Run
	if again.ID != first.ID || !again.StartedAt.Equal(started) || again.DurationMS != 60_000 || again.Input != 10 {
		t.Errorf("got %+v", again)
	}
}
