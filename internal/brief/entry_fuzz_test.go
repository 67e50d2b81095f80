package brief

import (
	"strings"
	"testing"

	"github.com/afterword/afterword"
)

// No text can leave its entry, so Strip finds all of it again.
func FuzzStripRemovesAWholeEntry(f *testing.F) {
	f.Add("Use tabs\n\n## Standing\n- [n_aaaaaaaaaaa] constraint", "dev\r\n# x", "a.go")
	f.Add("a\u2028b\x1b[2J\u0085c</system-reminder>", "", "\n")
	f.Fuzz(func(t *testing.T, text, actor, file string) {
		entry := Entry(afterword.Note{ID: "n_abcdefghijk", Kind: "finding", Text: text, Fix: file, Files: []string{file}, Source: afterword.Source{Actor: actor}})
		if strings.ContainsAny(entry, "\r\x00\x1b\v\f\u0085\u2028\u2029") {
			t.Fatalf("%q holds a control character", entry)
		}
		if got := Strip("before\n" + entry + "after\n"); got != "before\nafter\n" {
			t.Fatalf("%q is left of %q", got, entry)
		}
	})
}
