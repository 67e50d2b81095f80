package engine

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/anchor"
	"github.com/afterword/afterword/internal/engine/archive"
	"github.com/afterword/afterword/internal/engine/audit"
	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/curate"
	"github.com/afterword/afterword/internal/engine/document"
	"github.com/afterword/afterword/internal/engine/failure"
	"github.com/afterword/afterword/internal/engine/graph"
	"github.com/afterword/afterword/internal/engine/learning"
	"github.com/afterword/afterword/internal/engine/mirror"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/notebook"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/pattern"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/engine/run"
	"github.com/afterword/afterword/internal/engine/session"
	"github.com/afterword/afterword/internal/engine/tables"
	"github.com/afterword/afterword/internal/engine/team"
	"github.com/afterword/afterword/internal/engine/vector"
	"github.com/afterword/afterword/internal/suggest"
)

// table is all that the engine can do.
type table struct {
	parts      []op.Part
	operations []op.Operation
}

func newTable() *table {
	// An export lists records in this order, so a part comes after those that it refers to.
	t := &table{parts: []op.Part{
		note.Part(), recall.Part(), notebook.Part(), curate.Part(), anchor.Part(), vector.Part(),
		campaign.Part(), document.Part(), tables.Part(),
		run.Part(), session.Part(), mirror.Part(),
		failure.Part(), pattern.Part(), graph.Part(startingNotes), learning.Part(),
		team.Part(), audit.Part(),
	}}
	for _, part := range append(slices.Clip(t.parts), archive.Part(t.parts)) {
		t.operations = append(t.operations, part.Operations...)
	}
	t.operations = append(t.operations,
		op.Write("purge", "Erase a note, run, journal line, message or document for good.", t.purge).ForAdmins().AsHousekeeping(),
		op.Read("project", "Describe the caller's project.", showProject),
		op.Read("list_projects", "List the projects in the store.", listProjects).OnWholeStore(),
		op.Write("link_project", "Join another project to the caller's.", t.linkProject).ForAdmins().AsHousekeeping(),
	)
	return t
}

// startingNotes are where the graph starts for some words: the relevant matches, or else the best few.
func startingNotes(c *op.Call, words string) (records []*note.Record, err error) {
	matches, err := recall.Search(c, recall.Query{Text: words, Limit: 5})
	anyRelevant := slices.ContainsFunc(matches, func(match recall.Match) bool { return match.Relevant })
	for _, match := range matches {
		if match.Relevant || !anyRelevant {
			records = append(records, match.Record)
		}
	}
	return records, err
}

// Operations returns every operation, for the doors that describe them.
func Operations() []op.Operation { return newTable().operations }

func (t *table) find(name string) (op.Operation, error) {
	if i := slices.IndexFunc(t.operations, func(operation op.Operation) bool { return operation.Name == name }); i >= 0 {
		return t.operations[i], nil
	}
	var names []string
	for _, operation := range t.operations {
		names = append(names, operation.Name)
	}
	if near := suggest.Nearest(name, names); near != "" {
		return op.Operation{}, afterword.Errorf(afterword.NotFound, "there is no operation %.60q: did you mean %q?", name, near)
	}
	return op.Operation{}, afterword.Errorf(afterword.NotFound, "there is no operation %.60q: /openapi.json lists those that this version has", name)
}

// Writes reports whether the named operation is a write.
func (e *Engine) Writes(name string) bool {
	operation, err := e.table.find(name)
	return err == nil && operation.Writes(afterword.Caller{})
}

// Has returns nil if there is an operation of that name, and else the error that calling it would give.
func (e *Engine) Has(name string) error {
	_, err := e.table.find(name)
	return err
}
