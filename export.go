package afterword

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
)

// ExportRequest says what to export: the caller's project, or every project that the caller may see.
type ExportRequest struct {
	AllProjects bool `json:"all_projects,omitempty"`
}

// ExportResponse holds the lines of an export. The first describes the rest.
type ExportResponse struct {
	Lines []json.RawMessage `json:"lines"`
}

// Export writes all that is stored, as JSON Lines that [Client.Import] reads.
func (c *Client) Export(ctx context.Context, to io.Writer, request ExportRequest) error {
	response, err := call[ExportResponse](ctx, c, "export", request)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(to)
	for _, line := range response.Lines {
		// Flush returns the first error of these.
		_, _ = buffered.Write(line)
		_ = buffered.WriteByte('\n')
	}
	return buffered.Flush()
}
