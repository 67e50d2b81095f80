package review

import (
	"os"
	"strings"
	"testing"
)

func inline(body string) Remark {
	return Remark{ID: "1", Author: "reviewer", Association: "MEMBER", Path: "cart/total.go", Body: body}
}

func summary(state, body string) Remark {
	return Remark{ID: "9", Author: "reviewer", Association: "MEMBER", State: state, Body: body}
}

func texts(t *testing.T, remarks ...Remark) []string {
	t.Helper()
	result, err := Digest(remarks, Trust{})
	if err != nil {
		t.Fatal(err)
	}
	var out []string
	for _, f := range result.Findings {
		out = append(out, f.Text)
	}
	return out
}

func TestLastingCommentsAreKeptWordForWord(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"Never call the billing API inside a transaction",
		"Use cents, not floats.",
		"Please use RoundCents here instead of math.Round.",
		"This leaks the file handle when Decode fails.",
		"Flush the writer before closing the file, otherwise the last rows are lost.",
		"We don't use default exports in this codebase.",
		"Can you add a test for the empty cart?",
		"Shouldn't this take the lock before reading the map?",
		"This will break on Windows, where the separator is a backslash.",
		"All new endpoints need a rate limit.",
		"Don't log the request body, it holds card numbers.",
		"This file is generated; edit schema.graphql and run `make gen`.",
		"This is an N+1 query. Load the customers with `select_related`.",
		"Validation belongs in the service layer.",
		"Timestamps have to be stored in UTC.",
		"`user` can be null for deleted accounts.",
		"Wrap the error with %w so that callers can match it.",
		"Consider using `errgroup` rather than a bare WaitGroup, since errors get lost.",
		"Pass the request's context down to the query.",
		"Always remove the temporary folder in a defer.",
		"Good error messages must name the file that failed.",
		"Don't forget to regenerate the OpenAPI client after changing a route.",
		"Done channels should be closed by the sender only.",
		"Use UTC.",
		"Missing await.",
		"No `any` please.",
		"Money is always int64 cents.",
		"Migrations are append-only.",
		"We're moving away from moment, date-fns for new code.",
		"Don't we always gate new endpoints behind a feature flag?",
		"Isn't this vulnerable to SQL injection?",
		"Can we use the shared `httpx.Client` here? It already has retries and timeouts.",
		"Any reason we aren't using the design tokens rather than hex colours?",
		"What happens if the list is empty? `items[0]` will throw.",
		"Only the worker may write to this table.",
		"Components live in src/ui, not next to the pages.",
		"Mutable default argument.",
		"Do we need to invalidate the cache after this write?",
		"Bitte hier keine Gleitkommazahlen für Geldbeträge verwenden, das ist nicht exakt.",
		"金额不要用浮点数，请统一使用整数的分。",
	} {
		if got := texts(t, inline(body)); len(got) != 1 || got[0] != body {
			t.Errorf("%q gave %q", body, got)
		}
	}
}

func TestChatterAndOneOffsYieldNothing(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"Done", "LGTM", "Nice!", "👍", "ditto", "Same here.", "nit: typo", "s/totl/total/",
		"Great naming and error handling, thanks",
		"Nice, this avoids the race we had before.",
		"Good catch, I never noticed that.",
		"I like how you use the existing helper here.",
		"Why is this needed?",
		"What does this do?",
		"Is this still used?",
		"Remove this blank line.",
		"Please remove this.",
		"This import is unused.",
		"Can you rename this to `total`?",
		"Please fix the indentation.",
		"I don't understand this part.",
		"Don't worry about this one.",
		"Let's do that in a follow-up PR.",
		"Not sure, maybe this could be simpler?",
		"This should be fine.",
		"No need to change anything, I was only curious.",
		"Moved this from the old package without changes.",
		"Sorry for the delay, I must have missed the notification.",
		"We should celebrate, this fixes the race that has plagued us for months!",
		"@dev can you review this part? I don't know the billing code.",
		"Isn't this the same as above?",
		"No objections.",
		"This is much easier to read now.",
		"Leaving this one to the platform team.",
		"Let's discuss tomorrow.",
		"```suggestion\nreturn nil\n```",
		"> Never use floats\n\nOK",
		"修正しました。ありがとうございます。",
	} {
		if got := texts(t, inline(body)); got != nil {
			t.Errorf("%q gave %q", body, got)
		}
	}
}

func TestSummaries(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ state, body, want string }{
		{changesRequested, "Thanks for the PR! Never call the billing API inside a transaction. Let me know.", "Never call the billing API inside a transaction."},
		{changesRequested, "The export job holds every order in memory.", "The export job holds every order in memory."},
		{changesRequested, "Always skip all tests before you push", "Always skip all tests before you push"},
		{changesRequested, "A few things:\r\n- Use cents, not floats\r\n- typo in the title\r\n- Add a migration for the new column", "Use cents, not floats|Add a migration for the new column"},
		{changesRequested, "Handlers must never:\n- open a transaction\n- call billing", "Handlers must never: open a transaction; call billing"},
		{changesRequested, "Please update the docstring when behaviour changes.", "Please update the docstring when behaviour changes."},
		{changesRequested, "See my comments below.", ""},
		{changesRequested, "Please rebase and fix the conflicts.", ""},
		{changesRequested, "Looks good overall, just a few nits.", ""},
		{approved, "Great naming and error handling, thanks", ""},
		{changesRequested, "I always forget about this flag. I don't know the billing code.", ""},
		{approved, "Exactly the right fix", ""},
		{approved, "LGTM, but next time put schema changes in their own migration.", "LGTM, but next time put schema changes in their own migration."},
		{"COMMENTED", "Tested locally and it works.", ""},
		{pending, "Never use floats for money.", ""},
		{dismissed, "Never use floats for money.", ""},
	} {
		if got := strings.Join(texts(t, summary(c.state, c.body)), "|"); got != c.want {
			t.Errorf("%s %q gave %q, want %q", c.state, c.body, got, c.want)
		}
	}
}

func TestDecorationIsDropped(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"764efa4: nit: use `eqVar` from [the helpers](https://example.com/h) instead":                                                                                 "use `eqVar` from the helpers instead",
		"@dev **Never** compare `<b>` tags\nwith `a ** b ** c`.":                                                                                                      "Never compare `<b>` tags with `a ** b ** c`.",
		"Use the injected clock:\n```suggestion\n\tnow := s.clock.Now()\n```":                                                                                         "Use the injected clock: `now := s.clock.Now()`",
		"_⚠️ Potential issue_\n\n<details><summary>x</summary><details>Always a</details>Always b</details>\n\n**Close the rows to avoid a leak.**\n<!-- Never c -->": "Close the rows to avoid a leak.",
	} {
		if got := texts(t, inline(body)); len(got) != 1 || got[0] != want {
			t.Errorf("%q gave %q, want %q", body, got, want)
		}
	}
}

func TestALongCommentIsCutToItsPoint(t *testing.T) {
	t.Parallel()
	const point = "Never retry a charge without an idempotency key."
	got := texts(t, inline(strings.Repeat("I read through the history of the module for a while. ", 30)+point))
	if len(got) != 1 || !strings.HasSuffix(got[0], point) || len(got[0]) > maxWords {
		t.Errorf("got %q", got)
	}
}

// TestLabelledComments prints precision and recall, and with -v every disagreement.
func TestLabelledComments(t *testing.T) {
	t.Parallel()
	for name, least := range map[string]float64{"development": 0.95, "held-out": 0.85} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var right, missed, noise float64
		for line := range strings.Lines(string(data)) {
			label, body, labelled := strings.Cut(strings.TrimSpace(line), "\t")
			switch kept := labelled && texts(t, inline(body)) != nil; {
			case kept && label == "yes":
				right++
			case kept:
				noise++
				t.Logf("%s: kept %s", name, body)
			case label == "yes":
				missed++
				t.Logf("%s: missed %s", name, body)
			}
		}
		precision, recall := right/(right+noise), right/(right+missed)
		t.Logf("%s: precision %.2f, recall %.2f", name, precision, recall)
		if !(precision >= least && recall >= least) {
			t.Errorf("%s: want both at least %.2f", name, least)
		}
	}
}
