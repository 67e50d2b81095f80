package note

import (
	"time"

	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// curveSamples bounds the points between pieces of evidence: one a day, or fewer for an old note.
const curveSamples = 120

// Curve returns the note's confidence from its writing to now, by the formula that ranks it.
func Curve(c *op.Call, r *Record) ([]wire.CurvePoint, error) {
	var points []wire.CurvePoint
	// Since is the note as if it had been written at its latest evidence, so that no point replays the whole past.
	since := *r
	since.Events = nil
	add := func(at time.Time) error {
		then := *c
		then.Now = at
		err := appraise(&then, &since)
		points = append(points, wire.CurvePoint{At: at, Confidence: since.Confidence})
		return err
	}
	step, sample := max(24*time.Hour, c.Now.Sub(r.CreatedAt)/curveSamples), r.CreatedAt
	// advance adds the samples before a time, and then that time. Like the formula, it never goes back.
	advance := func(to time.Time) error {
		if to.Before(since.CreatedAt) {
			to = since.CreatedAt
		}
		for ; sample.Before(to) && sample.Before(c.Now); sample = sample.Add(step) {
			if err := add(sample); err != nil {
				return err
			}
		}
		return add(to)
	}
	for _, event := range r.Events {
		if err := advance(event.At); err != nil {
			return nil, err
		}
		since.CreatedAt, since.Start = points[len(points)-1].At, event.confidence
		points = append(points, wire.CurvePoint{At: since.CreatedAt, Confidence: event.confidence, Evidence: string(event.Kind)})
	}
	if err := advance(c.Now); err != nil {
		return nil, err
	}
	points[len(points)-1].Confidence = r.Confidence // the last digit may differ, since event.confidence is rounded
	return points, nil
}
