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

func TestLatinOnly(t *testing.T) {
	t.Parallel()
	if got := strings.Fields(latinOnly("fix the 缓存 bug in café v2, спасибо")); strings.Join(got, " ") != "fix the bug in café v2," {
		t.Errorf("got %q", got)
	}
}

func TestForeign(t *testing.T) {
	t.Parallel()
	english := func(word string) int {
		if strings.Contains("why is the cache in la de por so slow", strings.ToLower(word)) {
			return 1
		}
		return 3
	}
	for text, want := range map[string]bool{
		"Why is the cache in Kubernetes so slow?": false,
		"RoundCents in cart/total.go is so slow":  false,
		"geofences":                               false,
		"Kannst du bitte die Startseite ändern":   true,
		"por favor traduce la cache":              true,
		"Redis 缓存为什么没有更新":                         true,
	} {
		if got := foreign(text, english); got != want {
			t.Errorf("foreign(%q) = %v", text, got)
		}
	}
}
