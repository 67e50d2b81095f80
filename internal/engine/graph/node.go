package graph

import (
	"path"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// The types of node. The id of a file or a tag is also its label in the table of labels.
const (
	typeNote     = "note"
	typeRun      = "run"
	typeFile     = "file"
	typeTag      = "tag"
	typeTaskType = "task_type"
	typeOutcome  = "outcome"
)

// A node is a public node with what its edges are read from.
type node struct {
	afterword.Node
	note *note.Record
	run  run
}

type run struct{ id, task, taskType, status string }

func scanRun(row db.Row) (r run, err error) {
	err = row.Scan(&r.id, &r.task, &r.taskType, &r.status)
	return r, err
}

const runColumns = `id, substr(task, 1, 500), task_type, status`

// named returns the node that an id such as "tag:billing" spells out. Such nodes need no storing.
func named(id string) (node, bool) {
	kind, label, _ := strings.Cut(id, ":")
	switch {
	case label == "":
		return node{}, false
	case kind == typeFile:
		label, _, _ = strings.Cut(label, "#")
		label = path.Clean(strings.ReplaceAll(label, `\`, "/"))
	case kind == typeTag:
		label = strings.ToLower(label)
	case kind != typeTaskType && kind != typeOutcome:
		return node{}, false
	}
	return node{Node: afterword.Node{ID: kind + ":" + label, Type: kind, Label: label}}, true
}

// load returns the nodes with these ids, leaving out notes and runs that are gone or that the caller may not see.
func load(c *op.Call, ids []string) (map[string]node, error) {
	nodes := make(map[string]node, len(ids))
	var stored []string
	for _, id := range ids {
		if n, ok := named(id); ok {
			nodes[id] = n
		} else {
			stored = append(stored, id)
		}
	}
	records, err := note.ByIDs(c, stored)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		nodes[r.ID] = noteNode(r)
	}
	for _, id := range stored {
		if _, isNote := nodes[id]; isNote {
			continue
		}
		r, found, err := db.One(c.Tx, scanRun, `SELECT `+runColumns+` FROM runs WHERE id = $1 AND project_id = $2`, id, c.Project.ID)
		if err != nil {
			return nil, err
		}
		if found {
			nodes[id] = node{Node: afterword.Node{ID: id, Type: typeRun, Label: label(r.task)}, run: r}
		}
	}
	return nodes, nil
}

func noteNode(r *note.Record) node {
	text := r.Text
	if r.State != afterword.StateActive {
		text = "(" + string(r.State) + ") " + text
	}
	return node{Node: afterword.Node{ID: r.ID, Type: typeNote, Label: label(text)}, note: r}
}

// label is the start of a text, on one line.
func label(text string) string {
	const most = 120
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return string(letters)
}

// resolve finds the node that someone means by an id or a path, if there is one.
func resolve(c *op.Call, name string) (node, bool, error) {
	nodes, err := load(c, []string{name})
	if n, found := nodes[name]; found || err != nil {
		return n, found, err
	}
	if looksLikeID(name) {
		return node{}, false, afterword.Errorf(afterword.NotFound,
			"there is no note or run %.60q in this project; `afterword list` and `afterword run list` show the ids", name)
	}
	if strings.ContainsAny(name, `./\`) && !strings.ContainsAny(name, " \t\n") {
		n, ok := named(typeFile + ":" + name)
		return n, ok, nil
	}
	return node{}, false, nil
}

func looksLikeID(name string) bool {
	return len(name) == len("n_k3f5a2b7c4d") && (strings.HasPrefix(name, "n_") || strings.HasPrefix(name, "r_")) && !strings.ContainsAny(name[2:], "./_ ")
}
