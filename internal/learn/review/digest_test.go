package review

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

const rule = "Never use floats for money."

func TestTrust(t *testing.T) {
	t.Parallel()
	trust := Trust{
		Reviewers: []string{"@Friend", "linter[bot]"},
		CanWrite:  func(login string) (bool, error) { return login == "writer" || login == "app[bot]", nil },
	}
	for _, c := range []struct {
		author, association string
		bot, trusted        bool
	}{
		{"a", "OWNER", false, true},
		{"a", "COLLABORATOR", false, true},
		{"a", "CONTRIBUTOR", false, false},
		{"", "NONE", false, false},
		{"writer", "CONTRIBUTOR", false, true},
		{"friend", "NONE", false, true},
		{"app[bot]", "MEMBER", true, false},
		{"linter[bot]", "NONE", true, true},
		{"linter", "NONE", false, false},
	} {
		comment, approval := inline(rule), summary(approved, "Good")
		for _, r := range []*Remark{&comment, &approval} {
			r.Author, r.Association, r.Bot = c.author, c.association, c.bot
		}
		result, err := Digest([]Remark{comment, approval}, trust)
		if err != nil || result.Findings[0].Proposed == c.trusted || (len(result.Approvals) == 1) != c.trusted {
			t.Errorf("%+v gave %+v, %v", c, result, err)
		}
	}
}

func TestAFailedQuestionAboutAccessIsNotAnAnswer(t *testing.T) {
	t.Parallel()
	limited := errors.New("rate limit")
	comment := inline(rule)
	comment.Association = "CONTRIBUTOR"
	if _, err := Digest([]Remark{comment}, Trust{CanWrite: func(string) (bool, error) { return false, limited }}); !errors.Is(err, limited) {
		t.Errorf("got %v", err)
	}
}

func TestThreads(t *testing.T) {
	t.Parallel()
	comment := inline(rule)
	comment.ReviewID = "9"
	reply := func(author, body string) Remark {
		return Remark{ID: "2", ReplyTo: "1", Path: comment.Path, Author: author, Body: body}
	}
	for name, c := range map[string]struct {
		others []Remark
		want   int
	}{
		"answered":       {[]Remark{reply("dev", "Done, I will always use cents.")}, 1},
		"taken back":     {[]Remark{reply("dev", "It is a ratio."), reply("reviewer", "Ah, never mind.")}, 0},
		"author's sorry": {[]Remark{reply("dev", "My bad.")}, 1},
		"pending":        {[]Remark{summary(pending, "")}, 0},
		"dismissed":      {[]Remark{summary(dismissed, "")}, 0},
	} {
		if got := texts(t, append(c.others, comment)...); len(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAFindingPointsAtItsCode(t *testing.T) {
	t.Parallel()
	comment := inline("nit: This can overflow on 32-bit.\r\n")
	comment.Hunk = "@@ -1 +1,2 @@\n func f() {\n+\ttotal := price * count"
	comment.URL = "https://example.com/acme/shop/pull/7#discussion_r1"
	result, _ := Digest([]Remark{comment}, Trust{})
	f := result.Findings[0]
	want := []string{"This can overflow on 32-bit. (on `total := price * count`)", "nit: This can overflow on 32-bit.", comment.URL, "cart/total.go", "reviewer"}
	if diff := cmp.Diff(want, []string{f.Text, f.Quote, f.Ref, f.Files[0], f.Author}); diff != "" {
		t.Error(diff)
	}
}

func TestEachReviewFromGHHasItsOwnLink(t *testing.T) {
	t.Parallel()
	review := summary(changesRequested, rule)
	review.ID, review.PullURL = "PRR_1", "https://example.com/acme/shop/pull/7"
	if result, _ := Digest([]Remark{review}, Trust{}); result.Findings[0].Ref != review.PullURL+"#PRR_1" {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestAHugeRemarkIsJudgedByItsStart(t *testing.T) {
	t.Parallel()
	if got := texts(t, summary(changesRequested, strings.Repeat("- "+rule+"\n", maxItems+1))); len(got) != maxItems {
		t.Errorf("got %d notes", len(got))
	}
	if got := texts(t, inline(strings.Repeat("\n", maxBody)+rule)); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestASecretIsMaskedBeforeTheQuoteIsCut(t *testing.T) {
	t.Parallel()
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	result, _ := Digest([]Remark{inline(rule + strings.Repeat(" ", maxQuote-len(rule)-20) + token)}, Trust{})
	if result.Masked != 1 || strings.Contains(result.Findings[0].Quote, token[:10]) {
		t.Errorf("got %+v", result)
	}
}

const (
	restReview  = `{"id":9007199254740993,"user":null,"state":"CHANGES_REQUESTED","body":"x","commit_id":null,"pull_request_url":"https://example.com/api/v3/repos/acme/shop/pulls/7"}`
	restComment = `{"id":2,"user":{"login":"Copilot","type":"Bot"},"body":"x","path":"a.go","line":null,"in_reply_to_id":null,"html_url":"https://example.com/acme/shop/pull/7#discussion_r2"}`
	ghView      = `{"comments":[{"id":"IC_1","author":{"login":"github-actions"},"body":"x","url":"https://example.com/acme/shop/pull/7#issuecomment-1"}],
		"reviews":[{"id":"PRR_1","author":{"login":""},"authorAssociation":"MEMBER","body":"x","submittedAt":null,"state":"PENDING","commit":{"oid":"a"}}]}`
)

func TestParseReadsEveryForm(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"array":      "[" + restReview + "," + restComment + "]",
		"pages":      "[" + restReview + "][" + restComment + "]\n[]",
		"slurped":    "[[" + restReview + "],[" + restComment + "]]",
		"JSON Lines": restReview + "\n" + restComment + "\n",
		"events":     `{"action":"submitted","review":` + restReview + `}{"action":"created","comment":` + restComment + `}`,
		"gh pr view": ghView,
	} {
		got, err := Parse(text)
		if err != nil || len(got) != 2 {
			t.Fatalf("%s: got %+v, %v", name, got, err)
		}
		const pull = "https://example.com/acme/shop/pull/7"
		if got[0].State == "" || got[0].Bot || !got[1].Bot || got[0].PullURL != pull || got[1].PullURL != pull || got[1].ReplyTo != "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		" \n":                       "empty",
		"[\n" + restReview + ",\n}": "line 3",
		"[" + restReview:            "line 1",
		`{"message":"Not Found"}`:   `"Not Found"`,
		`{"workflow_runs":[]}`:      ErrShape.Error(),
		`[1,2]`:                     ErrShape.Error(),
		`[null]`:                    ErrShape.Error(),
		`[{"title":"An issue","state":"open","body":"x","user":{"login":"a"}}]`: ErrShape.Error(),
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzDigest(f *testing.F) {
	for _, seed := range []string{ghView, restComment, "(a.) `b. \"c\n```\nx", "</details>- Never:\n- 。"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		remarks, _ := Parse(text)
		text = strings.ToValidUTF8(text, "")
		comment := inline(text)
		comment.Hunk = text
		result, _ := Digest(append(remarks, comment, summary(changesRequested, text)), Trust{})
		for _, finding := range result.Findings {
			if finding.Text == "" || !utf8.ValidString(finding.Text) || len(finding.Quote) > maxQuote {
				t.Errorf("got %+v", finding)
			}
		}
	})
}
