// Package notebook moves notes between a project and its workers' notebooks.
package notebook

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for notebooks.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Write("handoff", "Copy the notes that bear on a task into a worker's empty notebook.", handoff),
		op.Write("promote", "Lift a note from a worker's notebook to the project.", promote),
	}}
}

func handoff(c *op.Call, request afterword.HandoffRequest) (response afterword.HandoffResponse, err error) {
	worker := *c
	if worker.Caller.Worker = strings.TrimSpace(request.Worker); worker.Caller.Worker == "" || strings.TrimSpace(request.Task) == "" {
		return response, afterword.Errorf(afterword.Invalid, "a handoff needs a worker's name and a task")
	}
	response.Existing, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM notes WHERE shelf = $1 AND state IN ('active', 'proposed')`,
		note.NotebookShelf(c.Project.ID, worker.Caller.Worker))
	if err := cmp.Or(op.Within("the worker's name", request.Worker, 256), err); err != nil || response.Existing > 0 {
		return response, err
	}
	matches, err := recall.ForTask(&worker, request.Task, "")
	for _, match := range matches {
		copied, outcome, err := note.Write(&worker, copyOf(match.Record))
		if err != nil {
			return response, err
		}
		if outcome == wire.Created || outcome == wire.Revived {
			response.Notes = append(response.Notes, copied.Note)
		}
	}
	response.Seeded = len(response.Notes)
	return response, err
}

// copyOf keeps where a note came from and how sure it is, so that a reviewer's remark does not become a stated fact.
func copyOf(original *note.Record) note.Entry {
	text := brief.Statement(original.Note)
	if len(text) > note.MaxText {
		text = original.Text
	}
	return note.Entry{CopyOf: original.ID, Finding: wire.Finding{
		Draft: afterword.Draft{
			Text: text, Kind: afterword.KindLearning, Tags: original.Tags, Files: original.Files, Quote: original.Source.Quote, Ref: original.ID,
		},
		Channel: original.Source.Channel, Author: original.Source.Actor, Confidence: original.Confidence, Fix: original.Fix, Lasting: !original.Decays(),
	}}
}

func promote(c *op.Call, request afterword.NoteRequest) (response afterword.NoteResponse, err error) {
	record, err := note.Get(c, request.ID)
	switch {
	case err != nil:
		return response, err
	case record.Worker == "":
		return response, afterword.Errorf(afterword.Conflict, "note %s is in no worker's notebook: the %s sees it already", record.ID, record.Scope)
	case !record.Live():
		return response, afterword.Errorf(afterword.Conflict, "note %s is %s, so there is nothing to promote", record.ID, record.State)
	case record.CopyOf != "":
		return response, afterword.Errorf(afterword.Conflict, "note %s is a copy of %s, which the project has already", record.ID, record.CopyOf)
	}
	if record, err = note.Reshelve(c, record, note.ProjectShelf(c.Project.ID)); err != nil {
		return response, err
	}
	return afterword.NoteResponse{Note: record.Note}, nil
}
