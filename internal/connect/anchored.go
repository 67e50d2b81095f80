package connect

import (
	"cmp"
	"context"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/workspace"
)

// staleWeight lowers the score of a note whose anchor is gone.
const staleWeight = 0.5

// Anchored returns a client whose recall, brief, list and show also judge anchors against the working tree,
// which an engine never sees. Closing it closes the client that it wraps.
func Anchored(client *afterword.Client, w *workspace.Workspace) *afterword.Client {
	return afterword.NewClient(anchored{client: client, workspace: w}, client.Caller())
}

type anchored struct {
	client    *afterword.Client
	workspace *workspace.Workspace
}

func (a anchored) Close() error { return a.client.Close() }

func (a anchored) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	if err := a.client.As(caller).Call(ctx, operation, request, response); err != nil {
		return err
	}
	if caller.Project != "" && !a.workspace.InRepository {
		return nil // this folder is no checkout of that project
	}
	switch response := response.(type) {
	case *afterword.RecallResponse:
		a.rerank(ctx, response.Notes)
	case *afterword.BriefResponse:
		if asked, ok := request.(afterword.BriefRequest); ok {
			*response = Relayout(ctx, a.workspace, *response, brief.Bytes(cmp.Or(asked.Budget, caller.Settings.Budget)))
		}
	case *afterword.ListResponse:
		a.workspace.MarkStale(ctx, notesOf(response.Notes, func(note *afterword.Note) *afterword.Note { return note }))
	case *afterword.ShowResponse:
		a.workspace.MarkStale(ctx, []*afterword.Note{&response.Note})
	}
	return nil
}

func (a anchored) rerank(ctx context.Context, matches []afterword.Match) {
	a.workspace.MarkStale(ctx, notesOf(matches, func(match *afterword.Match) *afterword.Note { return &match.Note }))
	for i := range matches {
		if matches[i].Stale != "" {
			matches[i].Score *= staleWeight
		}
	}
	slices.SortStableFunc(matches, func(a, b afterword.Match) int { return cmp.Compare(b.Score, a.Score) })
}

// Relayout marks a brief's stale notes and follows its moved files, and lays it out again within maxBytes.
func Relayout(ctx context.Context, w *workspace.Workspace, response afterword.BriefResponse, maxBytes int) afterword.BriefResponse {
	if !slices.ContainsFunc(response.Notes, func(note afterword.Briefed) bool { return len(note.Files) > 0 }) {
		return response
	}
	w.MarkStale(ctx, notesOf(response.Notes, func(note *afterword.Briefed) *afterword.Note { return &note.Note }))
	return brief.Layout(response, maxBytes)
}

func notesOf[T any](values []T, note func(*T) *afterword.Note) []*afterword.Note {
	notes := make([]*afterword.Note, len(values))
	for i := range values {
		notes[i] = note(&values[i])
	}
	return notes
}
