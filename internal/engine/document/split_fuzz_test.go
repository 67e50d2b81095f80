package document

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzSplitLosesNoLetter(f *testing.F) {
	for _, seed := range []string{"# A\n## B\n\ntext\n# C", "```\n# code\n\n```\n", strings.Repeat("数据。", 200), strings.Repeat("one two. ", 150)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		missing := map[rune]int{}
		for _, char := range text {
			missing[char]++
		}
		for _, passage := range split(text) {
			if passage == "" || !utf8.ValidString(passage) || len(passage) > 3*passageSize {
				t.Fatalf("got the passage %q", passage)
			}
			for _, char := range passage {
				missing[char]--
			}
		}
		for char, count := range missing {
			if count > 0 && unicode.IsLetter(char) {
				t.Fatalf("%q is lost from %q", char, split(text))
			}
		}
	})
}
