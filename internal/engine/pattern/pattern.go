// Package pattern is a view of the notes that say what to do and what to avoid: patterns and pitfalls.
package pattern

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

const (
	// untyped is the type of a pattern or pitfall that was given none.
	untyped = "general"
	// mostSearched is how many matches a search ranks before it keeps those of one type.
	mostSearched = 500
)

// Part returns the engine's part for patterns.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("list_patterns", "List or search the patterns and pitfalls.", list),
		op.Read("pattern_stats", "Count the patterns and pitfalls.", stats),
	}}
}

func kinds(anti bool) []afterword.Kind {
	if anti {
		return []afterword.Kind{afterword.KindPitfall}
	}
	return []afterword.Kind{afterword.KindPattern, afterword.KindPitfall}
}

func active(c *op.Call, anti bool) ([]*note.Record, error) {
	var args db.Args
	condition := `state = 'active' AND kind IN ` + db.List(&args, kinds(anti)) + note.NewestFirst
	return note.Visible(c, condition, args)
}

func list(c *op.Call, request wire.PatternsRequest) (response afterword.ListResponse, err error) {
	limit, err := op.Limit(request.Limit, 50)
	if err != nil {
		return response, err
	}
	records, err := candidates(c, request, limit)
	if err != nil {
		return response, err
	}
	if request.Type != "" {
		if err := checkType(request.Type, records); err != nil {
			return response, err
		}
		records = slices.DeleteFunc(records, func(r *note.Record) bool { return typeOf(r) != request.Type && r.Category != request.Type })
	}
	return afterword.ListResponse{Notes: note.Public(records[:min(len(records), limit)]), Total: len(records)}, nil
}

func candidates(c *op.Call, request wire.PatternsRequest, limit int) ([]*note.Record, error) {
	if strings.TrimSpace(request.Query) == "" {
		records, err := active(c, request.Anti)
		slices.SortStableFunc(records, func(a, b *note.Record) int {
			return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.Occurrences, a.Occurrences))
		})
		return records, err
	}
	if request.Type != "" {
		limit = max(limit, mostSearched)
	}
	matches, err := recall.Search(c, recall.Query{Text: request.Query, Kinds: kinds(request.Anti), Limit: limit})
	records := make([]*note.Record, len(matches))
	for i, match := range matches {
		records[i] = match.Record
	}
	return records, err
}

func typeOf(r *note.Record) string { return cmp.Or(r.Type, untyped) }

// checkType tells a slip from a type that merely has no notes. An import may have brought types of its own.
func checkType(asked string, records []*note.Record) error {
	types := map[string]bool{}
	for _, name := range strings.Fields("code structure naming workflow error compilation test_failure lint dependency runtime other " + untyped) {
		types[name] = true
	}
	for _, r := range records {
		types[typeOf(r)] = true
	}
	return suggest.OneOf("type", asked, slices.Sorted(maps.Keys(types))...)
}

func stats(c *op.Call, _ wire.None) (wire.PatternStats, error) {
	records, err := active(c, false)
	counts := wire.PatternStats{Total: len(records), ByType: map[string]int{}, ByChannel: map[string]int{}, ByCategory: map[string]int{}}
	var confidence float64
	for _, r := range records {
		counts.ByType[typeOf(r)]++
		counts.ByChannel[r.Source.Channel]++
		confidence += r.Confidence
		if r.Kind == afterword.KindPitfall {
			counts.Pitfalls++
		}
		if r.Category != "" {
			counts.ByCategory[r.Category]++
		}
		if r.Fix != "" {
			counts.WithFix++
		}
	}
	counts.Patterns = counts.Total - counts.Pitfalls
	counts.MeanConfidence = math.Round(100*confidence/float64(max(1, counts.Total))) / 100
	return counts, err
}
