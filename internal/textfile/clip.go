package textfile

import (
	"strings"
	"unicode/utf8"
)

// Clip shortens text to limit bytes, with an ellipsis. It cuts between words where it can, because half
// of a secret would no longer be recognised and masked.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	cut := limit - len("…")
	if space := strings.LastIndexAny(text[:cut], " \t,;"); space > limit/2 {
		cut = space
	}
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + "…"
}
