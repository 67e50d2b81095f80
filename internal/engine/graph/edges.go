package graph

import (
	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/failure"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// mostOfARelation keeps a file that every run changes from filling the picture.
const mostOfARelation = 25

// A source is a query for one sort of edge. It takes the node's key as $1 and the project as $2,
// and returns from, to and relation, the newest first.
type source = string

const (
	ofProject   = ` AND r.project_id = $2 ORDER BY r.started_at DESC, 1, 2`
	runsAndUses = `SELECT r.id, u.note_id, CASE WHEN u.used = 1 THEN 'used' ELSE 'matched' END FROM run_notes u JOIN runs r ON r.id = u.run_id
		WHERE (u.used = 1 OR u.matched = 1) AND `
	runsAndFiles = `SELECT r.id, 'file:' || f.path, 'changed' FROM run_files f JOIN runs r ON r.id = f.run_id WHERE `
	notesOfRuns  = `SELECT n.id, r.id, 'learned_in' FROM notes n JOIN runs r ON r.id = n.run WHERE n.run <> '' AND `
)

func sourcesOf(n node) (key string, sources []source) {
	switch n.Type {
	case typeNote:
		return n.ID, []source{runsAndUses + `u.note_id = $1` + ofProject}
	case typeRun:
		return n.ID, []source{runsAndUses + `r.id = $1` + ofProject, runsAndFiles + `r.id = $1` + ofProject,
			notesOfRuns + `n.state = 'active' AND n.run = $1` + ofProject}
	case typeFile:
		return n.Label, []source{runsAndFiles + `f.path = $1` + ofProject}
	case typeTaskType:
		return n.Label, []source{`SELECT r.id, 'task_type:' || r.task_type, 'task_type' FROM runs r WHERE r.task_type = $1` + ofProject}
	case typeOutcome:
		return n.Label, []source{`SELECT r.id, 'outcome:' || r.status, 'outcome' FROM runs r WHERE r.status = $1` + ofProject}
	}
	return "", nil
}

// edgesOf returns the edges that touch a node, and whether it has more. Their other ends may not be visible.
func edgesOf(c *op.Call, n node) (edges []afterword.Edge, more bool, err error) {
	take := func(some []afterword.Edge) {
		more = more || len(some) > mostOfARelation
		edges = append(edges, some[:min(len(some), mostOfARelation)]...)
	}
	for _, read := range []func(*op.Call, node) ([]afterword.Edge, error){statedEdges, labelEdges} {
		some, err := read(c, n)
		if err != nil {
			return nil, false, err
		}
		take(some)
	}
	take(ownEdges(n))
	key, sources := sourcesOf(n)
	for _, query := range sources {
		some, err := db.All(c.Tx, scanEdge, query+` LIMIT $3`, key, c.Project.ID, mostOfARelation+1)
		if err != nil {
			return nil, false, err
		}
		take(some)
	}
	return edges, more, nil
}

func scanEdge(row db.Row) (e afterword.Edge, err error) {
	err = row.Scan(&e.From, &e.To, &e.Relation)
	return e, err
}

func statedEdges(c *op.Call, n node) (edges []afterword.Edge, err error) {
	links, err := linksOf(c, []string{n.ID}, mostOfARelation+1)
	for _, l := range links {
		edges = append(edges, l.Edge)
	}
	return edges, err
}

// labelEdges lead to a file or a tag from the active notes that carry it.
func labelEdges(c *op.Call, n node) (edges []afterword.Edge, err error) {
	if n.Type != typeFile && n.Type != typeTag {
		return nil, nil
	}
	records, err := note.Labelled(c, []string{n.ID}, mostOfARelation+1)
	for _, r := range records {
		edges = append(edges, afterword.Edge{From: r.ID, To: n.ID, Relation: labelRelation(n.ID)})
	}
	return edges, err
}

func labelRelation(label string) string {
	if n, _ := named(label); n.Type == typeTag {
		return "tagged"
	}
	return "about"
}

// ownEdges are those that a note or a run states in its own fields.
func ownEdges(n node) (edges []afterword.Edge) {
	add := func(relation, prefix, to string) {
		if to != "" {
			edges = append(edges, afterword.Edge{From: n.ID, To: prefix + to, Relation: relation})
		}
	}
	add(typeTaskType, typeTaskType+":", n.run.taskType)
	add(typeOutcome, typeOutcome+":", n.run.status)
	if n.note == nil {
		return edges
	}
	add("learned_in", "", n.note.Source.Run)
	add("replaces", "", n.note.Replaces)
	if n.note.ReplacedBy != "" {
		edges = append(edges, afterword.Edge{From: n.note.ReplacedBy, To: n.ID, Relation: "replaces"})
	}
	for _, label := range n.note.Labels() {
		add(labelRelation(label), "", label)
	}
	for _, event := range n.note.Events {
		switch {
		case !looksLikeID(event.Source):
		case event.Kind == note.Relearned:
			add("learned_in", "", event.Source)
		case event.Kind == failure.Fixed:
			add("fixed_in", "", event.Source)
		}
	}
	return edges
}
