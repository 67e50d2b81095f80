package audit_test

import (
	"encoding/json"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// stocked returns a store with something in every derived table, and a way to change it behind the engine's back.
func stocked(t *testing.T) (w *World, tamper func(statement string)) {
	w, ctx := Open(t), t.Context()
	w.Note(afterword.Draft{Text: "Invoices round half to even", Tags: []string{"tax"}})
	w.Note(afterword.Draft{Text: "Never deploy on Fridays", Kind: afterword.KindConstraint})
	Must(w.Retire(ctx, afterword.RetireRequest{ID: w.Note(afterword.Draft{Text: "An old fact"}).ID}))(t)
	if err := w.Call(ctx, "sync_documents", map[string]any{"documents": []map[string]string{{"path": "plan.md", "text": "Invoices go out monthly"}}}, nil); err != nil {
		t.Fatal(err)
	}
	Must(w.StartCampaign(ctx, afterword.StartCampaignRequest{Name: "speed"}))(t)
	Must(w.AddCandidate(ctx, afterword.AddCandidateRequest{Verdict: "keep", Value: new(1.0)}))(t)
	Must(w.StartRun(ctx, afterword.StartRunRequest{Task: "a task"}))(t)
	return w, tamperer(t, w)
}

func tamperer(t *testing.T, w *World) func(statement string) {
	store := Must(db.Open(w.Location))(t)
	t.Cleanup(func() { _ = store.Close() })
	return func(statement string) {
		if err := store.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(statement) }); err != nil {
			t.Fatal(err)
		}
	}
}

// answers returns what users get from each derived table.
func answers(t *testing.T, w *World) string {
	ctx := t.Context()
	return string(Must(json.Marshal([]any{
		Must(w.Recall(ctx, afterword.RecallRequest{Query: "invoices fact", All: true}))(t), Must(w.List(ctx, afterword.ListRequest{Tag: "tax"}))(t),
		Must(w.Brief(ctx, afterword.BriefRequest{}))(t), Must(w.ListCampaigns(ctx))(t), Must(w.Metrics(ctx, afterword.MetricsRequest{}))(t),
	}))(t))
}

func TestDamageIsFoundAndRepaired(t *testing.T) {
	t.Parallel()
	for _, damage := range [][2]string{
		{"search index", `DELETE FROM index_postings WHERE term = (SELECT min(term) FROM index_postings)`},
		{"search index", `UPDATE index_postings SET data = 'x'`},
		{"search index", `INSERT INTO index_postings VALUES (1, 2, 0, 1, 'xx')`},
		{"search index", `UPDATE index_shelves SET words = words + 1`},
		{"search index", `DELETE FROM index_shelves`},
		{"search index", `INSERT INTO index_vectors SELECT shelf, 99, 1, 'xxxxx' FROM index_shelves`},
		{"search index", `INSERT INTO index_sketches SELECT shelf, 1, 0, 2, 'x' FROM index_shelves`},
		{"labels", `UPDATE labels SET label = 'tag:other'`},
		{"labels", `UPDATE notes SET reach = '', digest = ''`},
		{"passages", `UPDATE passages SET text = 'other'`},
		{"passages", `UPDATE passages SET path = 'gone.md'`},
		{"campaigns", `UPDATE campaigns SET kept = 0, head_id = 0`},
		{"run totals", `DELETE FROM run_totals`},
		{"run totals", `UPDATE run_totals SET failed = 3`},
		{"counters", `DELETE FROM counters`},
	} {
		t.Run(damage[1], func(t *testing.T) {
			t.Parallel()
			w, tamper := stocked(t)
			faults := func(repair bool) []wire.StoreFault {
				return Must(wire.CheckStore(t.Context(), w.Client, repair))(t).Faults
			}
			if found := faults(true); len(found) > 0 {
				t.Fatalf("a sound store has %v", found)
			}
			before := answers(t, w)
			tamper(damage[1])
			for _, repair := range []bool{false, true} {
				if found := faults(repair); len(found) == 0 || found[0].Part != damage[0] || found[0].Repaired != repair {
					t.Fatalf("with repair %v: %v", repair, found)
				}
			}
			if found, after := faults(false), answers(t, w); len(found) > 0 || after != before {
				t.Errorf("after the repair: %v\n%s\nwant\n%s", found, after, before)
			}
		})
	}
}

func TestAVectorOfTheWrongLengthIsFoundAndRepaired(t *testing.T) {
	t.Parallel()
	model := embedtest.Static(t, []string{"car", "automobile"})
	for _, damage := range []struct {
		statement  string
		needsModel bool
	}{
		{`UPDATE index_vectors SET data = substr(data, 1, 100)`, false},
		{`UPDATE index_vectors SET data = substr(data, 1, length(data) - 1)`, true},
		{`UPDATE index_sketches SET data = substr(data, 1, 10)`, false},
	} {
		t.Run(damage.statement, func(t *testing.T) {
			t.Parallel()
			w, ctx := Open(t), t.Context()
			getenv := func(name string) string { return map[string]string{embed.EnvModel: model}[name] }
			opened := Must(engine.Open(engine.Options{Store: w.Location, Now: w.Now, Getenv: getenv}))(t)
			client := afterword.NewClient(opened.Transport(op.Owner()), w.Caller())
			defer client.Close()
			Must(client.Remember(ctx, afterword.Draft{Text: "Wash the car"}))(t)
			if faults := Must(wire.CheckStore(ctx, client, false))(t).Faults; len(faults) > 0 {
				t.Fatalf("a sound store has %v", faults)
			}

			tamperer(t, w)(damage.statement)
			doctor := w.Client
			if damage.needsModel {
				doctor = client
			}
			if faults := Must(wire.CheckStore(ctx, doctor, true))(t).Faults; len(faults) != 1 || !faults[0].Repaired {
				t.Fatalf("found %v", faults)
			}
			Must(wire.CatchUp(ctx, client, func(int, int) {}))(t)
			if found := Must(client.Recall(ctx, afterword.RecallRequest{Query: "automobile"}))(t).Notes; len(found) != 1 {
				t.Errorf("after the repair, recall finds %v", found)
			}
		})
	}
}

func TestOnlyAnUnlimitedAdminMayCheck(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for _, token := range []op.Principal{{Name: "ci", Role: op.RoleWrite}, {Name: "ci", Role: op.RoleAdmin, Only: []string{w.Caller().Checkout.Remote}}} {
		Refused(wire.CheckStore(t.Context(), w.Holder(token), false))(t, afterword.Forbidden, "ci")
	}
}
