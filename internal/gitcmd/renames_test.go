package gitcmd_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/afterword/afterword/internal/gitcmd"
)

// A name may look like a score, and a git that was stopped leaves its last rename unfinished.
func FuzzRenamesGiveBackAnyName(f *testing.F) {
	f.Add("a.go", "R100", uint8(87))
	f.Fuzz(func(t *testing.T, a, b string, similarity uint8) {
		score := fmt.Sprintf("R%03d", similarity)
		got := gitcmd.Renames([]string{score, a, b, "\n" + score, b, a, score, a})
		if want := []gitcmd.Rename{{From: a, To: b, Similarity: int(similarity)}, {From: b, To: a, Similarity: int(similarity)}}; !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
