package afterword

import (
	"bufio"
	"cmp"
	"context"
	"io"
)

// ExportRequest says what to export: the caller's project, or every project that the caller may see.
type ExportRequest struct {
	AllProjects bool `json:"all_projects,omitempty"`
}

// Export writes one snapshot of all that is stored, as JSON Lines that [Client.Import] reads. It writes as it reads,
// so after an error what it has written is incomplete.
func (c *Client) Export(ctx context.Context, to io.Writer, request ExportRequest) error {
	buffered := bufio.NewWriter(to)
	err := c.Call(ctx, "export", request, buffered)
	return cmp.Or(buffered.Flush(), err)
}
