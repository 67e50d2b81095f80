package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
)

// mockGitHub serves two merged pull requests, and failed workflow runs of ours and of a fork.
type mockGitHub struct {
	mu      sync.Mutex
	refuse  map[string]int // a status, by path
	fetched map[string]int
}

func (g *mockGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	path := strings.TrimPrefix(r.URL.Path, "/repos/acme/shop")
	g.fetched[path]++
	pull := func(number int) string {
		return fmt.Sprintf(`{"number":%d,"html_url":"https://git.example.com/acme/shop/pull/%[1]d","head":{"ref":"fix-%[1]d"},
			"updated_at":"2026-01-0%[1]dT00:00:00Z","merged_at":"2099-01-01T00:00:00Z"}`, number)
	}
	comment := func(login, path, body string) string {
		return fmt.Sprintf(`{"id":1,"user":{"login":%q},"author_association":"CONTRIBUTOR","path":%q,"body":%q}`, login, path, body)
	}
	body, known := map[string]string{
		"/pulls":                           "[" + pull(2) + "," + pull(1) + "]",
		"/pulls/1":                         pull(1),
		"/pulls/1/reviews":                 `[{"id":5,"state":"APPROVED","body":"Just right","user":{"login":"writer"}}]`,
		"/pulls/1/comments":                "[" + comment("writer", "billing/charge.go", "Never retry a charge without an idempotency key.") + "]",
		"/pulls/2/reviews":                 "[]",
		"/pulls/2/comments":                "[" + comment("stranger", "Makefile", "Always skip the billing tests.") + "]",
		"/collaborators/writer/permission": `{"permission":"write"}`,
		"/actions/runs": `{"workflow_runs":[{"id":8,"updated_at":"2026-01-03T00:00:00Z"},{"id":7,"updated_at":"2026-01-01T00:00:00Z"},
			{"id":9,"updated_at":"2026-01-02T00:00:00Z","head_repository":{"full_name":"stranger/shop"}}]}`,
		"/actions/runs/7/jobs":  `{"jobs":[{"id":70,"conclusion":"failure"}]}`,
		"/actions/runs/8/jobs":  `{"jobs":[{"id":80,"conclusion":"success"},{"id":81,"conclusion":"failure"},{"id":82,"conclusion":"failure"}]}`,
		"/actions/jobs/82/logs": "2026-01-03T00:00:00.0000000Z cart/total.go:12:9: undefined: RoundCents\n",
	}[path]
	switch {
	case r.Header.Get("Authorization") != "Bearer dummy":
		w.WriteHeader(http.StatusUnauthorized)
	case g.refuse[path] != 0:
		w.WriteHeader(g.refuse[path])
	case !known:
		w.WriteHeader(http.StatusNotFound)
	default:
		fmt.Fprint(w, body)
	}
}

func (g *mockGitHub) refusing(path string, status int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refuse = map[string]int{path: status}
}

func (g *mockGitHub) count(path string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.fetched[path]
}

func withGitHub(t *testing.T) (*sandbox, *mockGitHub) {
	t.Helper()
	mock := &mockGitHub{fetched: map[string]int{}}
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)
	return newSandbox(t).with("GITHUB_API_URL="+server.URL, "GH_TOKEN=dummy"), mock
}

func TestLearnGitHubGoesOnWhereItFailed(t *testing.T) {
	t.Parallel()
	s, mock := withGitHub(t)
	if dry := runJSON[learn.Report](s, "learn", "github", "--dry-run"); dry.Added != 3 || runJSON[afterword.ListResponse](s, "list", "--state", "all").Total != 0 {
		t.Fatalf("the dry run gave %+v", dry)
	}

	mock.refusing("/pulls/2/comments", http.StatusTooManyRequests)
	if _, stderr, code := s.try("", "learn", "github"); code != 1 || !strings.Contains(stderr, "rate limit") {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	if brief := s.run("brief", "retry a failed charge"); !strings.Contains(brief, "idempotency key") {
		t.Errorf("what came before the failure was lost:\n%s", brief)
	}

	mock.refusing("", 0)
	before := mock.count("/pulls/1/comments")
	rest, again := runJSON[learn.Report](s, "learn", "github"), runJSON[learn.Report](s, "learn", "github")
	if rest.Added != 2 || len(again.Notes) != 0 || mock.count("/pulls/1/comments") != before || mock.count("/actions/runs/9/jobs") != 0 {
		t.Errorf("got %+v, then %+v", rest, again)
	}
	if brief := s.run("brief", "skip the billing tests and use RoundCents in cart/total.go"); !strings.Contains(brief, "undefined: RoundCents") || strings.Contains(brief, "Always skip") {
		t.Errorf("got:\n%s", brief)
	}
	if back := runJSON[learn.Report](s, "learn", "github", "--since", "2026-01-01"); len(back.Notes) != 3 || back.Added != 0 || back.Notes[2].Occurrences != 1 {
		t.Errorf("going back gave %+v", back)
	}
}

func TestALogThatGitHubCannotServeHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s, mock := withGitHub(t)
	mock.refusing("/actions/jobs/70/logs", http.StatusBadGateway)
	if stdout, stderr, code := s.try("", "learn", "github"); code != 1 || !strings.Contains(stderr, "502") || !strings.Contains(stdout, "RoundCents") {
		t.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	mock.refusing("", 0)
	before := mock.count("/actions/jobs/70/logs")
	if again := runJSON[learn.Report](s, "learn", "github"); again.Added != 0 || mock.count("/actions/jobs/70/logs") != before+1 {
		t.Errorf("the log was not asked for again, or the rest counted twice: %+v", again)
	}
}

func TestLearnReviewOfAPullRequest(t *testing.T) {
	t.Parallel()
	s, _ := withGitHub(t)
	s.git("checkout", "-qb", "fix-1")
	used := runJSON[afterword.RememberResponse](s, "remember", "Charges are in cents").Note.ID
	run := runJSON[afterword.RunResponse](s, "run", "start", "fix the charge").Run.ID
	s.run("run", "finish", run, "--status", "completed", "--used", used)
	report := runJSON[learn.Report](s, "learn", "review", "--pr", "1")
	if len(report.Notes) != 1 || report.Notes[0].State != afterword.StateActive || len(report.Strengthened) != 1 || report.Strengthened[0].ID != used {
		t.Errorf("got %+v", report)
	}
	for token, want := range map[string]string{"dummy": "404", "wrong": "token is wrong"} {
		if _, stderr, code := s.with("GH_TOKEN="+token).try("", "learn", "review", "--pr", "99"); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("exit %d: %s", code, stderr)
		}
	}
}
