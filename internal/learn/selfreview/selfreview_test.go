package selfreview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, text string) []string {
	t.Helper()
	report, err := Read(text, "/src/shop")
	if err != nil {
		t.Fatal(err)
	}
	var out []string
	for _, f := range report.Findings {
		out = append(out, fmt.Sprint(f.Text, " ", f.Files))
	}
	return out
}

func TestNothingFoundYieldsNothing(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "Nothing found.", "LGTM", "REVIEW_PASSED",
		"No dead code found. No test failures.\n",
		"I reviewed the diff and found no issues.",
		"I didn't find any bugs in cart/save.go.", "I didn’t find any bugs.",
		"No security vulnerabilities or race conditions were identified.",
		"## Findings\n\nNone.\n",
		"- Dead code: none\n- Error handling: looks good\n- ✅ No unused imports\n- All tests pass\n- Errors are handled correctly in cart/save.go:40",
		"# Code review\n## Summary\nThe change does not touch billing.\n## Strengths\n- Errors are never ignored\n## Issues\nNo issues found.\n",
		"- The new test covers the happy path well.\n- The names in the parser are clear.",
		"- No new dependencies\n- No side effects in the parser",
		"The change is small and does what the goal asks.",
		`{"version":"2.1.0","runs":[{"results":[]}]}`,
	} {
		if got := read(t, text); got != nil {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestProse(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"- cart/save.go:40: the error from Close is ignored, so a full disk loses the cart\n": {
			"cart/save.go: the error from Close is ignored, so a full disk loses the cart [cart/save.go]"},
		"I found two issues:\n\n1. **[High]** `/src/shop/a.py:3-9` divides by the count,\n   which may be zero.\n2. No tests cover the empty cart.\n\nOtherwise it looks good.": {
			"`a.py` divides by the count, which may be zero. [a.py]", "No tests cover the empty cart. []"},
		"a.go:1:2: x declared and not used\n./b.go:3:4: result of fmt.Sprintf is discarded\n": {
			"a.go: x declared and not used [a.go]", "./b.go: result of fmt.Sprintf is discarded [b.go]"},
		"## Findings\n### 1. Rows are never closed (High)\n**File:** `db/list.go:12`\n**Severity:** high\n\nEach call keeps a connection.\n```go\nrows, _ := q()\n```\n**Fix:** defer rows.Close()\n## Verdict\nNot ready.": {
			"Rows are never closed. File: `db/list.go` Each call keeps a connection. Fix: defer rows.Close() [db/list.go]"},
		"| # | Severity | Where | What |\n|---|---|---|---|\n| 1 | High | web/pay.ts:8 | the promise is not awaited |\n": {
			"web/pay.ts: the promise is not awaited [web/pay.ts]"},
		"### `api/user.rb`\n- The password is compared in variable time\n":                        {"The password is compared in variable time [api/user.rb]"},
		"No dead code found, but the retry loop never backs off.":                                 {"No dead code found, but the retry loop never backs off. []"},
		"No error handling around the upload in ../other/x.go":                                    {"No error handling around the upload in ../other/x.go []"},
		"```\n- a.go:1: the lock is taken twice\n```":                                             {"a.go: the lock is taken twice [a.go]"},
		"\x1b[31m1.\u00a0a.go:1: the lock is held\x1b[0m":                                         {"a.go: the lock is held [a.go]"},
		"✅ Tests pass\n⚠️ `retry()` in net/client.py waits for ever\n✅ No unused imports":         {"⚠️ `retry()` in net/client.py waits for ever [net/client.py]"},
		"**Dead code:** none\n**Errors:** that of Commit is dropped in a.go\n**Tests:** adequate": {"Errors: that of Commit is dropped in a.go [a.go]"},
		"No issues in a.go, but b.go reads the whole table.":                                      {"No issues in a.go, but b.go reads the whole table. [a.go b.go]"},
		"- `a.ts` (line 42): tokens are compared with ==":                                         {"`a.ts`: tokens are compared with == [a.ts]"},
		"- a.go:1: the key is wrong\n```json\n{\"a\": \"runs\"}\n```":                             {"a.go: the key is wrong [a.go]"},
		"```json\n{\"a\": 1}\n```\n- a.go:1: the key is lost":                                     {"a.go: the key is lost [a.go]"},
		"[high] Errors are not handled properly by the importer":                                  {"Errors are not handled properly by the importer []"},
	} {
		if diff := cmp.Diff(want, read(t, text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

const sarif = `{"version":"2.1.0","runs":[{
	"tool":{"driver":{"name":"lint","rules":[{"id":"sql","messageStrings":{"m":{"text":"{0} reaches a query"}},"defaultConfiguration":{"level":"error"}}]}},
	"artifacts":[{"location":{"uri":"db/q.go"}}],
	"results":[
	{"ruleId":"errcheck","message":{"text":"Close is not checked"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"file:///src/shop/my%20cart/a.go"}}}]},
	{"ruleId":"errcheck","message":{"text":"Close is not checked"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"b.go"}}}]},
	{"ruleIndex":0,"message":{"id":"m","arguments":["name"]},"locations":[{"physicalLocation":{"artifactLocation":{"index":0}}}]},
	{"kind":"pass","message":{"text":"passed"}},
	{"baselineState":"absent","message":{"text":"gone"}},
	{"suppressions":[{"kind":"inSource"}],"message":{"text":"waved through"}}]}]}`

func TestSARIF(t *testing.T) {
	t.Parallel()
	want := []string{"name reaches a query (sql) [db/q.go]", "Close is not checked (errcheck) [my cart/a.go b.go]"}
	for name, text := range map[string]string{
		"alone":               sarif,
		"in a fence":          "Here it is:\n```json\n" + sarif + "\n```\n",
		"amid a tool's lines": "npm warn exec installing\n{\"level\":\"info\"}\n" + sarif + "\n2 issues:\n* errcheck: 2\n",
		"after another":       `{"runs":[{"results":[]}]}` + sarif,
	} {
		if diff := cmp.Diff(want, read(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestOtherJSONIsRefused(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"issues":[]}`: "not SARIF", `[{"a":1}]`: "not SARIF", "{\n\"runs\": [": "line 2", `{"runs":[{"results":3}]}`: "not SARIF",
		"```json\n{\"issues\":[]}\n```": "not SARIF", "a banner\n" + sarif[:100]: "line 3", sarif + "\n" + sarif[:30]: "line 12",
	} {
		if _, err := Read(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestAFloodIsCappedAndCounted(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range MaxFindings + 7 {
		fmt.Fprintf(&text, "a.go:1: variable v%d is unused\n", i)
	}
	if report, _ := Read(text.String(), ""); len(report.Findings) != MaxFindings || report.Omitted != 7 {
		t.Errorf("got %d, omitted %d", len(report.Findings), report.Omitted)
	}
}

func TestHugeProseIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	const first, last = "a.go:1: the lock is held\n", "b.go:1: the lock is held\n"
	for size, want := range map[int]int{MaxProse: 2, MaxProse + 1: 1} {
		report, _ := Read(first+strings.Repeat("\n", size-len(first+last))+last, "")
		if len(report.Findings) != want || report.Cut != (want == 1) {
			t.Errorf("%d bytes gave %+v", size, report)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sarif)
	f.Add("## Issues\n- a.go:1: not closed\n|a|\n|-|\n|b|\n```")
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := Read(text, "/src")
		for _, finding := range report.Findings {
			if finding.Text == "" || len(finding.Text) > maxText {
				t.Errorf("got %+v", finding)
			}
		}
	})
}
