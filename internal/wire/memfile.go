package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// LoopPrompt opens every prompt that a loop writes. Such a prompt holds no user's
// words to learn, and has its brief in it already.
const LoopPrompt = "[afterword loop]"

// FileCopy is one checkout's copy of a memory file. A sync applies what that copy
// changed, so a clone or a branch that is merely behind undoes nothing.
type FileCopy struct {
	// Path is from the repository's root.
	Path string `json:"path"`
	// Checkout is an opaque name for the working tree.
	Checkout string `json:"checkout"`
	Branch   string `json:"branch,omitempty"`
	// Digest identifies the content.
	Digest string `json:"digest"`
}

// FileStatusRequest asks which copies need a sync.
type FileStatusRequest struct {
	Copies []FileCopy `json:"copies"`
}

// FileStatus compares a copy with what was synced.
type FileStatus struct {
	Current bool `json:"current"`
	// Stranger is set for a copy that was never synced, of a file that was.
	Stranger bool `json:"stranger"`
}

// FileStatusResponse has a status for each copy, in order.
type FileStatusResponse struct {
	Statuses []FileStatus `json:"statuses"`
}

// FileEntry is a lesson in a memory file.
type FileEntry struct {
	Text string         `json:"text"`
	Kind afterword.Kind `json:"kind"`
	Line int            `json:"line"`
	Date time.Time      `json:"date,omitzero"`
	// Guidance does not decay.
	Guidance bool `json:"guidance,omitempty"`
	// Quiet keeps its note out of briefs.
	Quiet bool `json:"quiet,omitempty"`
	// FailedRun is the run whose failure the entry restates. A store that has the run has learned the failure itself.
	FailedRun string `json:"failed_run,omitempty"`
	// Exported is the note that the entry was exported from. A store that has or had that note needs no other.
	Exported string `json:"exported,omitempty"`
}

// SyncFileRequest mirrors a copy of a memory file.
type SyncFileRequest struct {
	FileCopy
	Entries []FileEntry `json:"entries"`
	// Earlier has, for a stranger, the texts of the entries in its recent commits.
	Earlier []string `json:"earlier,omitempty"`
	// Force makes the store match this copy, whatever other copies changed.
	Force bool `json:"force,omitempty"`
}

// SyncCounts says what a sync did.
type SyncCounts struct {
	Added      int `json:"added"`
	Unchanged  int `json:"unchanged"`
	Superseded int `json:"superseded"`
	Retired    int `json:"retired"`
	// Behind counts the entries that another copy added, edited or removed, and this one has not.
	Behind int `json:"behind"`
	// Faded counts the added notes whose dates are so old that they start too weak for briefs.
	Faded int `json:"faded"`
}

// Plus adds the counts of two syncs.
func (c SyncCounts) Plus(o SyncCounts) SyncCounts {
	return SyncCounts{c.Added + o.Added, c.Unchanged + o.Unchanged, c.Superseded + o.Superseded, c.Retired + o.Retired, c.Behind + o.Behind, c.Faded + o.Faded}
}

// FileNotesRequest asks for the notes of a memory file's entries.
type FileNotesRequest struct {
	Path    string      `json:"path"`
	Entries []FileEntry `json:"entries"`
}

// FileNote is what became of an entry. It has no ID if the entry has no note.
type FileNote struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// Retired is set if a person or decay took the note out of use.
	Retired bool `json:"retired,omitempty"`
	// Briefable is set if the note may go into a prompt.
	Briefable bool `json:"briefable,omitempty"`
}

// FileNotesResponse has a note for each entry, in order.
type FileNotesResponse struct {
	Notes []FileNote `json:"notes"`
}

// FileStatuses tells, without writing, which copies have changed since their last sync.
func FileStatuses(ctx context.Context, client *afterword.Client, request FileStatusRequest) (FileStatusResponse, error) {
	return call[FileStatusResponse](ctx, client, "file_statuses", request)
}

// SyncFile makes the notes of a memory file follow its entries.
func SyncFile(ctx context.Context, client *afterword.Client, request SyncFileRequest) (SyncCounts, error) {
	return call[SyncCounts](ctx, client, "sync_file", request)
}

// FileNotes returns the notes that mirror a memory file.
func FileNotes(ctx context.Context, client *afterword.Client, request FileNotesRequest) (FileNotesResponse, error) {
	return call[FileNotesResponse](ctx, client, "file_notes", request)
}
