package loop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const everyLine = `# nightly
loop "keep it green":
  goal: the café suite passes for #12  # and stays so
  remember in "notes/loop.md"   # not "old.md"
  look at: src/a.go, "docs/b c.md", and the last failure # no more
  done when "make test # all" passes # was: done when "make" passes
  done when "sh -c \"make e2e\"" passes 3 times
  done when “grep -r "TODO" src” finds nothing
  each cycle: plan, then act, then observe
  when it fails: reflect on the fixtures, then plan again
  after 6 tries: stop and warn "ask Ops"
`

func TestReadSpec(t *testing.T) {
	t.Parallel()
	for _, content := range []string{everyLine, "\ufeff" + strings.ReplaceAll(everyLine, "\n", " \r\n"), strings.ReplaceAll(everyLine, "  ", "\t")} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.loop"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadSpec(filepath.Join(dir, "a.loop"))
		want := Spec{
			Name: "keep it green", Goal: "the café suite passes for #12", Memory: filepath.Join(dir, "notes", "loop.md"),
			LookAt: []string{"src/a.go", "docs/b c.md"}, Tries: 6, Reflect: true, ReflectOn: "the fixtures", Warning: "ask Ops",
			Checks: []Check{{"make test # all", 1, false}, {`sh -c "make e2e"`, 3, false}, {`grep -r "TODO" src`, 1, true}},
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestOtherLinesAreRefusedByNumber(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"allow edits automatically, but ask me before pushes", "git:", `pipeline "release":`, `loop "second":`, "goal: another",
		`done when a human confirms "looks right"`, `done when "x" passes 0 times`, "each cycle: plan, then ask me, then act",
		"after 0 tries: stop", "when it fails: stop", "remember in notes.md",
		`done when "make" passes and "make lint" passes`, `done when "a" passes 2 times or "b" finds nothing`,
	} {
		_, err := parseSpec("a.loop", "loop \"a\":\n  goal: g\n\n  "+line+"\n")
		if err == nil || !strings.Contains(err.Error(), "a.loop, line 4") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func FuzzParseSpec(f *testing.F) {
	f.Add(everyLine)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := parseSpec("a.loop", text)
		if err == nil && spec.Name == "" {
			t.Fatal("a loop without a name")
		}
		for _, check := range spec.Checks {
			if check.Times < 1 || check.Command == "" {
				t.Fatalf("a check that cannot fail: %+v", check)
			}
		}
	})
}
