// Package curate serves the people who look after a store: what needs their judgement, and how a note has fared.
package curate

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// fadingMargin puts a note in the queue before it leaves briefs: at the default decay, two weeks of work before.
const fadingMargin = 0.1

// Part returns the engine's part for reviewing notes.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("review_queue", "List the notes that are proposed, conflicting or fading.", reviewQueue),
		op.Read("confidence_curve", "Get a note's confidence over time.", confidenceCurve),
	}}
}

func thresholds(c *op.Call) wire.Thresholds {
	return wire.Thresholds{MinConfidence: c.Settings.MinConfidence, PruneThreshold: c.Settings.PruneThreshold}
}

func confidenceCurve(c *op.Call, request afterword.NoteRequest) (wire.CurveResponse, error) {
	record, err := note.Get(c, request.ID)
	if err != nil {
		return wire.CurveResponse{}, err
	}
	points, err := note.Curve(c, record)
	return wire.CurveResponse{Points: points, Decays: record.Decays(), Thresholds: thresholds(c)}, err
}

func reviewQueue(c *op.Call, request wire.ReviewQueueRequest) (response wire.ReviewQueueResponse, err error) {
	limit, err := op.Limit(request.Limit, 50)
	if err != nil {
		return response, err
	}
	response.Thresholds, response.FadingBelow = thresholds(c), min(1, c.Settings.MinConfidence+fadingMargin)
	if response.Proposed, err = proposed(c, limit); err != nil {
		return response, err
	}
	if response.Conflicting, err = conflicting(c, limit); err != nil {
		return response, err
	}
	response.Fading, err = fading(c, response.FadingBelow, limit)
	return response, err
}

func proposed(c *op.Call, limit int) (part wire.ReviewItems, err error) {
	var args db.Args
	condition := `shelf IN ` + db.List(&args, note.Shelves(c)) + ` AND state = 'proposed'`
	if part.Total, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM notes WHERE `+condition, args...); err != nil || part.Total == 0 {
		return part, err
	}
	condition += note.NewestFirst + ` LIMIT ` + args.Add(limit)
	records, err := note.Select(c, condition, args...)
	if err != nil {
		return part, err
	}
	for _, r := range records {
		other, err := displacedBy(c, r)
		if err != nil {
			return part, err
		}
		part.Items = append(part.Items, wire.ReviewItem{Note: r.Note, Other: other})
	}
	return part, nil
}

// displacedBy returns the active note that accepting a proposal would supersede, if there is one.
func displacedBy(c *op.Call, proposal *note.Record) (*afterword.Note, error) {
	var records []*note.Record
	var err error
	if proposal.Key != "" {
		records, err = note.Select(c, `shelf = $1 AND key <> '' AND key = $2 AND state = 'active'`, proposal.Shelf, proposal.Key)
	}
	if err == nil && len(records) == 0 && proposal.ToReplace != "" {
		records, err = note.Visible(c, `id = $1 AND state = 'active'`, db.Args{proposal.ToReplace})
	}
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return &records[0].Note, nil
}

func conflicting(c *op.Call, limit int) (wire.ReviewItems, error) {
	_, conflicts, err := note.Standing(c)
	part := wire.ReviewItems{Total: len(conflicts)}
	for _, conflict := range conflicts[:min(limit, len(conflicts))] {
		part.Items = append(part.Items, wire.ReviewItem{Note: conflict.Newer.Note, Other: &conflict.Older.Note})
	}
	return part, err
}

func fading(c *op.Call, below float64, limit int) (wire.ReviewItems, error) {
	records, err := note.Fading(c, below)
	records = slices.DeleteFunc(records, func(r *note.Record) bool { return r.Worker != "" || !note.Sees(c, r) })
	slices.SortStableFunc(records, func(a, b *note.Record) int { return cmp.Compare(a.Confidence, b.Confidence) })
	part := wire.ReviewItems{Total: len(records)}
	for _, r := range records[:min(limit, len(records))] {
		part.Items = append(part.Items, wire.ReviewItem{Note: r.Note})
	}
	return part, err
}
