package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func environment(variables map[string]string) Environment {
	return Environment{
		Getenv: func(name string) string { return variables[name] },
		Login: func(_ context.Context, host string) string {
			return map[string]string{"known.example.com": "stored"}[host]
		},
	}
}

// Connect sends nothing, so these hosts are never contacted.
func TestATokenGoesOnlyToAHostThatTheUserChose(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, name, value, api, token string }{
		{"github.com", "", "", "https://api.github.com", "public"},
		{"ssh.github.com:443", "", "", "https://api.github.com", "public"},
		{"stranger.example.com", "", "", "https://stranger.example.com/api/v3", ""},
		{"stranger.ghe.com", "", "", "https://api.stranger.ghe.com", ""},
		{"stranger.example.com", "GH_HOST", "git.example.com", "https://stranger.example.com/api/v3", ""},
		{"git.example.com", "GH_HOST", "git.example.com", "https://git.example.com/api/v3", "enterprise"},
		{"known.example.com", "", "", "https://known.example.com/api/v3", "stored"},
		{"git.example.com", "GITHUB_API_URL", "https://proxy.example.com/", "https://proxy.example.com", "enterprise"},
	} {
		repo, _ := ParseRepo(c.host+"/acme/shop", "")
		client, err := Connect(t.Context(), repo, environment(map[string]string{"GITHUB_TOKEN": "public", "GH_ENTERPRISE_TOKEN": "enterprise", c.name: c.value}))
		if err != nil || client.base.String() != c.api || client.token != c.token {
			t.Errorf("%+v gave %+v, %v", c, client, err)
		}
	}
}

func TestAWorkflowsVariablesServeOnlyItsOwnServer(t *testing.T) {
	t.Parallel()
	workflow := environment(map[string]string{"GITHUB_TOKEN": "job", "GITHUB_API_URL": "https://git.example.com/api/v3", "GITHUB_SERVER_URL": "https://git.example.com"})
	for host, want := range map[string]string{"git.example.com": "job", "other.example.com": "", "github.com": ""} {
		if client, err := Connect(t.Context(), Repo{host, "acme", "shop"}, workflow); err != nil || client.token != want {
			t.Errorf("%s gave %+v, %v", host, client, err)
		}
	}
}

func TestGHIsAskedWithoutTokenVariables(t *testing.T) {
	t.Parallel()
	if got := withoutTokens([]string{"GH_ENTERPRISE_TOKEN=x", "HOME=/h", "GITHUB_TOKEN=y"}); !slices.Equal(got, []string{"HOME=/h"}) {
		t.Errorf("got %q", got)
	}
}

func TestParseRepoRefusesOtherShapes(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"shop", "/src/shop", "a/b/c/d", "acme/..", "acme/shop?x", "user@host/acme/shop"} {
		if repo, err := ParseRepo(text, ""); err == nil {
			t.Errorf("%q gave %v", text, repo)
		}
	}
}

// mock returns a client of a loopback server, and the waits that it was asked to make.
func mock(t *testing.T, handler http.HandlerFunc) (*Client, *[]time.Duration) {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix("/repos/acme/shop", handler))
	t.Cleanup(server.Close)
	client, err := Connect(t.Context(), Repo{"git.example.com", "acme", "shop"}, environment(map[string]string{"GITHUB_API_URL": server.URL, "GH_TOKEN": "secret"}))
	if err != nil {
		t.Fatal(err)
	}
	var waits []time.Duration
	client.sleep = func(_ context.Context, d time.Duration) error {
		waits = append(waits, d)
		return nil
	}
	return client, &waits
}

func TestReviewsFollowPages(t *testing.T) {
	t.Parallel()
	client, _ := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" || r.Header.Get("X-GitHub-Api-Version") == "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		page := r.FormValue("page")
		if page == "" {
			w.Header().Set("Link", `<?page=9>; rel="last", <?page=2>; rel="next"`)
		}
		fmt.Fprintf(w, `[%q]`, r.URL.Path+page)
	})
	got, err := client.Reviews(t.Context(), 7)
	if want := `["/pulls/7/reviews","/pulls/7/reviews2","/pulls/7/comments","/pulls/7/comments2"]`; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheTokenStaysWithTheAPI(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "log"+r.Header.Get("Authorization"))
	}))
	defer storage.Close()
	client, _ := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/logs") {
			http.Redirect(w, r, storage.URL, http.StatusFound)
			return
		}
		w.Header().Set("Link", "<"+storage.URL+`>; rel="next"`)
		fmt.Fprint(w, "[]")
	})
	if _, err := client.Reviews(t.Context(), 7); err == nil || requests.Load() != 0 {
		t.Errorf("a next page on another port was followed: %v", err)
	}
	log, err := client.Log(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if got, _ := io.ReadAll(log); string(got) != "log" {
		t.Errorf("got %q", got)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	inAnHour := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	for _, c := range []struct {
		status, waits int
		headers       map[string]string
		want          string
		unavailable   bool
	}{
		{401, 0, nil, "token is wrong", false},
		{404, 0, nil, "check that it exists", true},
		{403, 0, nil, "may read", true},
		{403, 0, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": inAnHour}, "try again after", false},
		{429, 0, nil, "rate limit", false},
		{429, 2, map[string]string{"Retry-After": "5"}, "rate limit", false},
		{502, 2, nil, "try again later", false},
		{200, 0, nil, "not GitHub's JSON", false},
	} {
		client, waits := mock(t, func(w http.ResponseWriter, _ *http.Request) {
			for name, value := range c.headers {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, "<html>")
		})
		_, err := client.Pull(t.Context(), 7)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(*waits) != c.waits || Unavailable(err) != c.unavailable {
			t.Errorf("%+v gave %v after %v", c, err, *waits)
		}
	}
}

func TestAShortRateLimitIsSatOut(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	client, waits := mock(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.Header().Set("Retry-After", "20")
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `{"permission":"write"}`)
	})
	for range 2 {
		if can, err := client.CanWrite(t.Context(), "dev"); !can || err != nil {
			t.Fatalf("got %v, %v", can, err)
		}
	}
	if requests.Load() != 2 || len(*waits) != 1 || (*waits)[0] < 10*time.Second {
		t.Errorf("%d requests, after waits of %v", requests.Load(), *waits)
	}
}

func TestListsStopAtTheCursor(t *testing.T) {
	t.Parallel()
	client, _ := mock(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `<?page=2>; rel="next"`)
		switch {
		case r.FormValue("page") != "":
			w.WriteHeader(http.StatusBadRequest)
		case r.URL.Path == "/pulls":
			fmt.Fprint(w, `[{"number":4,"updated_at":"2026-01-14T00:00:00Z","merged_at":"2026-01-01T00:00:00Z"},{"number":3,"updated_at":"2026-01-13T00:00:00Z","merged_at":null},
				{"number":2,"updated_at":"2026-01-12T00:00:00Z","merged_at":"2026-01-01T00:00:00Z"},{"number":1,"updated_at":"2026-01-01T00:00:00Z","merged_at":"2026-01-01T00:00:00Z"}]`)
		default:
			fmt.Fprint(w, `{"workflow_runs":[{"id":3,"created_at":"2026-01-11T12:00:00Z","updated_at":"2026-01-11T13:00:00Z"},
				{"id":2,"created_at":"2026-01-11T00:00:00Z","updated_at":"2026-01-12T01:00:00Z"},{"id":1,"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z"}]}`)
		}
	})
	since := time.Date(2026, 1, 12, 0, 0, 0, 0, time.UTC)
	if pulls, err := client.MergedPulls(t.Context(), since, 1); err != nil || len(pulls) != 2 || pulls[0].Number != 2 {
		t.Errorf("got %+v, %v", pulls, err)
	}
	if pulls, err := client.MergedPulls(t.Context(), time.Time{}, 1); err != nil || len(pulls) != 1 || pulls[0].Number != 4 {
		t.Errorf("the first time, got %+v, %v", pulls, err)
	}
	if runs, err := client.FailedRuns(t.Context(), since, 1); err != nil || len(runs) != 1 || runs[0].ID != 2 {
		t.Errorf("a run that began before the cursor and failed after it: got %+v, %v", runs, err)
	}
}
