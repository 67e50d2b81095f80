package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// Shown is a note that was put in a prompt, and why: [afterword.WhyTask], [afterword.WhyStanding] or any other word.
type Shown struct {
	ID  string `json:"id"`
	Why string `json:"why"`
}

// ShownRequest records a brief.
type ShownRequest struct {
	Run string `json:"run"`
	// Context names a context window, such as an agent's session, that should get each note once. It may be empty.
	Context string  `json:"context,omitempty"`
	Notes   []Shown `json:"notes"`
	// Bytes is the brief's size. It does not count if Context had seen all of Notes.
	Bytes int `json:"bytes"`
}

// SeenResponse lists notes by id.
type SeenResponse struct {
	IDs []string `json:"ids"`
}

// RecordShown records a brief, and returns the notes that its context had not seen before.
func RecordShown(ctx context.Context, client *afterword.Client, request ShownRequest) (SeenResponse, error) {
	return call[SeenResponse](ctx, client, "record_shown", request)
}
