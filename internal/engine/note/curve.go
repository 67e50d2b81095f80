package note

import (
	"time"

	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// curveSamples bounds the points between pieces of evidence: one a day, or fewer for an old note.
const curveSamples = 120

// Curve returns the note's confidence from its writing to now. Each point is the note appraised as it then stood.
func Curve(c *op.Call, r *Record) ([]wire.CurvePoint, error) {
	var points []wire.CurvePoint
	add := func(at time.Time, events int, evidence EventKind) error {
		then, past := *c, *r
		then.Now, past.Events = at, r.Events[:events]
		err := appraise(&then, &past)
		points = append(points, wire.CurvePoint{At: at, Confidence: past.Confidence, Evidence: string(evidence)})
		return err
	}
	step := max(24*time.Hour, c.Now.Sub(r.CreatedAt)/curveSamples)
	reached, sample := r.CreatedAt, r.CreatedAt
	// advance adds the samples before a time, and then that time. Like the formula, it never goes back.
	advance := func(to time.Time, events int) error {
		if to.After(reached) {
			reached = to
		}
		for ; sample.Before(reached); sample = sample.Add(step) {
			if err := add(sample, events, ""); err != nil {
				return err
			}
		}
		return add(reached, events, "")
	}
	for i, event := range r.Events {
		if err := advance(event.At, i); err != nil {
			return nil, err
		}
		if err := add(reached, i+1, event.Kind); err != nil {
			return nil, err
		}
	}
	err := advance(c.Now, len(r.Events))
	return points, err
}
