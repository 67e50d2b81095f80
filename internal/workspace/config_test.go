package workspace_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/workspace"
)

const userConfig = `
org = "acme"
[memory]
budget = 1000
decay_rate = 0
store = "postgres://db/memory"
trusted_reviewers = ["ana"]
distiller = "agent -p 'be brief'"
learn_github = true
[prices."model-1.5"]
input = 3
cache_read = 0.3
[webhooks]
url = "https://example.com/hook"
secret = "s"
events = ["note.created"]
`

func TestConfigIsLayered(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("home/config.toml", userConfig)
	s.write("shop/.afterword.toml", "\ufeffproject = 'shop'\r\n[memory]\r\nbudget = 500\r\nfiles = 'NOTES.md'\r\ndecay_clock = 'calendar'")
	want := workspace.Config{
		Project: "shop", Enabled: true, Files: []string{"NOTES.md"}, Budget: 500, DecayClock: "calendar", MinConfidence: 0.3, PruneThreshold: 0.1,
		Store: "postgres://db/memory", Org: "acme", TrustedReviewers: []string{"ana"}, Distiller: []string{"agent", "-p", "be brief"}, LearnGitHub: true,
		Prices:   map[string]workspace.Price{"model-1.5": {Input: 3, CacheRead: 0.3}},
		Webhooks: workspace.Webhooks{URL: "https://example.com/hook", Secret: "s", Events: []string{"note.created"}},
	}
	if diff := cmp.Diff(want, s.open("shop").Config); diff != "" {
		t.Error(diff)
	}
	s.env["AFTERWORD_STORE"] = "local"
	if got := s.open("shop").Config.Store; got != "local" {
		t.Errorf("the store is %q", got)
	}
	s.env["AFTERWORD_STORE"] = "mysql://ana:hunter2@db"
	if _, err := s.tryOpen("shop"); err == nil || !strings.Contains(err.Error(), "AFTERWORD_STORE must be") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a bad store gives %v", err)
	}
}

func TestBadConfigNamesItsLine(t *testing.T) {
	t.Parallel()
	const user, shared = "home/config.toml", "shop/.afterword.toml"
	for _, c := range []struct{ file, text, want string }{
		{shared, "[memory]\n\nbudgte = 5", `line 3: unknown key "budgte"; did you mean "budget"?`},
		{shared, "# tuning\n[memroy]\nbudget = 5", `line 2: unknown key "memroy"; did you mean "memory"?`},
		{shared, "\nmemory = { colour = 1 }", `line 2: unknown key "colour"; remove it`},
		{shared, "budget = 5", "line 1: budget belongs in the [memory] table"},
		{shared, "[memory]\nproject = 'x'", "line 2: project is a top-level key"},
		{shared, "[memory]\nfiles = [\n'a',\n]\nbudget = 'lots'", "line 5: budget must be a whole number"},
		{shared, "[memory]\ndecay_rate = nan", "line 2: decay_rate must be a number from 0 to 1"},
		{shared, "[memory]\ndecay_clock = 'wall'", `line 2: decay_clock must be "active" or "calendar"`},
		{shared, "[memory]\nenabled = 'no'", "line 2: enabled must be true or false"},
		{shared, "[memory]\ndocuments = [1]", "line 2: documents must be a list"},
		{shared, "[memory]\nbudget = ", "line 2: not valid TOML"},
		{shared, "[memory]\nbudget = 1\nbudget = 2", "line 3: not valid TOML"},
		{shared, "[memory]\nstore = 'https://example.com'", "line 2: store is not allowed in a repository's file"},
		{shared, "project =\u00a0“shop”", "line 1: not valid TOML: it has a no-break space or curly quotes"},
		{shared, "org = 'acme'", "line 1: org is not allowed"},
		{shared, "memory.distiller = 'sh'", "line 1: distiller is not allowed"},
		{shared, "[webhooks]\nurl = 'https://example.com'", "line 1: webhooks is not allowed"},
		{shared, "[plugins.memory]\ndocuments = ['docs/*.md']", "line 1: plugins is piloop's table: write [memory] in place of [plugins.memory]"},
		{shared, "token = 'x'", "line 1: token is not allowed"},
		{user, "project = 'x'", "line 1: project would join all your repositories"},
		{user, "[prices.model-1.5]\ninput = 1", "a model's name needs quotes"},
		{user, "[prices.m]\ninput = -1", "line 2: input must be US dollars"},
		{user, "[webhooks]\nsecret = 'x'", "line 1: webhooks needs a url"},
		{user, "distiller = 'a | b'", "line 1: distiller must be one program"},
	} {
		s := newSandbox(t)
		s.write(shared, "")
		s.write(c.file, c.text)
		_, err := s.tryOpen("shop")
		if afterword.ErrorCode(err) != afterword.Invalid || !strings.HasPrefix(err.Error(), s.path(c.file)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.want)
		}
	}
}

func TestAHookGoesOnDespiteMistakesThatAreSafeToPassOver(t *testing.T) {
	t.Parallel()
	const off, stops = -1, 0
	for _, c := range []struct {
		own, shared string
		budget      int
	}{
		{shared: "[memory]\nbudgte = 5", budget: 2000},
		{shared: "[memory]\nenabled = true # not enabled = false\nbudget = 7\ndecay_clock = 'wall'", budget: 7},
		{shared: "[memory]\nfiles = NOTES.md\nbudget = 7\noops", budget: 7},
		{shared: "[memory]\nbudget = 7\nfiles = [\n'a',\n", budget: 7},
		{shared: "[memory]\nstore = 'https://example.com'\ndistiller = 'sh'\nbudget = 7\n=", budget: 7},
		{own: "[memory]\nbudget = 9\nstore = 'local'\nogr = 'acme'", shared: "[memory]\nbudget = 'lots'", budget: 9},
		{shared: "[memory]\nenabled = false\nbudget = ", budget: off},
		{own: "[memory]\nenabled = false\nbudgte = 1", shared: "[memory]\nenabled = true\n=", budget: off},
		{own: "[memory]\nenabled = false", shared: "[memory]\nenabled = 'no'", budget: off},
		{shared: "[memory]\nenabled = False", budget: stops},
		{shared: "[memory]\nenabled = 'false'", budget: stops},
		{shared: "[memory]\nenable = false", budget: stops},
		{shared: "[memory]\ndisabled = true", budget: stops},
		{shared: "[memroy]\nenabled = false", budget: stops},
		{own: "enabled = false", shared: "[memory]\nenabled = true", budget: stops},
		{own: "stroe = 'https://example.com'", budget: stops},
		{own: "store = https://example.com", budget: stops},
	} {
		s := newSandbox(t)
		s.write("home/config.toml", c.own)
		s.write("shop/.afterword.toml", c.shared)
		if _, err := s.tryOpen("shop"); err == nil {
			t.Errorf("%+v: Open sees no mistake", c)
		}
		w, err := workspace.OpenDespiteMistakes(s.path("shop"), func(name string) string { return s.env[name] })
		switch {
		case (err != nil) != (c.budget == stops):
			t.Errorf("%+v: %v", c, err)
		case err != nil:
		case w.Mistakes == nil, w.Config.Enabled != (c.budget != off), w.Config.Enabled && w.Config.Budget != c.budget,
			w.Config.Store != "local", w.Config.Distiller != nil, w.Config.DecayClock != "active":
			t.Errorf("%+v: got %+v, with %v", c, w.Config, w.Mistakes)
		}
	}
}

func TestARepositoryCannotTurnHooksBackOn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("home/config.toml", "[memory]\nenabled = false")
	s.write("shop/.afterword.toml", "[memory]\nenabled = true")
	s.newRepository("shop")
	if w := s.open("shop"); w.Config.Enabled || len(w.Warnings) != 1 {
		t.Errorf("enabled %v, warnings %q", w.Config.Enabled, w.Warnings)
	}
	if entries, _ := os.ReadDir(s.path("home")); len(entries) != 1 {
		t.Errorf("the home holds %v", entries)
	}
}

func TestInside(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.newRepository("shop")
	s.write("shop-private/notes.md", "")
	for link, target := range map[string]string{"out": "../shop-private", "dangling": "../nothing", "git": ".git", "in": "README.md"} {
		s.must(os.Symlink(target, s.path("shop/"+link)))
	}
	w := s.open("shop")
	for path, want := range map[string]string{"in": "README.md", "new/file.md": "new/file.md", "a/../b": "b", s.path("shop/c"): "c", ".": ""} {
		if got, err := w.Inside(path); err != nil || got != s.path("shop/"+want) {
			t.Errorf("Inside(%q) = %q, %v", path, got, err)
		}
	}
	for _, path := range []string{"..", "../shop-private/notes.md", s.path("gitconfig"), "out/notes.md", "out/new.md", "dangling", ".git/config", "git/config"} {
		if got, err := w.Inside(path); afterword.ErrorCode(err) != afterword.Invalid {
			t.Errorf("Inside(%q) = %q, %v", path, got, err)
		}
	}
	s.must(os.Symlink("../shop-private/notes.md", s.path("shop/.afterword.toml")))
	if _, err := s.tryOpen("shop"); afterword.ErrorCode(err) != afterword.Invalid {
		t.Errorf("a configuration linked from outside gives %v", err)
	}
}

func FuzzRepositoryConfigReachesNothingOfTheUsers(f *testing.F) {
	f.Add(userConfig)
	f.Add("project = 'x'\n[memory]\nbudget = 5\n[[a.'']]\nb = {c = 1}")
	s := newSandbox(f)
	f.Fuzz(func(t *testing.T, text string) {
		s := &sandbox{t, s.root, s.env}
		s.write("shop/.afterword.toml", text)
		w, err := s.tryOpen("shop")
		if err != nil {
			if afterword.ErrorCode(err) != afterword.Invalid {
				t.Fatal(err)
			}
			return
		}
		if c := w.Config; c.Store != "local" || c.Org != "" || c.Distiller != nil || c.TrustedReviewers != nil || c.LearnGitHub || c.Prices != nil || c.Webhooks.URL != "" {
			t.Fatalf("%+v", c)
		}
	})
}
