package github

import (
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
