package afterword

import "context"

// RememberResponse is the note that a write made or found.
type RememberResponse struct {
	Note Note `json:"note"`
	// Created is false when the same note was already there.
	Created bool `json:"created"`
	// Similar lists notes that the new one may repeat or contradict. None of them was changed.
	Similar []Note `json:"similar"`
	// Masked counts the secrets that were masked before storing.
	Masked int `json:"masked,omitempty"`
}

// Remember stores a note.
func (c *Client) Remember(ctx context.Context, draft Draft) (RememberResponse, error) {
	return call[RememberResponse](ctx, c, "remember", draft)
}

// NoteRequest names a note.
type NoteRequest struct {
	ID string `json:"id"`
}

// NoteResponse is a note as an operation left it.
type NoteResponse struct {
	Note   Note `json:"note"`
	Masked int  `json:"masked,omitempty"`
}

// NotesResponse is the notes that an operation concerned.
type NotesResponse struct {
	Notes []Note `json:"notes"`
}

// ShowResponse is a note with its past.
type ShowResponse struct {
	Note Note `json:"note"`
	// History is every version of the note, oldest first, itself included.
	History  []Note     `json:"history"`
	Evidence []Evidence `json:"evidence"`
}

// Show returns a note with its history and evidence.
func (c *Client) Show(ctx context.Context, request NoteRequest) (ShowResponse, error) {
	return call[ShowResponse](ctx, c, "show", request)
}

// ListRequest selects notes. The zero value gives the 50 newest active ones.
type ListRequest struct {
	Kind   Kind   `json:"kind,omitempty"`
	State  State  `json:"state,omitempty"` // also "all"
	Tag    string `json:"tag,omitempty"`
	Limit  int    `json:"limit,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// ListResponse is a page of notes, newest first, and how many there are in all.
type ListResponse struct {
	Notes []Note `json:"notes"`
	Total int    `json:"total"`
}

// List returns the notes that the caller sees.
func (c *Client) List(ctx context.Context, request ListRequest) (ListResponse, error) {
	return call[ListResponse](ctx, c, "list", request)
}

// SupersedeRequest replaces a note. The new one inherits its kind, scope, key, tags, files and trigger.
type SupersedeRequest struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Reason string `json:"reason,omitempty"`
	Quote  string `json:"quote,omitempty"`
	// Files, if given, replaces the anchors.
	Files []string `json:"files,omitempty"`
}

// Supersede writes a new note in place of an older one, and links the two. It returns the new one.
func (c *Client) Supersede(ctx context.Context, request SupersedeRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "supersede", request)
}

// RetireRequest names a note that no longer matters.
type RetireRequest struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty"`
}

// Retire takes a note out of use, until [Client.Restore].
func (c *Client) Retire(ctx context.Context, request RetireRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "retire", request)
}

// Restore brings a retired note back.
func (c *Client) Restore(ctx context.Context, request NoteRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "restore", request)
}

// Accept makes a proposed note active.
func (c *Client) Accept(ctx context.Context, request NoteRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "accept", request)
}

// FeedbackRequest judges a note.
type FeedbackRequest struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict"` // helpful or harmful
}

// Feedback moves a note's confidence. A verdict counts once for a run, or else once a day for an actor.
func (c *Client) Feedback(ctx context.Context, request FeedbackRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "feedback", request)
}

// PruneRequest asks for faded notes to be retired, or with DryRun only listed.
type PruneRequest struct {
	DryRun bool `json:"dry_run,omitempty"`
}

// Prune retires the notes whose confidence is below the prune threshold.
func (c *Client) Prune(ctx context.Context, request PruneRequest) (NotesResponse, error) {
	return call[NotesResponse](ctx, c, "prune", request)
}

// PurgeRequest names what to erase: a note's or a run's id, "journal#N", "message#N" or "document:PATH".
type PurgeRequest struct {
	ID string `json:"id"`
}

// PurgeResponse says what was erased, and what could not be.
type PurgeResponse struct {
	// Purged lists the thing asked for, then its copies.
	Purged []string `json:"purged"`
	// Backups lists backup files that may still hold the text.
	Backups  []string `json:"backups"`
	Warnings []string `json:"warnings,omitempty"`
}

// Purge erases something for good, from the database's file, log and indexes.
func (c *Client) Purge(ctx context.Context, request PurgeRequest) (PurgeResponse, error) {
	return call[PurgeResponse](ctx, c, "purge", request)
}
