package note

import (
	"fmt"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

// Fading returns the active notes that the project wrote and whose confidence is below a level.
// Only the writing project's settings and days judge a note, wherever else it is seen.
func Fading(c *op.Call, below float64) ([]*Record, error) {
	var faded []*Record
	err := Each(c, func(r *Record) error {
		if r.Confidence < below {
			faded = append(faded, r)
		}
		return nil
	}, `project_id = $1 AND state = 'active'`, c.Project.ID)
	return faded, err
}

// Prune retires the project's notes whose confidence has fallen below the threshold, and returns them.
func Prune(c *op.Call) ([]*Record, error) {
	faded, err := Fading(c, c.Settings.PruneThreshold)
	if err != nil {
		return nil, err
	}
	var pruned []*Record
	for _, r := range faded {
		if mayChange(c, r) != nil {
			continue
		}
		if r.Scope != afterword.ScopeProject {
			if err := lockShelf(c, r); err != nil {
				return nil, err
			}
			// Another project may have changed it before the lock.
			if r, err = selectOne(c, `id = $1 AND state = 'active'`, r.ID); err != nil {
				return nil, err
			} else if r == nil {
				continue
			}
		}
		if err := Retire(c, r, ByDecay, fmt.Sprintf("its confidence fell to %.2f", r.Confidence)); err != nil {
			return nil, err
		}
		pruned = append(pruned, r)
	}
	return pruned, nil
}

func prune(c *op.Call, request afterword.PruneRequest) (afterword.NotesResponse, error) {
	pruned, err := Prune(c)
	if request.DryRun {
		c.Discard()
		for _, r := range pruned {
			r.State, r.Reason = afterword.StateActive, ""
		}
	}
	return afterword.NotesResponse{Notes: Public(pruned)}, err
}
