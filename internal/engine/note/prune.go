package note

import (
	"fmt"
	"math"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

// tireless is the stamina of a note that has full confidence and does not decay.
const tireless = 11

// stamina returns the tenths of confidence that the note is sure of but for decay. With its age that bounds its
// confidence from below, so that [Fading] need not appraise every note.
func (r *Record) stamina() int {
	start := min(r.Start, r.ceiling())
	switch {
	case slices.ContainsFunc(r.Events, func(event Event) bool { return event.Kind.change() < 0 }):
		return 0
	case start == 1 && !r.Decays():
		return tireless
	}
	return int(start * 10)
}

// fadedIfBefore returns a time such that a note written then or later cannot have decayed from start to below a level.
func fadedIfBefore(c *op.Call, start, level float64) (milliseconds int64, err error) {
	level += 1e-4 // confidence is rounded
	if start <= level {
		return math.MaxInt64, nil
	}
	const longest = 1e7 // more days than any date is away
	safeDays := int64(min(longest, math.Abs(math.Log(level/start)/math.Log(1-c.Settings.DecayRate))))
	day := project.Day(c.Now) - safeDays
	if !c.Settings.CalendarClock {
		days, err := c.ActiveDays(c.Project.ID)
		passed, _ := slices.BinarySearch(days, project.Day(c.Now)+1)
		if int64(passed) <= safeDays {
			return math.MinInt64, err
		}
		day = days[int64(passed)-safeDays-1]
	}
	return project.Midnight(day + 1).UnixMilli(), nil
}

// Fading returns the active notes that the project wrote and whose confidence is below a level, oldest first.
// Only the writing project's settings and days judge a note, wherever else it is seen.
func Fading(c *op.Call, below float64) ([]*Record, error) {
	var faded []*Record
	for stamina := range tireless {
		before, err := fadedIfBefore(c, float64(stamina)/10, below)
		if err != nil {
			return nil, err
		}
		suspects, err := Select(c, `project_id = $1 AND state = 'active' AND stamina = $2 AND created_at < $3`, c.Project.ID, stamina, before)
		if err != nil {
			return nil, err
		}
		faded = append(faded, slices.DeleteFunc(suspects, func(r *Record) bool { return r.Confidence >= below })...)
	}
	slices.SortFunc(faded, oldestFirst)
	return faded, nil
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
		for _, r := range pruned {
			r.State, r.Reason = afterword.StateActive, ""
		}
	}
	return afterword.NotesResponse{Notes: Public(pruned)}, err
}
