package cli

import (
	"strings"
	"testing"
)

func FuzzShieldingOnlyIndentsText(f *testing.F) {
	f.Add("remember\x00- a list item\x00--quote\x00-x y\x00--\x00-z z")
	f.Add("-C\x00- a\x00journal\x00--limit=1 2")
	root := Root()
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, "\x00")
		for i, got := range shieldText(root, args) {
			if got != args[i] && (got != " "+args[i] || !strings.ContainsAny(args[i], " \t\n")) {
				t.Fatalf("%q became %q", args[i], got)
			}
		}
	})
}
