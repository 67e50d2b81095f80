package graph

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const (
	defaultRelation = "related"
	maxRelation     = 64
	maxEnd          = 1 << 10
)

func link(c *op.Call, request afterword.LinkRequest) (afterword.Graph, error) {
	var result afterword.Graph
	for _, name := range []string{request.From, request.To} {
		end, found, err := resolve(c, strings.TrimSpace(name))
		if err != nil {
			return result, err
		}
		if !found {
			return result, afterword.Errorf(afterword.NotFound, "cannot link %.60q: give the id of a note or a run, a path, file:NAME or tag:NAME", name)
		}
		result.Nodes = append(result.Nodes, end.Node)
	}
	edge := afterword.Edge{From: result.Nodes[0].ID, To: result.Nodes[1].ID, Relation: strings.ToLower(strings.Join(strings.Fields(request.Relation), "_"))}
	if request.Remove {
		return result, unlink(c, edge)
	}
	edge.Relation = cmp.Or(edge.Relation, defaultRelation)
	result.Edges = []afterword.Edge{edge}
	stated := wire.Link{Edge: edge, Actor: c.Caller.Actor, CreatedAt: c.Now}
	if err := checkLink(stated); err != nil {
		return result, err
	}
	_, err := insert(c, stated)
	return result, err
}

// unlink removes the links between two nodes, either way round: all of them, unless a relation is given.
func unlink(c *op.Call, edge afterword.Edge) error {
	removed, err := c.Change(`DELETE FROM links WHERE project_id = $1 AND (from_id = $2 AND to_id = $3 OR from_id = $3 AND to_id = $2)
		AND ($4 = '' OR relation = $4)`, c.Project.ID, edge.From, edge.To, edge.Relation)
	if err == nil && removed == 0 {
		return afterword.Errorf(afterword.NotFound, "there is no such link between %s and %s; `afterword graph` shows the links", edge.From, edge.To)
	}
	return err
}

func insert(c *op.Call, l wire.Link) (bool, error) {
	added, err := c.Change(`INSERT INTO links (project_id, from_id, to_id, relation, actor, created_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO NOTHING`, c.Project.ID, l.From, l.To, l.Relation, l.Actor, db.Time(l.CreatedAt))
	return added > 0, err
}

func checkLink(l wire.Link) error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	switch {
	case l.From == "" || l.To == "" || l.From == l.To:
		return afterword.Errorf(afterword.Invalid, "a link needs two different ends")
	case l.Relation == "" || len(l.Relation) > maxRelation || strings.ContainsFunc(l.Relation, odd):
		return afterword.Errorf(afterword.Invalid, "%.70q is not a relation: use a word or two of at most %d bytes, such as depends_on", l.Relation, maxRelation)
	}
	return cmp.Or(op.Within("the end of a link", l.From, maxEnd), op.Within("the end of a link", l.To, maxEnd))
}

const linkColumns = `from_id, to_id, relation, actor, created_at`

func scanLink(row db.Row) (l wire.Link, err error) {
	err = row.Scan(&l.From, &l.To, &l.Relation, &l.Actor, (*db.Time)(&l.CreatedAt))
	return l, err
}

// linksOf returns the newest links that touch any of the nodes.
func linksOf(c *op.Call, ids []string, limit int) ([]wire.Link, error) {
	args := db.Args{c.Project.ID, limit}
	list := db.List(&args, ids)
	return db.All(c.Tx, scanLink, `SELECT `+linkColumns+` FROM links WHERE from_id IN `+list+` AND project_id = $1
		UNION SELECT `+linkColumns+` FROM links WHERE to_id IN `+list+` AND project_id = $1
		ORDER BY created_at DESC, from_id, to_id, relation LIMIT $2`, args...)
}

func exportLinks(c *op.Call, emit func(wire.Link) error) error {
	links, err := db.All(c.Tx, scanLink, `SELECT `+linkColumns+` FROM links WHERE project_id = $1 ORDER BY created_at, from_id, to_id, relation`, c.Project.ID)
	for i := 0; err == nil && i < len(links); i++ {
		err = emit(links[i])
	}
	return err
}

// importLink leaves out a link to a note or a run that did not come along, such as a purged one.
func importLink(c *op.Call, l wire.Link) (bool, error) {
	if err := cmp.Or(note.KeepApart(c, &l.From, &l.To), note.KeepRunsApart(c, &l.From, &l.To)); err != nil {
		return false, err
	}
	for _, end := range []string{l.From, l.To} {
		if _, ok := named(end); ok {
			continue
		}
		_, stored, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM notes WHERE id = $1 UNION ALL SELECT 1 FROM runs WHERE id = $1`, end)
		if err != nil || !stored {
			return false, err
		}
	}
	l.Actor = c.ImportedAuthor(l.Actor)
	return insert(c, l)
}

func forget(c *op.Call, id string) error {
	return c.Exec(`DELETE FROM links WHERE from_id = $1 OR to_id = $1`, id)
}

func move(c *op.Call, from string) error {
	err := c.Exec(`INSERT INTO links (project_id, `+linkColumns+`) SELECT $2, `+linkColumns+` FROM links WHERE project_id = $1
		ON CONFLICT DO NOTHING`, from, c.Project.ID)
	if err != nil {
		return err
	}
	return c.Exec(`DELETE FROM links WHERE project_id = $1`, from)
}
