package document

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestPassagesCarryTheirHeadings(t *testing.T) {
	got := split("# Report\n\n## LZMA\n\nIt wins.\n\n```sh\n# not a heading\n\nxz -9\n```\n## Never use bzip2\n## Brotli\nIt ties.\n")
	want := []string{"Report / LZMA\nIt wins.\n```sh\n# not a heading\n\nxz -9\n```", "Report / Never use bzip2", "Report / Brotli\nIt ties."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("# A\n\ntext\n## B\n")
	f.Add(strings.Repeat("缓存", 2000))
	f.Add(strings.Repeat("One sentence. ", 300) + "\n#\n####### x")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		passages := split(text)
		for _, passage := range passages {
			if len(passage) > 3*passageSize || !utf8.ValidString(passage) {
				t.Fatalf("a passage of %d bytes: %q", len(passage), passage)
			}
		}
		kept := strings.Join(passages, "")
		for _, char := range strings.Join(strings.Fields(text), "") {
			if char != '#' && !strings.ContainsRune(kept, char) {
				t.Fatalf("%q was lost", char)
			}
		}
	})
}
