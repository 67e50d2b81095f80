package memfile

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/proptest"
)

func reread(notes ...afterword.Note) []Entry {
	var out strings.Builder
	if err := Export(&out, "acme/api", notes); err != nil {
		panic(err)
	}
	return Parse(out.String()).Entries
}

func TestAnExportIsAMemoryFile(t *testing.T) {
	t.Parallel()
	got := describe(reread(
		afterword.Note{ID: "n1", Kind: afterword.KindPitfall, Text: "The build runs out of memory", Fix: "changed Makefile"},
		afterword.Note{ID: "n2", Kind: afterword.KindDecision, Text: "Money is in cents", Files: []string{"money.go"}},
	))
	want := []string{"decision - Money is in cents (money.go)", "pitfall - The build runs out of memory\nFix: changed Makefile"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnExportedNoteCannotSwallowTheNext(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"\n", "\n\n", "## TODO", "```", "<!--", "-->", "- x", " word ", "---", "|", "> "})
	proptest.Check(t, func(t *rapid.T) {
		hostile := "it said " + strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		got := reread(afterword.Note{Kind: afterword.KindPitfall, Text: hostile}, afterword.Note{Kind: afterword.KindPitfall, Text: "the next note"})
		if len(got) == 0 || got[len(got)-1].Text != "the next note" {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAnExportedEntryNamesItsNoteUntilItIsEdited(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	day := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	note := afterword.Note{ID: "n_1", Kind: afterword.KindPitfall, Text: "The **build** needs\n\ntwo passes", Fix: "changed Makefile", CreatedAt: day}
	if err := Export(&out, "api", []afterword.Note{note}); err != nil {
		t.Fatal(err)
	}
	if got := Parse(out.String()).Entries; len(got) != 1 || got[0].Exported != "n_1" || !got[0].Date.Equal(day) {
		t.Errorf("as written: %+v", got)
	}
	if got := Parse(strings.Replace(out.String(), "two", "three", 1)).Entries; len(got) != 1 || got[0].Exported != "" {
		t.Errorf("edited: %+v", got)
	}
}
