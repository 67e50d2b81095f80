package afterword

import "context"

// Node is a thing in the graph.
type Node struct {
	// ID is a note's or a run's own id, or else the type and the label: "file:cart/total.go".
	ID    string `json:"id"`
	Type  string `json:"type"` // note, run, file, tag, task_type or outcome
	Label string `json:"label"`
}

// Edge leads from one node's id to another's.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Relation string `json:"relation"`
}

// LinkRequest names two notes, runs or files.
type LinkRequest struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Relation string `json:"relation,omitempty"` // default "related"
	// Remove takes the link away instead.
	Remove bool `json:"remove,omitempty"`
}

// Graph is a part of the graph. The nodes that were asked for come first.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
	// Truncated says that some nodes had more neighbours than are shown.
	Truncated bool `json:"truncated,omitempty"`
}

// Link ties two things together, so that a brief which holds one note also holds the other. It returns the two nodes,
// and the edge unless it was removed.
func (c *Client) Link(ctx context.Context, request LinkRequest) (Graph, error) {
	return call[Graph](ctx, c, "link", request)
}

// GraphRequest says where to start.
type GraphRequest struct {
	// Query is a node's id, a path from the repository's root, or words that find notes.
	Query string `json:"query"`
	Depth int    `json:"depth,omitempty"` // default 2
}

// Graph returns what is within a few edges of the query.
func (c *Client) Graph(ctx context.Context, request GraphRequest) (Graph, error) {
	return call[Graph](ctx, c, "graph", request)
}
