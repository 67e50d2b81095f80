package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// ConventionKeyPrefix starts the key of every mined convention.
const ConventionKeyPrefix = "convention:"

// ConventionsRequest holds the conventions mined from a checkout. Each finding's text is a rule, then its support in brackets.
type ConventionsRequest struct {
	LearnRequest
	// Complete says that the whole history was read, so that a stored convention that is not among them no longer holds.
	Complete bool `json:"complete,omitempty"`
}

// ConventionsResponse has a result for each finding, then one for each convention that the project shares with its org.
type ConventionsResponse struct {
	LearnResponse
	Retired []afterword.Note `json:"retired"`
}

// LearnConventions brings the project's stored conventions up to date.
func LearnConventions(ctx context.Context, client *afterword.Client, request ConventionsRequest) (ConventionsResponse, error) {
	return call[ConventionsResponse](ctx, client, "learn_conventions", request)
}

// LearnReviews is [Learn] for reviewers' words: a comment that was edited replaces its note.
func LearnReviews(ctx context.Context, client *afterword.Client, request LearnRequest) (LearnResponse, error) {
	return call[LearnResponse](ctx, client, "learn_reviews", request)
}

// ApproveRequest names a pull request that was approved with text. A run belongs to it by any one of URL, Branch and Commits.
type ApproveRequest struct {
	URL     string   `json:"url,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Commits []string `json:"commits,omitempty"`
	// Opened and Merged, where known, tell the pull request's runs from others on a branch of the same name.
	Opened time.Time `json:"opened,omitzero"`
	Merged time.Time `json:"merged,omitzero"`
	DryRun bool      `json:"dry_run,omitempty"`
}

// Approve strengthens the notes that the pull request's runs used, once, and returns them.
func Approve(ctx context.Context, client *afterword.Client, request ApproveRequest) (afterword.NotesResponse, error) {
	return call[afterword.NotesResponse](ctx, client, "approve", request)
}

// Cursor is how far a learner has read a source, as a number that only grows.
type Cursor struct {
	Name     string `json:"name"`
	Position int64  `json:"position"`
}

// GetCursor returns the position of the project's cursor of that name, which starts at 0.
func GetCursor(ctx context.Context, client *afterword.Client, name string) (int64, error) {
	cursor, err := call[Cursor](ctx, client, "get_cursor", Cursor{Name: name})
	return cursor.Position, err
}

// AdvanceCursor moves a cursor forward, and never back.
func AdvanceCursor(ctx context.Context, client *afterword.Client, cursor Cursor) error {
	_, err := call[None](ctx, client, "advance_cursor", cursor)
	return err
}

// DistilledCursor names the cursor that counts how much of a run the distiller has read.
func DistilledCursor(run string) string { return "distilled:" + run }
