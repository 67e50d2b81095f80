package convention

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/gitcmd"
)

type checkout struct {
	t     *testing.T
	root  string
	edits int
}

func newCheckout(t *testing.T) *checkout {
	t.Helper()
	t.Parallel()
	c := &checkout{t: t, root: t.TempDir()}
	c.git("init", "-q", "-b", "main")
	return c
}

func (c *checkout) git(args ...string) {
	c.t.Helper()
	git := gitcmd.Git{Dir: c.root, Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com"}}
	if _, err := git.Output(c.t.Context(), args...); err != nil {
		c.t.Fatal(err)
	}
}

// write changes files, each given as "path" or "path=contents".
func (c *checkout) write(files ...string) {
	c.t.Helper()
	for _, spec := range files {
		name, text, _ := strings.Cut(spec, "=")
		name = filepath.Join(c.root, name)
		c.edits++
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			c.t.Fatal(err)
		}
		if err := os.WriteFile(name, fmt.Appendf(nil, "%s\n// %d\n", text, c.edits), 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
}

// commits makes count commits of files, with # replaced by a new letter each time.
func (c *checkout) commits(count int, subject string, files ...string) {
	c.t.Helper()
	for i := range count {
		for _, spec := range files {
			c.write(strings.ReplaceAll(spec, "#", string(rune('a'+i))))
		}
		c.git("add", "-A")
		c.git("commit", "-qm", subject)
	}
}

func (c *checkout) mine(uncommitted bool) map[string]string {
	c.t.Helper()
	findings, err := Mine(c.t.Context(), Options{Root: c.root, Uncommitted: uncommitted})
	if err != nil {
		c.t.Fatal(err)
	}
	texts := map[string]string{}
	for _, f := range findings {
		_, key, _ := strings.Cut(f.Key, ":")
		if texts[key] != "" {
			c.t.Errorf("two conventions have the key %s", key)
		}
		texts[key] = f.Type + ": " + f.Text
	}
	return texts
}

// expect checks conventions by key. An empty text means that there is none.
func (c *checkout) expect(want map[string]string) {
	c.t.Helper()
	got := c.mine(false)
	for key, text := range want {
		if got[key] != text {
			c.t.Errorf("%s is %q, want %q; all: %q", key, got[key], text, got)
		}
	}
}

func TestAnEmptyRepositoryHasNoConventions(t *testing.T) {
	if got := newCheckout(t).mine(true); len(got) != 0 {
		t.Errorf("got %q", got)
	}
}

func TestAConventionNeedsFiveCasesAndFourInFiveAgreeing(t *testing.T) {
	c := newCheckout(t)
	const key = "test-place:TypeScript"
	c.commits(4, "add", "#/__tests__/x.test.ts")
	c.expect(map[string]string{key: ""})
	c.commits(1, "add", "y.test.ts")
	c.expect(map[string]string{key: "structure: Add TypeScript tests in a `__tests__/` folder (4 of 5 new tests)."})
	c.commits(1, "add", "z.test.ts")
	c.expect(map[string]string{key: ""})
}

func TestLayoutAndWorkflow(t *testing.T) {
	c := newCheckout(t)
	c.commits(1, "chore: start", "src/routes.ts", "CHANGELOG.md")
	c.commits(5, "feat(api): add\n\nSigned-off-by: Dev <dev@example.com>",
		"src/api/#-thing.controller.ts=export class A {}", "test/#.spec.ts=import 'vitest'", "src/routes.ts", "CHANGELOG.md", "db/changes/0001_#.sql")
	c.expect(map[string]string{
		"test-place:TypeScript":   "structure: Add TypeScript tests under `test/` (5 of 5 new tests).",
		"test-name:TypeScript":    "naming: Name TypeScript test files `*.spec.ts` (5 of 5 new tests).",
		"test-library:TypeScript": "code: Write TypeScript tests with Vitest (5 of 5 new files).",
		"name-case:.ts":           "naming: Name a new TypeScript module's `.ts` file in kebab-case (5 of 5 new files).",
		"home:controller":         "structure: Add a new controller under `src/api/` (5 of 5 new files).",
		"numbered:db/changes":     "naming: Start the name of a new file in `db/changes/` with the next number, in 4 digits (5 of 5 files, such as `0001_e.sql`).",
		"registry:src/api":        "workflow: When you add a file to `src/api/`, also update `src/routes.ts` (5 of 5 such commits).",
		"with-tests":              "workflow: Add or update tests with every fix or feature (5 of 6 commits that change code).",
		"with-changelog":          "workflow: Record every fix or feature in the changelog, `CHANGELOG.md` (6 of 6 commits that change code).",
		"commit-subject":          "workflow: Write commit messages and pull request titles as Conventional Commits: `fix: …`, `feat(scope): …` (6 of 6 recent commits).",
		"commit-sign-off":         "workflow: Sign off commits: `git commit -s` (5 of 6 recent commits).",
	})
}

func TestFilesThatChangeTogetherSurviveARename(t *testing.T) {
	c := newCheckout(t)
	c.commits(5, "change", "schema.sql", "old.go", "old_test.go", "go.sum")
	c.git("mv", "old.go", "models.go")
	c.git("commit", "-qm", "move")
	c.expect(map[string]string{"together:models.go": "workflow: Keep `models.go` and `schema.sql` in step (changed together in 5 of 5 commits).", "together:schema.sql": ""})
}

func TestManyLikeFilesAreOnePattern(t *testing.T) {
	c := newCheckout(t)
	c.commits(5, "translate", "lang/de.json", "lang/en.json", "lang/es.json", "lang/fr.json", "lang/it.json")
	c.expect(map[string]string{"together:lang/*.json": "workflow: Keep all of `lang/*.json` in step (changed together in 5 of 5 commits)."})
}

func TestAMergedBranchIsOneCase(t *testing.T) {
	c := newCheckout(t)
	c.commits(1, "start", "README.md")
	c.git("checkout", "-qb", "topic")
	c.commits(5, "again", "a.sql", "b.go")
	c.git("checkout", "-q", "main")
	c.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
	c.expect(map[string]string{"together:a.sql": ""})
}

func TestCodeHabitsLeaveOutVendoredAndGeneratedCode(t *testing.T) {
	c := newCheckout(t)
	const flat = `return fmt.Errorf("x: %v", err)`
	c.commits(5, "add", `#.go=return fmt.Errorf("x: %w", err)`, "vendor/#.go="+flat, "#.pb.go=// Code generated. DO NOT EDIT.\n"+flat)
	c.expect(map[string]string{"error-wrapping:Go": "error: When Go code returns an error, wrap it with context: `fmt.Errorf(\"…: %w\", err)` (5 of 5 new files)."})
	c.commits(5, "add more", "bare#.go=\treturn fmt.Errorf(\"x: %w\", err)\n\treturn err\n\treturn nil, err")
	c.expect(map[string]string{"error-wrapping:Go": ""})
}

func TestAHabitComesUpBeforeALikeFileIsEdited(t *testing.T) {
	c := newCheckout(t)
	c.commits(3, "add", "#.test.ts=import 'vitest'", "#.spec.tsx=import 'vitest'")
	const like = "**/{*.spec.tsx,*.test.ts}"
	findings, err := Mine(t.Context(), Options{Root: c.root})
	if err != nil || len(findings) == 0 || findings[len(findings)-1].WhenFile != like || findings[0].Type != typeStructure || findings[0].WhenFile != like {
		t.Errorf("got %+v, %v", findings, err)
	}
}

func TestUncommittedFilesCountOnlyWhenAsked(t *testing.T) {
	c := newCheckout(t)
	c.write("tests/test_a.py", "tests/test_b.py", "tests/test_c.py", "tests/test_d.py", "tests/test_e.py")
	if without, with := c.mine(false), c.mine(true); len(without) != 0 || with["test-place:Python"] == "" {
		t.Errorf("got %q and %q", without, with)
	}
}

func FuzzParseChanges(f *testing.F) {
	f.Add("\x1eDev\x00\nR100\x00a\x00b\x00M\x00c\x00\x1eDev\x00\nA\x00a")
	f.Fuzz(func(t *testing.T, log string) {
		for _, c := range parseChanges(strings.Split(log, "\x00")) {
			if len(c.added) > len(c.changed) {
				t.Errorf("got %+v", c)
			}
		}
	})
}
