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
