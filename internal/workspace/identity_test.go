package workspace_test

import (
	"os"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/workspace"
)

type identity struct{ remote, rootCommit, folder string }

func (s *sandbox) expect(dir string, want identity) {
	s.Helper()
	w := s.open(dir)
	if want.folder = s.path(want.folder); (identity{w.Remote, w.RootCommit, w.Folder}) != want {
		s.Errorf("%s is %q %q %q, want %q", dir, w.Remote, w.RootCommit, w.Folder, want)
	}
}

func TestEveryCopyOfARepositoryIsOne(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	root := s.newRepository("a/api")
	s.write("a/api/sub/deep/file", "")
	s.commit("a/api")
	s.git("a/api", "worktree", "add", "-q", s.path("tree"))
	s.git("tree", "checkout", "-q", "--orphan", "pages")
	s.commit("tree")
	s.git("", "clone", "-q", "--bare", "a/api", "bare.git")
	s.git("", "clone", "-q", "bare.git", "clone")
	s.git("clone", "remote", "set-url", "origin", "../bare")
	s.git("", "clone", "-q", "--depth", "1", "file://"+s.path("a/api"), "shallow")
	s.must(os.Symlink(s.path("a/api"), s.path("link")))
	copies := []string{"tree", "a/api", "a/api/sub/deep", "clone", "shallow", "link"}
	for _, dir := range copies {
		s.expect(dir, identity{"", root, "a/api"})
	}
	s.expect("b/api", identity{"", s.newRepository("b/api"), "b/api"})

	s.git("a/api", "remote", "add", "upstream", "https://git.example.com/other/api")
	s.git("a/api", "remote", "add", "fork", "git@git.example.com:Acme/API.git")
	for _, dir := range copies {
		s.expect(dir, identity{"git.example.com/acme/api", root, "a/api"})
	}
	s.git("shallow", "remote", "set-url", "origin", "https://git.example.com/acme/api")
	s.expect("shallow", identity{"git.example.com/acme/api", "", "shallow"})
}

func TestAFolderGainsItsKeys(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("shop/README.md", "first")
	s.expect("shop", identity{"", "", "shop"})
	s.git("shop", "init", "-q")
	s.expect("shop", identity{"", "", "shop"})
	root := s.commit("shop")
	s.expect("shop", identity{"", root, "shop"})
	s.commit("shop")
	s.git("shop", "gc", "-q")
	s.expect("shop", identity{"", root, "shop"})

	s.must(os.RemoveAll(s.path("shop")))
	s.expect("shop", identity{"", s.newRepository("shop"), "shop"})
}

func TestRemotesThatNameEachOtherAgree(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	root := s.newRepository("a")
	s.git("", "clone", "-q", "a", "b")
	s.git("a", "remote", "add", "origin", "../b")
	s.expect("a", identity{"", root, "a"})
	s.expect("b", identity{"", root, "a"})
}

func TestRemotesThatOnlyGitCanRead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	root := s.newRepository("shop")
	s.write("extra", "[remote \"origin\"]\nurl = ex:acme/shop\n[url \"https://git.example.com/\"]\ninsteadOf = ex:\n")
	s.git("shop", "config", "include.path", s.path("extra"))
	s.expect("shop", identity{"git.example.com/acme/shop", root, "shop"})
}

func TestCommitAndBranch(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	commit := s.newRepository("shop")
	for _, step := range []struct{ command, commit, branch string }{
		{"checkout -qb fix/cart", commit, "fix/cart"},
		{"pack-refs --all", commit, "fix/cart"},
		{"checkout -q --detach", commit, ""},
		{"checkout -q --orphan new", "", "new"},
	} {
		s.git("shop", strings.Fields(step.command)...)
		if w := s.open("shop"); w.Commit != step.commit || w.Branch != step.branch {
			t.Errorf("after %s: %q on %q", step.command, w.Commit, w.Branch)
		}
	}
}

func TestOpenNeedsNoGit(t *testing.T) {
	s := newSandbox(t)
	root := s.newRepository("known")
	s.open("known")
	s.commit("known")
	s.newRepository("new")
	s.git("new", "remote", "add", "origin", "git@git.example.com:acme/new.git")
	t.Setenv("PATH", "")
	s.expect("known", identity{"", root, "known"})
	s.expect("new", identity{"git.example.com/acme/new", "", "new"})
}

func TestOpenLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.newRepository("shop")
	s.env = map[string]string{"HOME": s.root, "USERPROFILE": s.root}
	w := s.open("shop")
	if _, err := os.Stat(w.Home); w.Home != s.path(".afterword") || err == nil {
		t.Errorf("the home is %s, and reading it gives %v", w.Home, err)
	}
}

func TestRootOutsideARepository(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("notes/.afterword.toml", `project = "notes"`)
	s.write("notes/a/.git/empty", "")
	if w := s.open("notes/a"); w.InRepository || w.Root != s.path("notes") || w.Folder != w.Root || w.Config.Project != "notes" {
		t.Errorf("%+v", w)
	}
	for _, dir := range []string{"missing", "gitconfig"} {
		if _, err := s.tryOpen(dir); afterword.ErrorCode(err) != afterword.Invalid {
			t.Errorf("opening %s: %v", dir, err)
		}
	}
}

var remotes = map[string][]string{
	"github.com/acme/shop": {
		"git@github.com:acme/shop.git", "github.com:/Acme/Shop", "ssh://git@github.com:22/acme/shop", "git://github.com/acme/shop.git",
		"https://user:t0/k@en@GitHub.com:443/acme/shop.git/", "ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop?token=1",
	},
	"git.example.com:2222/a/b/c":  {"ssh://git@git.example.com:2222/a/b/c.git"},
	"dev.azure.com/acme/my app/x": {"git@ssh.dev.azure.com:v3/acme/my app/x", "https://acme@dev.azure.com/acme/My%20App/_git/x"},
	"":                            {"", "/srv/shop.git", "../shop", "shop", "file:///srv/shop", `C:\work\shop`, "./a:b", "https://host"},
}

func TestNormalizeRemote(t *testing.T) {
	t.Parallel()
	for want, addresses := range remotes {
		for _, address := range addresses {
			if got := workspace.NormalizeRemote(address); got != want {
				t.Errorf("%q gives %q, want %q", address, got, want)
			}
		}
	}
}

func FuzzNormalizeRemoteDropsCredentials(f *testing.F) {
	f.Add("pass/w@rd:?#")
	f.Fuzz(func(t *testing.T, password string) {
		if got := workspace.NormalizeRemote("https://ana:" + password + "@example.com/a/b"); got != "example.com/a/b" {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	s := newSandbox(b)
	s.newRepository("shop")
	s.git("shop", "remote", "add", "origin", "git@git.example.com:acme/shop.git")
	s.write("shop/.afterword.toml", "[memory]\nbudget = 1500\n")
	s.open("shop")
	for b.Loop() {
		s.open("shop")
	}
}
