package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

func (a *app) linkCommand() *cobra.Command {
	var request afterword.LinkRequest
	command := &cobra.Command{
		Use: "link A B", Short: "Tie two notes, runs or files together, so that briefs bring them together",
		Example: "  afterword link n_k3f5a2b7c4d n_q7m2x4c5v6b --relation depends_on\n  afterword link n_k3f5a2b7c4d cart/total.go",
		Args:    arguments("A", "B"), ValidArgsFunction: a.completeNotes(afterword.StateActive),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			request.From, request.To = a.nodeName(args[0]), a.nodeName(args[1])
			linked, err := a.client.Link(ctx, request)
			if err != nil {
				return err
			}
			return a.print(linked, func(p *printer) {
				if request.Remove {
					p.linef("%s %s and %s", p.green("Unlinked"), oneLine(linked.Nodes[0].ID), oneLine(linked.Nodes[1].ID))
				}
				for _, edge := range linked.Edges {
					p.linef("%s %s to %s (%s)", p.green("Linked"), oneLine(edge.From), oneLine(edge.To), edge.Relation)
				}
			})
		}),
	}
	command.Flags().StringVar(&request.Relation, "relation", "", "what A is to B, in a `WORD` such as causes or depends_on (default related)")
	command.Flags().BoolVar(&request.Remove, "remove", false, "take the link away")
	return command
}

// nodeName spells a file of the checkout as its node's id, from whichever folder it was typed in.
func (a *app) nodeName(typed string) string {
	anchors, err := a.workspace.Anchors([]string{typed})
	if err != nil {
		return typed // not a path in the repository, so an id or words
	}
	if _, err := os.Lstat(filepath.Join(a.workspace.Root, anchors[0])); err != nil {
		return typed
	}
	return "file:" + anchors[0]
}

func (a *app) graphCommand() *cobra.Command {
	var request afterword.GraphRequest
	var format string
	command := &cobra.Command{
		Use: "graph WORDS|ID|PATH", Short: "Show what is tied to a note, a run, a file or a subject",
		Example: "  afterword graph cart/total.go\n  afterword graph rounding of prices --format dot | dot -Tsvg >graph.svg",
		Args:    someWords("WORDS|ID|PATH"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if err := suggest.OneOf("format", format, "text", "dot", "mermaid"); err != nil {
				return err
			}
			if request.Depth < 1 {
				return afterword.Errorf(afterword.Invalid, "--depth is %d, but must be 1 or more", request.Depth)
			}
			query, err := a.words(args)
			if err != nil {
				return err
			}
			request.Query = a.nodeName(query)
			graph, err := a.client.Graph(ctx, request)
			if err != nil {
				return err
			}
			if graph.Truncated && !a.json {
				a.warn("some nodes have more neighbours than are shown; start from one of them to see more")
			}
			return a.print(graph, func(p *printer) { p.graph(graph, format) })
		}),
	}
	command.Flags().IntVar(&request.Depth, "depth", 2, "follow at most `N` edges from the start")
	command.Flags().StringVar(&format, "format", "text", "`FORMAT`: text, dot or mermaid")
	a.workerFlag(command)
	return command
}
