package note

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/claim"
	"github.com/afterword/afterword/internal/engine/op"
)

// Conflict is a pair of standing notes of which one plainly negates the other.
type Conflict struct{ Newer, Older *Record }

// Standing returns the notes that belong in every brief of the caller: constraints before preferences, and the
// newest first. Of two that conflict it returns the newer, and the pair.
func Standing(c *op.Call) ([]*Record, []Conflict, error) {
	records, err := byReach(c, reachStanding)
	var conflicts []Conflict
	newest := map[claim.Claim]*Record{}
	records = slices.DeleteFunc(records, func(r *Record) bool {
		if !Briefable(c, r) {
			return true
		}
		stance := claim.Of(r.Text)
		newer := newest[stance.Opposite()]
		if newer == nil {
			newest[stance] = cmp.Or(newest[stance], r)
			return false
		}
		conflicts = append(conflicts, Conflict{Newer: newer, Older: r})
		return true
	})
	rank := func(r *Record) int {
		if r.Kind == afterword.KindConstraint {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(records, func(a, b *Record) int { return cmp.Compare(rank(a), rank(b)) })
	return records, conflicts, err
}

// Contradicted returns the ids of the standing notes that a note pushes out of briefs.
func Contradicted(c *op.Call, r *Record) ([]string, error) {
	if r.reach() != reachStanding {
		return nil, nil
	}
	_, conflicts, err := Standing(c)
	var ids []string
	for _, conflict := range conflicts {
		if conflict.Newer.ID == r.ID {
			ids = append(ids, conflict.Older.ID)
		}
	}
	return ids, err
}
