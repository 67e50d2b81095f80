package session

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
	"github.com/afterword/afterword/internal/wire"
)

func recordEvent(c *op.Call, event wire.SessionEvent) (response wire.SessionEventResponse, err error) {
	if c, err = enterRun(c, event); err != nil {
		return response, err
	}
	response.Run, response.Masked = c.Caller.Run, c.Masked()
	if event.Emptied {
		if err := run.Forget(c, c.Caller.Run, contextOf(event.Window)); err != nil {
			return response, err
		}
	}
	if len(event.Shown) > 0 {
		fresh, err := show(c, event.Window, event.Bytes, event.Shown...)
		if err != nil {
			return response, err
		}
		response.Repeated = !fresh
	}
	for _, statement := range event.Statements {
		learned, err := learnStatement(c, statement)
		if err != nil {
			return response, err
		}
		if learned.Note == nil || learned.Outcome == wire.Unchanged {
			continue
		}
		// The window has it from the user, so it need not be injected later.
		if _, err := show(c, event.Window, 0, wire.Shown{ID: learned.Note.ID, Why: wire.ChannelStatement}); err != nil {
			return response, err
		}
		var related []afterword.Note
		if learned.Outcome == wire.Created {
			if related, err = rulesOn(c, learned.Note.Text, learned.Note.ID); err != nil {
				return response, err
			}
		}
		response.Statements = append(response.Statements, wire.Statement{Learned: learned, Related: related})
	}
	return response, nil
}

// enterRun returns the call as part of the caller's run, or else of the session's.
func enterRun(c *op.Call, event wire.SessionEvent) (*op.Call, error) {
	if event.Session == "" {
		return nil, afterword.Errorf(afterword.Invalid, "the session has no id")
	}
	if c.Caller.Run != "" {
		return c, nil
	}
	event.Run.Session = event.Session
	started, err := run.Start(c, event.Run)
	inRun := *c
	inRun.Caller.Run = started.Run.ID
	return &inRun, err
}

func show(c *op.Call, window wire.Window, bytes int, shown ...wire.Shown) (fresh bool, err error) {
	seen, err := run.Show(c, wire.ShownRequest{Run: c.Caller.Run, Context: contextOf(window), Notes: shown, Bytes: bytes})
	return len(seen.IDs) > 0, err
}

// learnStatement lets the user's latest word win: a rule that was negated and is now stated again is written anew.
func learnStatement(c *op.Call, statement wire.Finding) (wire.Learned, error) {
	statement.Channel = wire.ChannelStatement
	learned, err := note.Learn(c, statement)
	if err != nil || learned.Outcome != wire.Reinforced && learned.Outcome != wire.Unchanged {
		return learned, err
	}
	_, conflicts, err := note.Standing(c)
	at := slices.IndexFunc(conflicts, func(conflict note.Conflict) bool { return conflict.Older.ID == learned.Note.ID })
	if at < 0 {
		return learned, err
	}
	statement.Reason = "stated again, after " + conflicts[at].Newer.ID
	restated, err := note.Supersede(c, conflicts[at].Older, note.Entry{Finding: statement, Stated: true})
	if err != nil {
		return learned, err
	}
	contradicted, err := note.Contradicted(c, restated)
	return wire.Learned{Note: &restated.Note, Outcome: wire.Created, Contradicts: contradicted}, err
}
