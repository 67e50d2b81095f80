package statement_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword/internal/learn/statement"
)

// TestLabelledPrompts prints precision and recall, and with -v every disagreement.
func TestLabelledPrompts(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no labelled sets: %v", err)
	}
	for _, file := range files {
		precision, recall := score(t, file)
		if precision < 0.90 || recall < 0.80 {
			t.Errorf("%s: want precision of 0.90 and recall of 0.80", file)
		}
	}
}

func score(t *testing.T, file string) (precision, recall float64) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var prompts, wanted, recorded, right, sameState float64
	for line := range strings.Lines(string(data)) {
		label, prompt, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if !ok {
			continue
		}
		got := "no"
		if found := statement.Find(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(prompt)); len(found) > 0 {
			got = map[bool]string{false: "yes", true: "lean"}[found[0].Leans]
		}
		prompts++
		wanted += count(label != "no")
		recorded += count(got != "no")
		right += count(label != "no" && got != "no")
		sameState += count(label != "no" && got == label)
		if got != label {
			t.Logf("labelled %s, read as %s: %s", label, got, prompt)
		}
	}
	precision, recall = right/recorded, right/wanted
	t.Logf("%s: %.0f prompts, %.0f with a statement: precision %.3f, recall %.3f, right state %.3f",
		file, prompts, wanted, precision, recall, sameState/right)
	return precision, recall
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestFindKeepsTheUsersWords(t *testing.T) {
	t.Parallel()
	got := statement.Find("Fix the cart. ok, remember that .env.test holds the ports.\r\nAlso never log `req.Body`! Always do it this way")
	want := []statement.Statement{
		{Quote: "ok, remember that .env.test holds the ports.", Text: ".env.test holds the ports.", Kind: statement.Context},
		{Quote: "Also never log `req.Body`!", Text: "Never log `req.Body`!", Kind: statement.Constraint},
		{Quote: "Always do it this way", Text: "Always do it this way", Kind: statement.Preference, Leans: true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindDoesNotCutARuleAtAPath(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{"Always run go vet ./... before pushing.", "Never use git add . in this repo.", "Always end with go test ./..."} {
		if got := statement.Find(rule + " Now fix the cart."); len(got) != 1 || got[0].Text != rule {
			t.Errorf("%s: got %+v", rule, got)
		}
	}
}

func TestFindKeepsACorrectionThatNamesACustom(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]int{
		"No, don't use mock.patch in tests, we use the monkeypatch fixture.":       1,
		"Btw we use one import per line here, and never add a runtime dependency.": 1,
		"We use pnpm, not npm.":                           1,
		"We use tabs instead of spaces":                   1,
		"We use Redis but it is not starting.":            0,
		"Don't touch the port we use for staging.":        0,
		"Add a retry, we use the client in three places.": 0,
	} {
		if got := statement.Find(prompt); len(got) != want {
			t.Errorf("%q gave %+v", prompt, got)
		}
	}
}

func TestFindReadsAListOfRules(t *testing.T) {
	t.Parallel()
	if got := statement.Find("From now on:\n1. small commits\n2. no emoji\n\nNow fix:\n- the cart test"); len(got) != 2 {
		t.Errorf("got %+v, want the two rules", got)
	}
}

func TestFindSkipsTheMiddleOfALongPrompt(t *testing.T) {
	t.Parallel()
	got := statement.Find("What is wrong with our guide\n\n" + strings.Repeat("Always wear a helmet.\n\n", 400) + "And never edit the guide yourself.")
	if len(got) != 1 || !strings.Contains(got[0].Text, "edit the guide") {
		t.Errorf("got %+v, want only the last sentence", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"Remember: always, 'never' `x`. 记住：好。", "<a>\n```\n- never\n1. ", "from now on, when you, always\xff. é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		for _, s := range statement.Find(prompt) {
			if s.Text == "" || !strings.Contains(prompt, s.Quote) {
				t.Errorf("%+v is not in the words of %q", s, prompt)
			}
		}
	})
}
