package vector

import (
	"strings"
	"testing"
)

func TestTellingPart(t *testing.T) {
	t.Parallel()
	aTokenALetter := func(word string) int { return len(word) }
	unspaced := strings.Repeat("缓存", 50)
	for text, want := range map[string]string{
		"fix  this\n": "fix this",
		"why so slow " + strings.Repeat("trace ", 1000) + "help": "why so slow help",
		unspaced: unspaced,
		"":       "",
	} {
		if got := tellingPart(text, 20, aTokenALetter); got != want {
			t.Errorf("tellingPart(%.30q) = %q, want %q", text, got, want)
		}
	}
}
