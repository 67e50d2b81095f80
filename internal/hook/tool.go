package hook

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/wire"
)

// These say why a run was shown a note. Unlike a match with the task, none is evidence for it.
const (
	whyAction    = "action"
	whyFailure   = "failure"
	whyWithdrawn = "withdrawn"
)

func (h *handler) beforeTool(ctx context.Context) error {
	matched, err := h.matchAction(ctx)
	if err != nil {
		return err
	}
	if len(matched.Blocking) > 0 {
		reason := list(blockHeading, matched.Blocking, whyAction, maxContext)
		h.answer(h.dialect.deny(reason.text))
		return h.RecordQuietly(ctx, wire.SessionEvent{Window: h.window(), Shown: reason.shown, Bytes: len(reason.text)})
	}
	out := list(h.actionHeading(), matched.Notes, whyAction, h.budget())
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

func (h *handler) actionHeading() string {
	if h.event.tool.command != "" {
		return commandHeading
	}
	return editHeading
}

// addList adds the notes that out lacks, if there is room.
func (h *handler) addList(out injection, heading string, notes []afterword.Note, why string) injection {
	room := h.budget() - len(out.text) - len("\n\n")
	if out.text != "" && room < len(heading)+announcementBytes {
		return out
	}
	notes = slices.DeleteFunc(notes, func(note afterword.Note) bool {
		return slices.ContainsFunc(out.shown, func(shown wire.Shown) bool { return shown.ID == note.ID })
	})
	return out.and(list(heading, notes, why, room))
}

func (h *handler) afterTool(ctx context.Context) error {
	out, err := h.follow(ctx)
	if h.dialect.dropsEarlyContext {
		matched, unmatched := h.matchAction(ctx)
		out, err = h.addList(out, h.actionHeading(), matched.Notes, whyAction), cmp.Or(err, unmatched)
	}
	if out.text == "" {
		return err
	}
	return cmp.Or(err, h.deliver(ctx, out, wire.SessionEvent{}))
}

// follow tells the session what the tool did, and returns what is known about the failures that it met.
func (h *handler) follow(ctx context.Context) (injection, error) {
	tool := h.event.tool
	if len(tool.paths) > 0 {
		return injection{}, h.Edited(ctx, h.Paths(tool.paths))
	}
	if tool.interrupted {
		return injection{}, nil
	}
	failures, known, err := h.Ran(ctx, session.Command{ID: tool.id, Line: tool.command, Output: tool.output, Exit: tool.exit})
	if len(failures) == 0 {
		return injection{}, err
	}
	request := wire.FailureRequest{Window: h.window(), Loaded: h.loaded()}
	for _, failure := range failures {
		request.Summary += failure.Summary + " " + strings.Join(failure.Files, " ") + "\n"
		request.Fingerprints = append(request.Fingerprints, failure.Fingerprint)
	}
	matched, unmatched := wire.MatchFailure(ctx, h.Client, request)
	if len(known) == 0 {
		known = matched.Fixed // the store may have taken no write
	}
	out := list(failureHeading, known, whyFailure, h.budget())
	// A window that had the note in a brief still needs it when the failure shows.
	out.shown = append(out.shown, occasions(whyFailure, out.shown)...)
	anchors, cancel := halfOf(ctx)
	defer cancel()
	return h.addList(out, causeHeading, h.Workspace.Marked(anchors, matched.Notes), whyFailure), cmp.Or(err, unmatched)
}
