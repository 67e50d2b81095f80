package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
)

func TestFadedNotesDoNotHideALiveOne(t *testing.T) {
	t.Parallel()
	w := Open(t)
	client := w.With(func(caller *afterword.Caller) { caller.Settings.DecayClock = "calendar" })
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintf(&lines, "{\"text\": \"Webhook retry %d\"}\n", i)
	}
	Must(client.Import(t.Context(), strings.NewReader(lines.String()), afterword.ImportOptions{}))(t)
	w.Advance(100 * 24 * time.Hour)
	live := w.Note(afterword.Draft{Text: "A webhook retry arrives with the same event id, so dedupe on that before charging the card"})
	if got := briefed(t, client, "webhook retry"); !slices.Equal(got, []string{live.Text}) {
		t.Errorf("briefed %q", got)
	}
}

func TestAProjectsNoteOverridesItsOrgsUnderOneKey(t *testing.T) {
	t.Parallel()
	w := Open(t)
	wide := w.Note(afterword.Draft{Text: "Fixtures live in testdata", Key: "fixtures", Scope: afterword.ScopeOrg})
	own := w.Note(afterword.Draft{Text: "Fixtures live in spec/support", Key: "fixtures"})
	for client, want := range map[*afterword.Client]string{w.Client: own.Text, w.In("git.example.com/acme/api"): wide.Text} {
		if got := briefed(t, client, "add some fixtures"); !slices.Equal(got, []string{want}) {
			t.Errorf("briefed %q, want %q", got, want)
		}
	}
}

func TestAnOversizedQueryIsRefused(t *testing.T) {
	t.Parallel()
	w, text := Open(t), strings.Repeat("x ", 1<<19+1)
	Refused(w.Recall(t.Context(), afterword.RecallRequest{Query: text}))(t, afterword.Invalid, "1 MiB")
	Refused(w.Brief(t.Context(), afterword.BriefRequest{Task: text}))(t, afterword.Invalid, "1 MiB")
}

func TestRulesAndLessonsShareTheStandingSection(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Notes(50, func(i int) afterword.Draft {
		return afterword.Draft{Kind: afterword.KindConstraint, Text: fmt.Sprintf("Service %d must answer in time", i)}
	})
	Must(w.StartCampaign(t.Context(), afterword.StartCampaignRequest{Name: "shrink"}))(t)
	Must(w.AddLesson(t.Context(), afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: "bigger dictionary", Status: "dead"}, Body: "No gain"}))(t)
	got := Must(w.Brief(t.Context(), afterword.BriefRequest{Budget: 150}))(t)
	if !strings.Contains(got.Text, "bigger dictionary") || !strings.Contains(got.Text, "must answer") || got.Omitted == 0 {
		t.Errorf("the brief is %q", got.Text)
	}
}

func TestAWorkerSeesACopiedNoteOnce(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Note(afterword.Draft{Text: chargeNote})
	if seeded := Must(w.Handoff(t.Context(), afterword.HandoffRequest{Worker: "ada", Task: "idempotency key"}))(t).Seeded; seeded != 1 {
		t.Fatalf("seeded %d notes", seeded)
	}
	if got := briefed(t, w.With(func(caller *afterword.Caller) { caller.Worker = "ada" }), "idempotency key"); len(got) != 1 {
		t.Errorf("briefed %q", got)
	}
}
