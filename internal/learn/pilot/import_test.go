package pilot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/learn/pilot"
)

func TestImport(t *testing.T) {
	t.Parallel()
	w, ctx := enginetest.Open(t), t.Context()
	data := enginetest.Must(pilot.Read(ctx, folder(t, nil)))(t)
	load := func() pilot.Result {
		return enginetest.Must(pilot.Import(ctx, w.Client, data, func(string) (afterword.Caller, bool) { return afterword.Caller{}, false }))(t)
	}
	want := []pilot.Destination{{Name: "git.example.com/acme/shop", Notes: 1}, {Name: "/gone/kiln", Runs: 2, Notes: 1}, {Name: "git.example.com/acme/mill", Runs: 1, Notes: 5}}
	if result := load(); result.Added != 12 || !slices.Equal(result.Projects, want) {
		t.Fatalf("got %+v", result)
	}

	// The folder is gone, but a clone of the repository that its pull requests went to finds the memory.
	mill := w.In("git.example.com/acme/mill")
	brief := enginetest.Must(mill.Brief(ctx, afterword.BriefRequest{Task: "the proxy drops idle connections"}))(t)
	if !strings.Contains(brief.Text, "It drops idle connections") {
		t.Errorf("brief: %s", brief.Text)
	}
	if other := enginetest.Must(w.Recall(ctx, afterword.RecallRequest{Query: "proxy clock"}))(t).Notes; len(other) != 1 || other[0].Scope != afterword.ScopeOrg {
		t.Errorf("another project of the org sees %+v", other)
	}
	run := enginetest.Must(mill.ListRuns(ctx, afterword.ListRunsRequest{}))(t).Runs[0]
	if used := w.Get(run.Used[0]); used.Occurrences != 6 || used.Confidence != 0.9 || *run.CostUSD != 0.25 {
		t.Errorf("%+v used %+v", run, used)
	}

	enginetest.Must(mill.Retire(ctx, afterword.RetireRequest{ID: brief.Notes[0].ID}))(t)
	enginetest.Must(mill.Purge(ctx, afterword.PurgeRequest{ID: run.ID}))(t)
	if result := load(); result.Added != 0 {
		t.Errorf("importing again added %d", result.Added)
	}
}

func TestAMissingFolderIsTakenForTheCheckoutOfTheSameName(t *testing.T) {
	t.Parallel()
	kiln, ctx := enginetest.Open(t).In("git.example.com/acme/kiln"), t.Context()
	data := enginetest.Must(pilot.Read(ctx, folder(t, nil)))(t)
	enginetest.Must(pilot.Import(ctx, kiln, data, func(string) (afterword.Caller, bool) { return afterword.Caller{}, false }))(t)
	if runs := enginetest.Must(kiln.ListRuns(ctx, afterword.ListRunsRequest{}))(t).Runs; len(runs) != 2 {
		t.Errorf("got %+v", runs)
	}
}
