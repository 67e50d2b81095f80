package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// With -z git quotes nothing, so a name may hold tabs and look like a line of counts.
func FuzzNumstatGivesBackAnyName(f *testing.F) {
	f.Add("a.go", "b.go", uint32(3), uint32(1))
	f.Add("1\t2\t", "\t-\t-\tx\n", uint32(0), uint32(0))
	f.Fuzz(func(t *testing.T, name, other string, added, removed uint32) {
		parseNumstat(strings.Split(name, "\x00"))
		if name == "" || other == "" || strings.Contains(name+other, "\x00") {
			return
		}
		counts := fmt.Sprintf("%d\t%d\t", added, removed)
		got := parseNumstat([]string{counts + name, counts, name, other, "-\t-\t" + other, "-\t-\t", other, name})
		want := []File{{name, int64(added), int64(removed)}, {other, int64(added), int64(removed)}, {Path: other}, {Path: name}}
		if !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
