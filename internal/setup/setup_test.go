package setup_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/proptest"
	"github.com/afterword/afterword/internal/setup"
)

type files = map[string]string

func newSite(t *testing.T, existing files) setup.Site {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	site := setup.Site{Root: t.TempDir(), UserHome: t.TempDir(), Home: t.TempDir(), Program: program, Getenv: func(string) string { return "" }}
	write(t, site.Root, existing)
	return site
}

func write(t *testing.T, root string, contents files) {
	t.Helper()
	for name, content := range contents {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func tree(t *testing.T, root string) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		found[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func agent(name string) setup.Agent {
	found, _ := setup.Find(name)
	return found
}

func apply(t *testing.T, site setup.Site, name string, remove bool) files {
	t.Helper()
	edits, err := site.Plan(agent(name), remove)
	if err == nil {
		err = site.Apply(edits)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree(t, site.Root)
}

const commented = `// ours
{
	"theme": "dark", /* why */
	"hooks": {
		"AfterAgent": [
			{"hooks": [{"type": "command", "command": "make lint && echo <ok>"}]} // keep
		]
	},
	"z": 1.50 // last
}
`

func TestSetupTwiceThenRemoveLeavesTheSameBytes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		agent    string
		existing files
	}{
		"nothing, claude": {"claude", files{}},
		"nothing, codex":  {"codex", files{}},
		"nothing, cursor": {"cursor", files{}},
		"comments":        {"gemini", files{".gemini/settings.json": commented}},
		"windows":         {"gemini", files{".gemini/settings.json": "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n")}},
		"one line":        {"claude", files{".claude/settings.json": `{"permissions":{"allow":["Bash(ls)"]},"b":1}`}},
		"empty parts":     {"claude", files{".claude/settings.json": "{}\n", ".mcp.json": "{\n  \"mcpServers\": {}\n}\n"}},
		"own permission":  {"claude", files{".claude/settings.json": `{"permissions":{"allow":["mcp__afterword"]}}`}},
		"own line":        {"claude", files{".claude/settings.json": `{"hooks":{"Stop":[{"hooks":[{"command":"make lint; afterword hook claude"}]}]}}`}},
		"toml":            {"codex", files{".codex/config.toml": "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = \"o\" # why\n"}},
		"toml, no end":    {"codex", files{".codex/config.toml": "a = 1\r\nb = 2"}},
		"toml, empty":     {"codex", files{".codex/config.toml": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := newSite(t, c.existing)
			once := apply(t, site, c.agent, false)
			if !site.Inspect(agent(c.agent)).Installed {
				t.Errorf("not installed: %v", once)
			}
			if diff := cmp.Diff(once, apply(t, site, c.agent, false)); diff != "" {
				t.Errorf("the second setup changed:\n%s", diff)
			}
			if diff := cmp.Diff(c.existing, apply(t, site, c.agent, true)); diff != "" {
				t.Errorf("removal left:\n%s", diff)
			}
		})
	}
}

func TestAnySettingsSurvive(t *testing.T) {
	t.Parallel()
	site := newSite(t, nil)
	proptest.Check(t, func(r *rapid.T) {
		other := []any{map[string]any{"hooks": []any{map[string]any{"command": "other hook gemini"}}}}
		settings := rapid.MapOf(rapid.SampledFrom([]string{"a", "hooks", "mcpServers", "z"}),
			rapid.MapOf(rapid.SampledFrom([]string{"AfterTool", "SessionEnd", "x"}), rapid.SampledFrom([]any{other, []any{}}))).Draw(r, "settings")
		before, _ := json.MarshalIndent(settings, "", rapid.SampledFrom([]string{"", "\t", "    "}).Draw(r, "indent"))
		write(t, site.Root, files{".gemini/settings.json": string(before)})
		if installed := apply(t, site, "gemini", false)[".gemini/settings.json"]; !json.Valid([]byte(installed)) {
			r.Fatalf("not JSON: %s", installed)
		}
		if after := apply(t, site, "gemini", true)[".gemini/settings.json"]; after != string(before) {
			r.Fatalf("got %s, want %s", after, before)
		}
	})
}

func TestCommentsStayWithTheirLines(t *testing.T) {
	t.Parallel()
	got := apply(t, newSite(t, files{".gemini/settings.json": commented}), "gemini", false)[".gemini/settings.json"]
	for _, want := range []string{"<ok>\"}]}, // keep\n\t\t\t{\n\t\t\t\t\"hooks\"", "\"z\": 1.50, // last\n\t\"mcpServers\": {\n", `"timeout": 10000`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestUnreadableSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"{\n\"a\": oops}": "line 2", "{\n\n\"a\": [1,]}": "line 3", "[]": "not a JSON object", `{"hooks": []}`: `"hooks" should be an object`, "\xff\xfe{\x00": "UTF-16",
	} {
		if _, err := newSite(t, files{".codex/hooks.json": content}).Plan(agent("codex"), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
	for content, want := range map[string]string{"a = 1\nb =": "line 2", "mcp_servers = { x = { command = 'x' } }": "a table of its own"} {
		if _, err := newSite(t, files{".codex/config.toml": content}).Plan(agent("codex"), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestAMovedProgramIsReportedThenReplacedInPlace(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		site := newSite(t, nil)
		want := apply(t, site, name, false)
		apply(t, site, name, true)
		old := site
		old.Program = "/Dev Tools (x86)/it's/afterword"
		apply(t, old, name, false)
		if problems := fmt.Sprint(site.Inspect(agent(name)).Problems); !strings.Contains(problems, old.Program+", which cannot be found") {
			t.Errorf("%s: %s", name, problems)
		}
		if diff := cmp.Diff(want, apply(t, site, name, false)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestLinks(t *testing.T) {
	t.Parallel()
	site, elsewhere := newSite(t, nil), t.TempDir()
	for _, root := range []string{site.Root, site.UserHome} {
		if err := os.Symlink(elsewhere, filepath.Join(root, ".gemini")); err != nil {
			t.Skip(err)
		}
	}
	if _, err := site.Plan(agent("gemini"), false); err == nil {
		t.Error("a project's link led setup out of the project")
	}
	site.User, site.Root = true, t.TempDir()
	if apply(t, site, "gemini", false); len(tree(t, elsewhere)) != 1 {
		t.Error("the user's own link was not followed")
	}
}

func TestInspectFindsWhatSilencesHooks(t *testing.T) {
	t.Parallel()
	site := newSite(t, files{".claude/settings.local.json": `{"disableAllHooks": true}`})
	for name, want := range map[string]string{"claude": "disableAllHooks", "codex": "7 of 7 hooks are not approved", "gemini": "[]"} {
		apply(t, site, name, false)
		if got := fmt.Sprint(site.Inspect(agent(name)).Problems); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	write(t, site.UserHome, files{".codex/config.toml": fmt.Sprintf("projects.%q.trust_level = 'trusted'\nhooks.state.%q.trusted_hash = 'sha256:0'\n",
		site.Root, filepath.Join(site.Root, ".codex", "hooks.json")+":post_tool_use:0:0")})
	if got := site.Inspect(agent("codex")).Problems; len(got) != 1 || !strings.HasPrefix(got[0], "6 of 7") {
		t.Errorf("got %q", got)
	}
}
