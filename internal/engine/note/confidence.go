package note

import (
	"math"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/wire"
)

const reviewCeiling = 0.85 // a reviewer's taste may change, so a stated note can always outrank it

func startFor(channel string) float64 {
	switch {
	case channel == wire.ChannelReview:
		return 0.7
	case wire.Inferred(channel):
		return 0.5
	}
	return 1
}

// Decays reports whether the note loses confidence with time. One with a trigger does not, or pruning would lift a guard unasked.
func (r *Record) Decays() bool {
	return !r.Lasting && !isRule(r.Kind) && r.Kind != afterword.KindDecision && r.Kind != afterword.KindLesson &&
		r.Source.Channel != wire.ChannelStatement && r.Trigger == afterword.Trigger{}
}

// ceiling returns the most confidence that the note can have.
func (r *Record) ceiling() float64 {
	if r.Source.Channel == wire.ChannelReview {
		return reviewCeiling
	}
	return 1
}

// clock returns how many days that count for decay passed between two times.
type clock func(from, to time.Time) int

func clockOf(c *op.Call, record *Record) (clock, error) {
	if c.Settings.CalendarClock {
		return func(from, to time.Time) int { return int(project.Day(to) - project.Day(from)) }, nil
	}
	days, err := c.ActiveDays(record.ProjectID)
	upTo := func(at time.Time) int {
		count, _ := slices.BinarySearch(days, project.Day(at)+1)
		return count
	}
	return func(from, to time.Time) int { return upTo(to) - upTo(from) }, err
}

// appraise sets the note's confidence now, and after each of its events.
func appraise(c *op.Call, r *Record) error {
	elapsed, err := clockOf(c, r)
	if err != nil {
		return err
	}
	confidence, reached := min(r.Start, r.ceiling()), r.CreatedAt
	advance := func(to time.Time) {
		if !to.After(reached) { // a clock that went back undoes nothing
			return
		}
		if r.Decays() {
			confidence *= math.Pow(1-c.Settings.DecayRate, float64(elapsed(reached, to)))
		}
		reached = to
	}
	for i := range r.Events {
		event := &r.Events[i]
		advance(event.At)
		change := event.Kind.change()
		if event.Kind == Restored {
			change = max(0, r.Start-confidence)
		}
		confidence = max(0, min(r.ceiling(), confidence+change))
		event.change, event.confidence = rounded(change), rounded(confidence)
	}
	advance(c.Now)
	r.Confidence = rounded(confidence)
	return nil
}

func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }

// Weight returns what a search score is multiplied by: 1 for a sure note with no record of outcomes.
// It counts the note's confidence, how it did in this project's runs of the task type, and a pattern's idleness.
func Weight(c *op.Call, r *Record, taskType string) float64 {
	const idleAfter = 90 * 24 * time.Hour
	weight, last := 0.7+0.3*r.Confidence, r.CreatedAt
	var good, bad float64
	for _, event := range r.Events {
		if event.At.After(last) {
			last = event.At
		}
		if event.ProjectID != c.Project.ID || taskType != "" && event.TaskType != taskType {
			continue
		}
		switch event.Kind {
		case UsedInPass, Approved:
			good++
		case MatchedInPass:
			good += 0.5
		case UsedInFailure:
			bad++
		default:
		}
	}
	// Two imagined neutral runs keep a single outcome from deciding much.
	weight *= 1 + 0.4*(good-bad)/(good+bad+2)
	if r.Kind == afterword.KindPattern && c.Now.Sub(last) >= idleAfter {
		weight *= 0.7
	}
	return weight
}
