package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// ReviewQueueRequest limits each part of the queue, by default to 50.
type ReviewQueueRequest struct {
	Limit int `json:"limit,omitempty"`
}

// ReviewItem is a note that needs a person's judgement.
type ReviewItem struct {
	Note afterword.Note `json:"note"`
	// Other is the note that a proposal would replace, or the older note of a conflict.
	Other *afterword.Note `json:"other,omitempty"`
}

// ReviewItems are the first items of a part of the queue, and how many it has in all.
type ReviewItems struct {
	Items []ReviewItem `json:"items"`
	Total int          `json:"total"`
}

// ReviewQueueResponse holds fading notes weakest first, and the others newest first. Stale notes are in [LastAnchorCheck].
type ReviewQueueResponse struct {
	Proposed    ReviewItems `json:"proposed"`
	Conflicting ReviewItems `json:"conflicting"`
	Fading      ReviewItems `json:"fading"`
	// FadingBelow is the confidence under which a note counts as fading.
	FadingBelow float64 `json:"fading_below"`
	Thresholds
}

// Thresholds are the caller's settings under which a note leaves briefs, and is pruned.
type Thresholds struct {
	MinConfidence  float64 `json:"min_confidence"`
	PruneThreshold float64 `json:"prune_threshold"`
}

// ReviewQueue returns the notes that need a person's judgement.
func ReviewQueue(ctx context.Context, client *afterword.Client, request ReviewQueueRequest) (ReviewQueueResponse, error) {
	return call[ReviewQueueResponse](ctx, client, "review_queue", request)
}

// CurvePoint is a note's confidence at one time. A piece of evidence has two points: just before it, and at it.
type CurvePoint struct {
	At         time.Time `json:"at"`
	Confidence float64   `json:"confidence"`
	// Evidence is the kind of evidence that came at this point, if any did.
	Evidence string `json:"evidence,omitempty"`
}

// CurveResponse runs from the note's writing to now.
type CurveResponse struct {
	Points []CurvePoint `json:"points"`
	Decays bool         `json:"decays"`
	Thresholds
}

// ConfidenceCurve returns a note's confidence over time.
func ConfidenceCurve(ctx context.Context, client *afterword.Client, request afterword.NoteRequest) (CurveResponse, error) {
	return call[CurveResponse](ctx, client, "confidence_curve", request)
}
