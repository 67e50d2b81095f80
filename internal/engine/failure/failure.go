// Package failure keeps failures of builds and tests as pitfalls, with what fixed them and how often they came back.
// It has no tables: a failure is a note with a fingerprint, and its history is that note's evidence.
package failure

import (
	"cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// The evidence that a failure's command passed again. Neither moves its confidence.
const (
	Fixed note.EventKind = "fixed"
	Flaky note.EventKind = "flaky"
)

// Part returns the engine's part for failures.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Write("learn_failures", "Store failures as pitfalls, and get what is known about each.", learn),
		op.Write("attach_fix", "Record what made failures go away.", attachFix),
	}}
}

func learn(c *op.Call, request wire.LearnRequest) (response wire.LearnFailuresResponse, err error) {
	c = c.ForProject() // every worker meets the same failures, and needs the same fixes
	for _, finding := range request.Findings {
		if finding.Fingerprint == "" {
			return response, afterword.Errorf(afterword.Invalid, "a failure needs its fingerprint")
		}
		finding.Kind, finding.Channel, finding.Type = afterword.KindPitfall, wire.ChannelCI, "error"
		record, outcome, err := note.Write(c, note.Entry{Finding: finding})
		if err == nil && record != nil && record.Quiet && !finding.Quiet && !finding.Proposed {
			// A loop's check may fail as its agent's own command did, which is the same occasion.
			err = note.Update(c, record, func() { record.Quiet = false })
		}
		if err != nil {
			return response, err
		}
		result, err := known(c, record, outcome)
		if err != nil {
			return response, err
		}
		response.Results = append(response.Results, result)
	}
	response.Masked = c.Masked()
	return response, nil
}

// known says what to tell whoever has just met a failure. Confidence plays no part: the failure has shown itself.
func known(c *op.Call, record *note.Record, outcome wire.Outcome) (wire.LearnedFailure, error) {
	if record == nil {
		return wire.LearnedFailure{Outcome: outcome}, nil
	}
	if record.State == afterword.StateSuperseded {
		history, err := note.History(c, record)
		if err != nil {
			return wire.LearnedFailure{}, err
		}
		if latest := history[len(history)-1]; note.Sees(c, latest) {
			latest.Fix = cmp.Or(latest.Fix, record.Fix)
			return wire.LearnedFailure{Note: &latest.Note, Outcome: outcome, Offer: latest.State == afterword.StateActive}, nil
		}
	}
	inUse := record.State == afterword.StateActive || record.EndedBy == note.ByDecay
	return wire.LearnedFailure{Note: &record.Note, Outcome: outcome, Offer: inUse && (record.Fix != "" || record.Occurrences > 1)}, nil
}
