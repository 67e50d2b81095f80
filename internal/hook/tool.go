package hook

import (
	"context"
	"errors"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/wire"
)

// whyAction and whyFailure say why a run was shown a note. Unlike a match with the task, neither is evidence for it.
const (
	whyAction  = "action"
	whyFailure = "failure"
)

func (h *handler) beforeTool(ctx context.Context) error {
	matched, err := h.matchAction(ctx)
	if err != nil {
		return err
	}
	if len(matched.Blocking) > 0 {
		reason := list(blockHeading, matched.Blocking, whyAction, maxContext)
		h.answer(h.dialect.deny(reason.text))
		_, err := h.Record(ctx, wire.SessionEvent{Window: h.window(), Shown: reason.shown, Bytes: len(reason.text)})
		return err
	}
	out := h.actionNotes(ctx, matched.Notes, h.budget())
	if len(out.shown) == 0 || h.dialect.dropsEarlyContext {
		h.inject(out.text) // not counted as shown, so afterTool sends it again
		return nil
	}
	return h.deliver(ctx, out, wire.SessionEvent{})
}

func (h *handler) matchAction(ctx context.Context) (wire.ActionResponse, error) {
	tool := h.event.tool
	return wire.MatchAction(ctx, h.Client, wire.ActionRequest{Window: h.window(), Command: tool.command, Paths: h.Paths(tool.paths), Loaded: h.loaded()})
}

func (h *handler) actionNotes(ctx context.Context, notes []afterword.Note, maxBytes int) injection {
	marked := make([]*afterword.Note, len(notes))
	for i := range notes {
		marked[i] = &notes[i]
	}
	anchors, cancel := halfOf(ctx)
	defer cancel()
	h.Workspace.MarkStale(anchors, marked)
	if h.event.tool.command != "" {
		return list(commandHeading, notes, whyAction, maxBytes)
	}
	return list(editHeading, notes, whyAction, maxBytes)
}

func (h *handler) afterTool(ctx context.Context) error {
	known, err := h.follow(ctx)
	out := list(failureHeading, known, whyFailure, h.budget())
	for _, shown := range slices.Clone(out.shown) {
		// A window that had the note in a brief still needs it when the failure shows.
		out.shown = append(out.shown, wire.Shown{ID: whyFailure + ":" + shown.ID, Why: whyFailure})
	}
	if h.dialect.dropsEarlyContext && err == nil {
		var matched wire.ActionResponse
		matched, err = h.matchAction(ctx)
		if room := h.budget() - len(out.text); room > len(editHeading)+announcementBytes {
			out = out.and(h.actionNotes(ctx, matched.Notes, room-len("\n\n")))
		}
	}
	if out.text == "" {
		return err
	}
	return errors.Join(err, h.deliver(ctx, out, wire.SessionEvent{}))
}

// follow tells the session what the tool did, and returns the known failures that it met.
func (h *handler) follow(ctx context.Context) ([]afterword.Note, error) {
	switch tool := h.event.tool; {
	case len(tool.paths) > 0:
		return nil, h.Edited(ctx, h.Paths(tool.paths))
	case tool.interrupted:
		return nil, nil
	default:
		return h.Ran(ctx, session.Command{ID: tool.id, Line: tool.command, Output: tool.output, Exit: tool.exit})
	}
}
