package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// LearnedFailure is the result for one failure.
type LearnedFailure struct {
	// Note is the failure's pitfall, or the note that someone replaced it with. It is nil if it was purged.
	Note    *afterword.Note `json:"note,omitempty"`
	Outcome Outcome         `json:"outcome"`
	// Offer says that the note tells whoever met the failure something new: a fix, or that others met it before.
	Offer bool `json:"offer"`
}

// LearnFailuresResponse has a result for each finding, in order.
type LearnFailuresResponse struct {
	Results []LearnedFailure `json:"results"`
	Masked  int              `json:"masked,omitempty"`
}

// LearnFailures stores failures as pitfalls, and returns what is known about each, however faded.
func LearnFailures(ctx context.Context, client *afterword.Client, request LearnRequest) (LearnFailuresResponse, error) {
	return call[LearnFailuresResponse](ctx, client, "learn_failures", request)
}

// FixRequest says that a command which failed has now passed. With no paths and no commands, it was flaky.
type FixRequest struct {
	// Notes are the ids of the command's failures.
	Notes []string `json:"notes"`
	// Paths changed, and Commands ran, between the failure and the pass.
	Paths    []string `json:"paths,omitempty"`
	Commands []string `json:"commands,omitempty"`
}

// AttachFix records on each failure what made it go away, and returns the notes that it changed.
func AttachFix(ctx context.Context, client *afterword.Client, request FixRequest) (afterword.NotesResponse, error) {
	return call[afterword.NotesResponse](ctx, client, "attach_fix", request)
}
