package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// AnchoredRequest asks for a page of the active notes that have anchors.
type AnchoredRequest struct {
	// After is the Next of the response before.
	After string `json:"after,omitempty"`
}

// AnchoredResponse is one page. Next is set when there may be more.
type AnchoredResponse struct {
	Notes []afterword.Note `json:"notes"`
	Next  string           `json:"next,omitempty"`
}

// AnchorReport is what a caller found in its working tree.
type AnchorReport struct {
	// Checked counts the notes whose anchors were checked.
	Checked int `json:"checked"`
	// Stale gives the cause for each stale note, by id.
	Stale map[string]string `json:"stale"`
}

// AnchorCheck is the last report on a project. CheckedAt is zero if there has been none.
type AnchorCheck struct {
	CheckedAt time.Time `json:"checked_at,omitzero"`
	Actor     string    `json:"actor,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	Commit    string    `json:"commit,omitempty"`
	Checked   int       `json:"checked"`
	// Notes were stale then and are still active, newest first.
	Notes []afterword.Note `json:"notes"`
}

// Anchored lists the notes whose anchors can be checked.
func Anchored(ctx context.Context, client *afterword.Client, request AnchoredRequest) (AnchoredResponse, error) {
	return call[AnchoredResponse](ctx, client, "list_anchored", request)
}

// ReportAnchors replaces the project's last check.
func ReportAnchors(ctx context.Context, client *afterword.Client, report AnchorReport) error {
	_, err := call[None](ctx, client, "report_anchors", report)
	return err
}

// LastAnchorCheck is for a reader that has no working tree.
func LastAnchorCheck(ctx context.Context, client *afterword.Client) (AnchorCheck, error) {
	return call[AnchorCheck](ctx, client, "last_anchor_check", None{})
}
