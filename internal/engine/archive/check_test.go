package archive_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
)

// apart joins lines so that each is stored in a transaction of its own, after a plain note.
func apart(lines ...string) string {
	gap := strings.Repeat("\n", 1000)
	return `{"text": "first"}` + gap + strings.Join(lines, gap)
}

func campaignLine(name string) string {
	return fmt.Sprintf(`{"record": "campaign", "id": 1, "name": %q, "created_at": "2027-01-01T00:00:00Z"}`, name)
}

func journalLine(text string) string {
	return fmt.Sprintf(`{"record": "journal", "id": 1, "campaign_id": 1, "text": %q, "created_at": "2027-01-01T00:00:00Z"}`, text)
}

func TestWhatTheStoreOrTheTokenRefusesIsFoundBeforeAnythingIsStored(t *testing.T) {
	t.Parallel()
	w := Open(t)
	Must(w.StartCampaign(t.Context(), afterword.StartCampaignRequest{Name: "beta"}))(t)
	before := export(t, w.Client, true)
	fresh, writer := w.In("git.example.com/zenith/blog"), w.Holder(op.Principal{Name: "ci", Role: op.RoleWrite})
	limited := w.Holder(op.Principal{Name: "shop", Role: op.RoleWrite, Only: []string{"git.example.com/acme/shop"}})
	const note = `{"record": "note", "id": "n_1", "kind": "finding", "text": "x", "state": "active", "created_at": "2027-01-01T00:00:00Z", `
	for _, c := range []struct {
		into  *afterword.Client
		text  string
		code  afterword.Code
		words string
	}{
		{w.Client, apart(campaignLine("alpha")), afterword.Conflict, "line 1001: this project has another campaign#1"},
		{fresh, apart(strings.Replace(before, "beta", "alpha", 1)), afterword.Conflict, "this project has another campaign#1"},
		{fresh, apart(campaignLine("alpha"), campaignLine("gamma")), afterword.Conflict, "line 2001: an earlier line has another campaign#1"},
		{fresh, apart(journalLine("x"), campaignLine("alpha")), afterword.Invalid, "line 1001: its campaign#1 is neither stored nor"},
		{w.Client, apart(journalLine(strings.Repeat("x", 262) + " password=aB3dE6gh")), afterword.Invalid, "once its secrets are masked"},
		{writer, apart(note + `"scope": "global"}`), afterword.Forbidden, "needs a token with the admin role"},
		{writer, apart(`{"record": "tombstone", "mark": "m", "scope": "global"}`), afterword.Forbidden, "needs a token with the admin role"},
		{limited, apart(note + `"scope": "org", "org": "acme"}`), afterword.Forbidden, "reaches other projects"},
		{limited, apart(before), afterword.Forbidden, "under their own names"},
		{w.As(afterword.Caller{}), `{"record": "export", "format": 1, "all_projects": true, "projects": [{"id": "p_1", "name": "n", "keys": ["name:n"]}]}` +
			strings.Repeat("\n", 1000) + `{"text": "x"}`, afterword.Invalid, "names no project"},
	} {
		Refused(try(t, c.into, c.text))(t, c.code, c.words)
		if after := export(t, w.Client, true); after != before {
			t.Fatalf("before the refusal %q, it stored\n%s", c.words, after)
		}
	}
}

func TestALineMayRestOnAnEarlierPartOrRepeatIt(t *testing.T) {
	t.Parallel()
	w := Open(t)
	secret := journalLine("token=ghp_" + strings.Repeat("a1B2c3", 6))
	text := apart(campaignLine("alpha"), secret, campaignLine("alpha"), journalLine(""))
	if first, second := load(t, w.Client, text), load(t, w.Client, text); first != 3 || second != 0 {
		t.Errorf("added %d and then %d", first, second)
	}

	// Each project has its own numbers, even before it is stored.
	Must(w.In("git.example.com/zenith/blog").StartCampaign(t.Context(), afterword.StartCampaignRequest{Name: "beta"}))(t)
	if added := load(t, Open(t).Client, apart(export(t, w.Client, true))); added != 4 {
		t.Errorf("added %d", added)
	}
}

// failing lets the first part of an import be stored, and then fails with a code.
type failing struct {
	afterword.Transport
	code afterword.Code
}

func (f failing) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	if operation == "import" && request.(afterword.ImportRequest).FirstLine > 1 {
		return afterword.Errorf(f.code, "no")
	}
	return f.Transport.Call(ctx, caller, operation, request, response)
}

func TestAnImportThatStopsAdvisesARetryOnlyIfThatCanHelp(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for code, want := range map[afterword.Code]string{
		afterword.Unavailable: "no (the lines before 1001 are stored; import the file again to finish)",
		afterword.Conflict:    "no (the lines before 1001 are stored)",
		afterword.Forbidden:   "no (the lines before 1001 are stored)",
	} {
		client := afterword.NewClient(failing{w.Engine.Transport(op.Owner()), code}, w.Caller())
		if _, err := try(t, client, apart(`{"text": "last"}`)); afterword.ErrorCode(err) != code || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnExportThatWasCutIsStoredAndSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for _, text := range []string{"one", "two", "three"} {
		w.Note(afterword.Draft{Text: text})
	}
	whole := export(t, w.Client, false)
	lines := strings.SplitAfter(whole, "\n")
	cut := lines[0] + lines[1]
	for text, want := range map[string]int{
		whole: 0, whole + whole: 0, whole + lines[1]: 0, lines[1]: 0,
		lines[0]: 3, cut: 2, cut + "\n" + `{"text": "plain"}`: 2, cut + whole + lines[1]: 2, cut + cut: 4,
	} {
		if got := Must(try(t, w.Client, text))(t).Missing; got != want {
			t.Errorf("%d are missing, want %d, of\n%s", got, want, text)
		}
	}
	if added := load(t, Open(t).Client, cut); added != 1 {
		t.Errorf("added %d", added)
	}
}
