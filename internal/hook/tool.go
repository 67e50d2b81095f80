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
	out := h.listForAction(matched.Notes, h.budget())
	if len(out.shown) == 0 {
		return nil
	}
	if h.dialect.dropsEarlyContext {
		out.shown = occasions("early", out.shown) // the notes themselves stay unseen, so that afterTool sends them
	}
	return h.deliver(ctx, out, wire.SessionEvent{})
}

// occasions returns stand-ins for notes, by which a window remembers being shown them on one kind of occasion.
func occasions(kind string, shown []wire.Shown) []wire.Shown {
	standIns := make([]wire.Shown, len(shown))
	for i, one := range shown {
		standIns[i] = wire.Shown{ID: kind + ":" + one.ID, Why: one.Why}
	}
	return standIns
}

// matchAction returns the notes for the tool call, with their anchors followed and checked.
func (h *handler) matchAction(ctx context.Context) (wire.ActionResponse, error) {
	paths := h.Paths(h.event.tool.paths)
	matched, err := wire.MatchAction(ctx, h.Client, wire.ActionRequest{
		Window: h.window(), Command: h.event.tool.command, Paths: paths, Former: h.Workspace.FormerPaths(ctx, paths), Loaded: h.loaded(),
	})
	anchors, cancel := halfOf(ctx)
	defer cancel()
	for _, notes := range []*[]afterword.Note{&matched.Blocking, &matched.Notes} {
		*notes = slices.DeleteFunc(h.Workspace.Marked(anchors, *notes), func(note afterword.Note) bool {
			return slices.Contains(matched.Moved, note.ID) && !h.Workspace.Covers(note.Files, paths)
		})
	}
	return matched, err
}

func (h *handler) listForAction(notes []afterword.Note, maxBytes int) injection {
	if h.event.tool.command != "" {
		return list(commandHeading, notes, whyAction, maxBytes)
	}
	return list(editHeading, notes, whyAction, maxBytes)
}

func (h *handler) afterTool(ctx context.Context) error {
	known, err := h.follow(ctx)
	out := list(failureHeading, known, whyFailure, h.budget())
	// A window that had the note in a brief still needs it when the failure shows.
	out.shown = append(out.shown, occasions(whyFailure, out.shown)...)
	if h.dialect.dropsEarlyContext && err == nil {
		var matched wire.ActionResponse
		matched, err = h.matchAction(ctx)
		if room := h.budget() - len(out.text); room > len(editHeading)+announcementBytes {
			out = out.and(h.listForAction(matched.Notes, room-len("\n\n")))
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
