package graph

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

const (
	defaultDepth = 2
	maxDepth     = 6
	maxNodes     = 200
)

func explore(c *op.Call, request afterword.GraphRequest, search Search) (afterword.Graph, error) {
	depth := cmp.Or(request.Depth, defaultDepth)
	if depth < 1 || depth > maxDepth {
		return afterword.Graph{}, afterword.Errorf(afterword.Invalid, "the depth is %d, but must be from 1 to %d", depth, maxDepth)
	}
	frontier, err := starts(c, strings.TrimSpace(request.Query), search)
	w := walk{call: c, nodes: map[string]bool{}, edges: map[afterword.Edge]bool{}}
	for _, n := range frontier {
		w.addNode(n)
	}
	for ; err == nil && depth > 0; depth-- {
		frontier, err = w.step(frontier)
	}
	return w.Graph, err
}

// starts returns the node that the query names, if anything is tied to it, and else the notes that its words find.
func starts(c *op.Call, query string, search Search) ([]node, error) {
	if query == "" {
		return nil, afterword.Errorf(afterword.Invalid, "say where to start: give some words, a path, or the id of a note or a run")
	}
	n, found, err := resolve(c, query)
	if err != nil || found && n.Type != typeFile {
		return []node{n}, err
	}
	var nodes []node
	for _, kind := range []string{typeFile, typeTag, typeTaskType} {
		if !found {
			n, _ = named(kind + ":" + query)
		}
		edges, _, err := edgesOf(c, n)
		if err != nil {
			return nil, err
		}
		if len(edges) > 0 && n.Type == typeFile {
			return []node{n}, nil
		}
		if len(edges) > 0 {
			nodes = append(nodes, n)
		}
	}
	records, err := search(c, strings.TrimPrefix(query, typeFile+":"))
	for _, r := range records {
		nodes = append(nodes, noteNode(r))
	}
	return nodes, err
}

// A walk goes outward from the starting nodes, breadth first.
type walk struct {
	afterword.Graph
	call  *op.Call
	nodes map[string]bool
	edges map[afterword.Edge]bool
}

func (w *walk) addNode(n node) {
	w.nodes[n.ID] = true
	w.Nodes = append(w.Nodes, n.Node)
}

// step adds the neighbours of the frontier, and returns those that are worth going on from.
func (w *walk) step(frontier []node) (next []node, err error) {
	for _, n := range frontier {
		edges, more, err := edgesOf(w.call, n)
		if err != nil {
			return nil, err
		}
		w.Truncated = w.Truncated || more
		var unseen []string
		for _, edge := range edges {
			if id := otherEnd(edge, n.ID); !w.nodes[id] {
				unseen = append(unseen, id)
			}
		}
		loaded, err := load(w.call, unseen)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			// An outcome or a task type leads to a great many runs that have nothing else in common.
			if added, ok := w.follow(edge, loaded[otherEnd(edge, n.ID)]); ok && added.Type != typeOutcome && added.Type != typeTaskType {
				next = append(next, added)
			}
		}
	}
	return next, nil
}

// follow adds an edge, and the node at its other end if that is new, visible and fits.
func (w *walk) follow(edge afterword.Edge, end node) (node, bool) {
	fresh := end.ID != "" && !w.nodes[end.ID]
	if fresh && len(w.Nodes) >= maxNodes {
		w.Truncated = true
		return node{}, false
	}
	if fresh {
		w.addNode(end)
	}
	if w.nodes[edge.From] && w.nodes[edge.To] && !w.edges[edge] {
		w.edges[edge] = true
		w.Edges = append(w.Edges, edge)
	}
	return end, fresh
}

func otherEnd(edge afterword.Edge, id string) string {
	if edge.From == id {
		return edge.To
	}
	return edge.From
}
