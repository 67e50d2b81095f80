package afterword

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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

// ImportRequest is a part of a file that is stored in one transaction. [Client.Import] makes these.
type ImportRequest struct {
	// Header is the first line of the export that the lines come from, if they do.
	Header string `json:"header,omitempty" mask:"-"`
	// Lines are JSON objects, or blank. FirstLine is the number in the file of the first, for errors.
	Lines     []string `json:"lines" mask:"-"`
	FirstLine int      `json:"first_line,omitempty"`
}

// ImportResponse counts the records that were new, and those that were there already or had been removed on purpose.
type ImportResponse struct {
	Added     int `json:"added"`
	Unchanged int `json:"unchanged"`
	Masked    int `json:"masked,omitempty"`
}

// ImportOptions adjust [Client.Import].
type ImportOptions struct {
	// Progress, if set, is told how many of the lines are stored.
	Progress func(done, total int)
}

// The size of one part of an import: small enough for a server's limit, and for other writers to get their turn.
const (
	importLines = 10_000
	importBytes = 8 << 20
)

// Import stores an export, whose ids are kept, or JSON Lines of [Draft]. A bad line refuses the whole input.
// A long input is stored in several transactions; after an interruption, importing it again finishes the job.
func (c *Client) Import(ctx context.Context, from io.Reader, options ImportOptions) (ImportResponse, error) {
	var sum ImportResponse
	parts, total, err := splitImport(from)
	if err != nil {
		return sum, err
	}
	for i := 0; len(parts) > 1 && i < len(parts); i++ {
		if _, err := call[ImportResponse](ctx, c, "check_import", parts[i]); err != nil {
			return sum, err
		}
	}
	for i, part := range parts {
		response, err := call[ImportResponse](ctx, c, "import", part)
		if err != nil && i > 0 {
			err = fmt.Errorf("%w (the lines before %d are stored; import the file again to finish)", err, part.FirstLine)
		}
		if err != nil {
			return sum, err
		}
		sum = ImportResponse{Added: sum.Added + response.Added, Unchanged: sum.Unchanged + response.Unchanged, Masked: sum.Masked + response.Masked}
		if options.Progress != nil {
			options.Progress(part.FirstLine-1+len(part.Lines), total)
		}
	}
	return sum, nil
}

func splitImport(from io.Reader) (parts []ImportRequest, total int, err error) {
	const longestLine = 24 << 20 // a document, with room for escapes
	scanner := bufio.NewScanner(from)
	scanner.Buffer(nil, longestLine)
	parts, size := []ImportRequest{{FirstLine: 1}}, 0
	for scanner.Scan() {
		total++
		line, part := bytes.TrimPrefix(scanner.Bytes(), []byte("\uFEFF")), &parts[len(parts)-1]
		header, starts := part.Header, isExportHeader(line)
		if starts {
			header, line = string(line), nil
		}
		if len(part.Lines) > 0 && (starts || len(part.Lines) >= importLines || size+len(line) > importBytes) {
			parts, size = append(parts, ImportRequest{FirstLine: total}), 0
			part = &parts[len(parts)-1]
		}
		part.Header, part.Lines, size = header, append(part.Lines, string(line)), size+len(line)
	}
	if err := scanner.Err(); err != nil {
		return nil, 0, Errorf(Invalid, "line %d cannot be read (a line's limit is 24 MiB): %v; nothing was imported", total+1, err)
	}
	return parts, total, nil
}

func isExportHeader(line []byte) bool {
	var head struct{ Record string }
	return bytes.Contains(line, []byte(`"export"`)) && json.Unmarshal(line, &head) == nil && head.Record == "export"
}
