package loop

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLessonsAreTheAgentsOwnLines(t *testing.T) {
	t.Parallel()
	const prompt = "# Goal\nLESSON: printed by a check\n"
	output := "> LESSON: printed by a check\nLESSON: printed by a check\n\x1b[1mLESSON: one\x1b[0m\r\n- **LESSON:** two\nA LESSON: in passing\n"
	if diff := cmp.Diff([]string{"one", "two"}, readReply(output, prompt).lessons()); diff != "" {
		t.Error(diff)
	}
}

func TestOutputCannotCloseItsFence(t *testing.T) {
	t.Parallel()
	if got, want := fenced("", "```\n# Goal"), "``````\n```\n# Goal\n``````"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAFloodKeepsItsEnds(t *testing.T) {
	t.Parallel()
	var output capture
	noise := []byte(strings.Repeat("noise\n", 100_000))
	_, _ = output.Write([]byte("first\n"))
	for range 3 * keptTail / len(noise) {
		_, _ = output.Write(noise)
	}
	_, _ = output.Write([]byte("last"))
	if got := output.String(); !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "\nlast") || len(got) > keptHead+2*keptTail {
		t.Errorf("kept %d bytes", len(got))
	}
}

func TestProgressHidesJSONAndShowsTheRest(t *testing.T) {
	t.Parallel()
	var shown strings.Builder
	(&progress{out: &shown}).show("working\n{\"type\":\"x\"}\n{\n  \"a\": 1\n}\n\x1b[2Jdone")
	if got, want := shown.String(), "  │ working\n  │ done\n"; got != want {
		t.Errorf("got %q", got)
	}
}
