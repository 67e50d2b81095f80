package github

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
)

func FuzzParseRepoGivesAPlainPath(f *testing.F) {
	for _, seed := range []string{"acme/shop", "ssh.github.com:443/acme/.github", "acme/..", "a/b?c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		repo, err := ParseRepo(text, "")
		if err != nil {
			return
		}
		if route := "/repos/" + repo.Owner + "/" + repo.Name; path.Clean(route) != route || strings.ContainsAny(repo.String(), "?#@% \n") {
			t.Fatalf("%q is read as %v", text, repo)
		}
		if again, err := ParseRepo(repo.String(), ""); err != nil || again != repo {
			t.Fatalf("%v reads again as %v, %v", repo, again, err)
		}
	})
}

func FuzzTheNextPageIsFoundAmongOtherLinks(f *testing.F) {
	f.Add("page=2&labels=a,b;c", `<https://example.com/?page=9>; rel="last"`)
	f.Fuzz(func(t *testing.T, query, others string) {
		next, err := url.Parse("https://example.com/pulls?" + query)
		if err != nil || strings.ContainsAny(query, "<>#") || strings.Contains(others, `rel="next"`) {
			return
		}
		response := &http.Response{Request: &http.Request{URL: &url.URL{Scheme: "https", Host: "example.com"}}, Header: http.Header{"Link": {others}}}
		if got := nextPage(response); got != "" {
			t.Errorf("the last page is followed by %q", got)
		}
		response.Header.Add("Link", "<"+next.String()+`>; rel="next", `+others)
		if got := nextPage(response); got != next.String() {
			t.Errorf("got %q, want %q", got, next)
		}
	})
}
