package query

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParseKeepsOneWholeStatement(f *testing.F) {
	for _, seed := range []string{"SELECT ';' -- x\n; /* y", "with a as (select 1) insert into [lessons] select * from a", "select 1; drop table `x", "\"é\"\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		parsed, err := parse(sql)
		if err != nil {
			return
		}
		if again, err := parse(parsed.text); err != nil || again.text != parsed.text || !slices.Equal(again.words, parsed.words) || !strings.HasPrefix(sql, parsed.text) {
			t.Fatalf("%+v reads again as %+v, %v", parsed, again, err)
		}
		if parsed.insertsLessons() && parsed.reads() && parsed.bare[0] != "with" {
			t.Fatalf("%q both reads and inserts", sql)
		}
	})
}
