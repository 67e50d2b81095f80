package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
)

// drawnLabel is how many characters of a label go into a drawing.
const drawnLabel = 60

func (p *printer) graph(graph afterword.Graph, format string) {
	switch {
	case format == "dot":
		p.dot(graph)
	case format == "mermaid":
		p.mermaid(graph)
	case len(graph.Nodes) == 0:
		p.linef("Nothing in the graph matches.")
	default:
		p.tree(graph)
	}
}

// tree prints each node under the one that it was reached from. Any other edge names its end without repeating it.
func (p *printer) tree(graph afterword.Graph) {
	nodes, order := map[string]afterword.Node{}, map[string]int{}
	for i, node := range graph.Nodes {
		nodes[node.ID], order[node.ID] = node, i
	}
	type branch struct{ arrow, to string }
	branches, parents := map[string][]branch{}, map[string]string{}
	for _, edge := range graph.Edges {
		near, b := edge.From, branch{edge.Relation + " →", edge.To}
		if order[edge.To] < order[edge.From] {
			near, b = edge.To, branch{"← " + edge.Relation, edge.From}
		}
		branches[near] = append(branches[near], b)
		if parents[b.to] == "" {
			parents[b.to] = near
		}
	}
	shown := map[string]bool{}
	var descend func(id, indent string)
	descend = func(id, indent string) {
		shown[id] = true
		for _, b := range branches[id] {
			if shown[b.to] || parents[b.to] != id {
				p.linef("%s%s %s", indent, p.dim(oneLine(b.arrow)), p.cyan(oneLine(b.to)))
				continue
			}
			p.linef("%s%s %s", indent, p.dim(oneLine(b.arrow)), p.node(nodes[b.to]))
			descend(b.to, indent+"    ")
		}
	}
	for _, node := range graph.Nodes {
		if !shown[node.ID] {
			p.linef("%s", p.node(node))
			descend(node.ID, "    ")
		}
	}
}

func (p *printer) node(node afterword.Node) string {
	if hasOwnID(node) {
		return p.cyan(oneLine(node.ID)) + "  " + oneLine(node.Label)
	}
	return p.cyan(oneLine(node.ID))
}

// hasOwnID tells a note or a run from the nodes whose id is made of their label.
func hasOwnID(node afterword.Node) bool { return node.Type == "note" || node.Type == "run" }

func (p *printer) dot(graph afterword.Graph) {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	escape := func(text string) string { return escaper.Replace(oneLine(text)) }
	shapes := map[string]string{"note": "box", "run": "ellipse", "file": "note"}
	p.linef("digraph afterword {\n  rankdir=LR;\n  node [shape=hexagon];")
	for _, node := range graph.Nodes {
		label, shape := escape(shorten(node.Label, drawnLabel)), ""
		if hasOwnID(node) {
			label = escape(node.ID) + `\n` + label
		}
		if shapes[node.Type] != "" {
			shape = ", shape=" + shapes[node.Type]
		}
		p.linef(`  "%s" [label="%s"%s];`, escape(node.ID), label, shape)
	}
	for _, edge := range graph.Edges {
		p.linef(`  "%s" -> "%s" [label="%s"];`, escape(edge.From), escape(edge.To), escape(edge.Relation))
	}
	p.linef("}")
}

func (p *printer) mermaid(graph afterword.Graph) {
	names := map[string]string{}
	p.linef("flowchart LR")
	for i, node := range graph.Nodes {
		names[node.ID] = "n" + strconv.Itoa(i)
		label := mermaidText(shorten(node.Label, drawnLabel))
		switch node.Type {
		case "note":
			p.linef(`  %s["%s<br>%s"]`, names[node.ID], mermaidText(node.ID), label)
		case "run":
			p.linef(`  %s(["%s<br>%s"])`, names[node.ID], mermaidText(node.ID), label)
		case "file":
			p.linef(`  %s[/"%s"/]`, names[node.ID], label)
		default:
			p.linef(`  %s{{"%s"}}`, names[node.ID], label)
		}
	}
	for _, edge := range graph.Edges {
		p.linef(`  %s -->|"%s"| %s`, names[edge.From], mermaidText(edge.Relation), names[edge.To])
	}
}

// mermaidText spells as numbers the characters that Mermaid, its Markdown or its HTML would act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, char := range oneLine(text) {
		if strings.ContainsRune("\"#$%&*:;<>[\\]`{|}~", char) {
			fmt.Fprintf(&out, "#%d;", char)
		} else {
			out.WriteRune(char)
		}
	}
	return out.String()
}
