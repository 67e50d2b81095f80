package mcp

import (
	"io"
	"strings"
	"testing"
)

func TestTheLimitOnAMessageLeavesOutItsLineEnd(t *testing.T) {
	t.Parallel()
	full := strings.Repeat(" ", maxMessage)
	for ending, fits := range map[string]bool{"\r\n": true, " \n": false, "   \n": false} {
		err := newStream(io.MultiReader(strings.NewReader(full), strings.NewReader(ending)), io.Discard).readLines()
		if (err == nil) != fits || !fits && !strings.Contains(err.Error(), "32 MiB") {
			t.Errorf("32 MiB and %q: %v", ending, err)
		}
	}
}
