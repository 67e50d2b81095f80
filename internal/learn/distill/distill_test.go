package distill

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
)

const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func material() Material {
	return Material{
		Run: afterword.Run{ID: "r1", Task: "fix the export", Status: afterword.RunCompleted, Shown: []string{"n1"}},
		Events: []transcript.Event{
			{Kind: transcript.Command, Text: "make test", ExitCode: 2, Output: "export/csv.go: the writer\n  was never flushed\nusing " + token},
			{Kind: transcript.Reply, Text: "My brief says: The port is 8100 in tests."},
		},
		Known: []afterword.Note{{ID: "n1", Kind: afterword.KindFinding, Text: "The port is 8100 in tests."}},
	}
}

func script(t *testing.T, text string, arguments ...string) []string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	return append([]string{"sh", "-c", text, "sh"}, arguments...)
}

func TestTheCommandGetsTheRunAndWhatIsKnownButNoSecret(t *testing.T) {
	t.Parallel()
	saved := filepath.Join(t.TempDir(), "prompt")
	if _, err := Run(t.Context(), script(t, `{ cat; echo "hooks=$AFTERWORD_HOOKS"; } > "$1"; echo '{"notes": []}'`, saved), material()); err != nil {
		t.Fatal(err)
	}
	prompt, _ := os.ReadFile(saved)
	for want, present := range map[string]bool{"Task: fix the export": true, "never flushed": true, "n1 (finding): The port": true, "hooks=off": true, token: false} {
		if strings.Contains(string(prompt), want) != present {
			t.Errorf("%q should be in the prompt: %v\n%s", want, present, prompt)
		}
	}
}

func TestProposalsAreChecked(t *testing.T) {
	t.Parallel()
	const quote = `"quote": "the writer was never flushed"`
	result, err := Run(t.Context(), script(t, `printf %s "$1"`, `{"notes": [
		{"kind": "playbook", "text": "Changing an export", "worked": ["flush", "close"], "failed": ["a larger buffer"], "files": ["export/csv.go", "made/up.go"], `+quote+`},
		{"text": "The port is 8200.", "replaces": "n1", `+quote+`},
		{"kind": "constraint", "text": "Always flush.", `+quote+`},
		{"text": "Invented.", "quote": "nobody ever said this"},
		{"text": "Too little.", "quote": "the"},
		{"text": "From the instructions.", "quote": "Most runs teach little"},
		{"text": "An echo.", "quote": "The port is 8100"},
		{"text": "Not ours to replace.", "replaces": "n2", `+quote+`}]}`), material())
	if err != nil || len(result.Findings) != 3 || len(result.Dropped) != 5 {
		t.Fatalf("got %+v, %v", result, err)
	}
	playbook := result.Findings[0]
	if playbook.Kind != afterword.KindPattern || playbook.Proposed || len(playbook.Files) != 1 ||
		playbook.Text != "Changing an export\nWhat worked: flush; close\nWhat failed: a larger buffer" {
		t.Errorf("got %+v", playbook)
	}
	if !result.Findings[1].Proposed || !result.Findings[2].Proposed {
		t.Error("a replacement and a constraint must wait for a person")
	}
}

func TestAnswersInAnyWrapping(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{
		`{"notes":[{"text":"a"}]}`,
		`[{"text":"a"}]`,
		`{"text":"a"}`,
		"Here is one [see 1]:\n```json\n{\"notes\": [{\"text\": \"a\"}]}\n```\n",
		`{"type":"result","subtype":"success","session_id":"s","result":"{\"notes\":[{\"text\":\"a\"}]}"}`,
	} {
		if got, ok := parse(answer); !ok || len(got) != 1 || got[0].Text != "a" {
			t.Errorf("%q gave %+v", answer, got)
		}
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{`echo not logged in >&2; exit 3`: "not logged in", `echo Sorry.`: "did not answer with"} {
		if _, err := Run(t.Context(), script(t, text), material()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`x {"notes":[{"text":"a","quote":"the writer was never flushed"}]} [`)
	m := material()
	record := m.record()
	f.Fuzz(func(t *testing.T, answer string) {
		proposals, _ := parse(answer)
		for _, finding := range m.check(proposals, record).Findings {
			if !strings.Contains(oneLine(record), finding.Quote) || finding.Quote == "" {
				t.Errorf("got %+v", finding)
			}
		}
	})
}
