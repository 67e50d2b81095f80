package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
)

func link(t *testing.T, client *afterword.Client, from, relation, to string) {
	t.Helper()
	Must(client.Link(t.Context(), afterword.LinkRequest{From: from, To: to, Relation: relation}))(t)
}

// edges spells the graph around a query with labels in place of ids, sorted.
func edges(t *testing.T, client *afterword.Client, query string, depth int) []string {
	t.Helper()
	graph := Must(client.Graph(t.Context(), afterword.GraphRequest{Query: query, Depth: depth}))(t)
	labels := map[string]string{}
	for _, node := range graph.Nodes {
		labels[node.ID] = node.Label
	}
	var all []string
	for _, edge := range graph.Edges {
		all = append(all, labels[edge.From]+" "+edge.Relation+" "+labels[edge.To])
	}
	return slices.Sorted(slices.Values(all))
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func finishedRun(t testing.TB, w *World, task string, status afterword.RunStatus, files []string, used ...string) {
	t.Helper()
	id := Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: task, TaskType: "bugfix"}))(t).Run.ID
	report := afterword.RunReport{Used: used, Changes: &afterword.Changes{Files: files, FilesChanged: int64(len(files))}}
	Must(w.FinishRun(t.Context(), afterword.FinishRunRequest{ID: id, Status: status, RunReport: report}))(t)
}

func TestEdgesFollowFromNotesAndRuns(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Note(afterword.Draft{Text: "Cents", Files: []string{"cart/total.go#Total"}, Tags: []string{"Money"}})
	fixture := w.Note(afterword.Draft{Text: "Fixture"})
	finishedRun(t, w, "Round", afterword.RunCompleted, []string{"cart/total.go"}, fixture.ID)
	finishedRun(t, w, "Unrelated", afterword.RunCompleted, []string{"web/page.ts"})

	expect(t, edges(t, w.Client, "./cart/total.go", 1), "Cents about cart/total.go", "Round changed cart/total.go")
	expect(t, edges(t, w.Client, "cart/total.go", 6), "Cents about cart/total.go", "Cents tagged money", "Round changed cart/total.go",
		"Round outcome completed", "Round task_type bugfix", "Round used Fixture")
	expect(t, edges(t, w.Client, "task_type:bugfix", 1), "Round task_type bugfix", "Unrelated task_type bugfix")
	expect(t, edges(t, w.Client, "the fixtures", 1), "Round used Fixture")
	expect(t, edges(t, w.Client, "penguins", 1))
}

func TestLinksAreCheckedAndCanBeRemoved(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a, b := w.Note(afterword.Draft{Text: "A"}).ID, w.Note(afterword.Draft{Text: "B"}).ID
	link(t, w.Client, a, "Depends on", b)
	link(t, w.Client, a, "depends_on", b)
	expect(t, edges(t, w.Client, b, 1), "A depends_on B")

	try := func(from, relation, to string, remove bool) (afterword.Graph, error) {
		return w.Link(t.Context(), afterword.LinkRequest{From: from, To: to, Relation: relation, Remove: remove})
	}
	foreign := Must(w.In("git.example.com/other/api").Remember(t.Context(), afterword.Draft{Text: "C"}))(t).Note.ID
	Refused(try(a, "", a, false))(t, afterword.Invalid, "two different ends")
	Refused(try(a, `"><b>`, b, false))(t, afterword.Invalid, "not a relation")
	Refused(try(a, "", foreign, false))(t, afterword.NotFound, "no note or run")
	Refused(try(a, "", "some words", false))(t, afterword.NotFound, "cannot link")
	Must(try(b, "", a, true))(t)
	Refused(try(b, "", a, true))(t, afterword.NotFound, "no such link")
	expect(t, edges(t, w.Client, b, 1))
}

func TestAWorkerDoesNotSeeAnothersNotebookThroughALink(t *testing.T) {
	t.Parallel()
	w := Open(t)
	as := func(name string) *afterword.Client { return w.With(func(c *afterword.Caller) { c.Worker = name }) }
	shared := w.Note(afterword.Draft{Text: "Shared"}).ID
	link(t, as("ann"), Must(as("ann").Remember(t.Context(), afterword.Draft{Text: "Private"}))(t).Note.ID, "", shared)
	expect(t, edges(t, as("ann"), shared, 1), "Private related Shared")
	expect(t, edges(t, as("bob"), shared, 1))
}

func TestABusyNodeIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for i := range 30 {
		w.Note(afterword.Draft{Text: fmt.Sprint("Note ", i), Tags: []string{"busy"}})
	}
	if graph := Must(w.Graph(t.Context(), afterword.GraphRequest{Query: "tag:busy"}))(t); !graph.Truncated || len(graph.Nodes) != 26 {
		t.Errorf("truncated is %v, with %d nodes", graph.Truncated, len(graph.Nodes))
	}
}
