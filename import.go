package afterword

import (
	"context"
	"io"
)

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
	// Missing is how many fewer records came than an export's first line announces: it was trimmed, or cut short.
	Missing int `json:"missing,omitempty"`
}

// ImportOptions adjust [Client.Import].
type ImportOptions struct {
	// Progress, if set, is told how many of the lines are stored.
	Progress func(done, total int)
}

// Import stores an export, whose ids are kept, or JSON Lines of [Draft]. A line that is malformed, or that the store
// or the token does not allow, refuses the whole input. A long input waits in a temporary file until all of it is checked,
// and is then stored in several transactions; after an interruption, importing it again finishes the job.
func (c *Client) Import(ctx context.Context, from io.Reader, options ImportOptions) (sum ImportResponse, err error) {
	var parts importSpool
	defer parts.close()
	ledger := importLedger{}
	count, err := splitImport(from, func(part ImportRequest, alone bool) error {
		if alone { // its transaction is its check
			parts.only = &part
			return nil
		}
		check, err := call[ImportCheck](ctx, c, "check_import", part)
		if err != nil {
			return err
		}
		if err := ledger.enter(check.Claims); err != nil {
			return err
		}
		return parts.add(part)
	})
	if err != nil {
		return sum, err
	}
	sum.Missing = count.missing
	err = parts.each(func(part ImportRequest) error {
		response, err := call[ImportResponse](ctx, c, "import", part)
		if err != nil {
			return stoppedAt(part.FirstLine, err)
		}
		sum.Added, sum.Unchanged, sum.Masked = sum.Added+response.Added, sum.Unchanged+response.Unchanged, sum.Masked+response.Masked
		if options.Progress != nil {
			options.Progress(part.FirstLine-1+len(part.Lines), count.lines)
		}
		return nil
	})
	return sum, err
}
