// Package audit checks a store against itself, and rebuilds what is derived. It never changes what someone wrote.
package audit

import (
	"fmt"
	"strings"

	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/document"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/engine/run"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the operations that check and repair a store.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{
		op.Read("check_store", "Check the store's integrity, and all that is derived.", examine).OnWholeStore().ForAdmins(),
		op.Write("repair_store", "Rebuild what is derived, where it disagrees with its source.", examine).OnWholeStore().ForAdmins(),
	}}
}

// A check returns how many of its things are wrong, and in a transaction that may write it also rebuilds them.
type check struct {
	part, things string
	run          func(*op.Call) (int, error)
}

// checks are in the order in which they depend on each other.
func checks() []check {
	return []check{
		{"counters", "counters behind their records", auditCounters},
		{"labels", "labels and lookup columns that disagree with their notes", note.Audit},
		{"passages", "documents whose passages disagree with their text", document.Audit},
		{"search index", "shelves whose entries disagree with their notes or passages", auditIndex},
		{"campaigns", "campaigns whose counts disagree with their candidates", campaign.Audit},
		{"run totals", "days whose totals disagree with their runs", run.Audit},
	}
}

func examine(c *op.Call, _ wire.None) (report wire.StoreReport, err error) {
	if err := c.Principal.RequireUnlimited("checking the store"); err != nil {
		return report, err
	}
	if report.Faults, err = examineFile(c); err != nil || len(report.Faults) > 0 && !report.Faults[0].Repaired {
		return report, err
	}
	if err := lockEverything(c); err != nil {
		return report, err
	}
	for _, check := range checks() {
		wrong, err := check.run(c)
		if err != nil {
			return report, fmt.Errorf("checking the %s: %w", check.part, err)
		}
		if wrong > 0 {
			report.Faults = append(report.Faults, wire.StoreFault{Part: check.part, Detail: fmt.Sprintf("%s: %d", check.things, wrong), Repaired: c.Writable()})
		}
	}
	report.Notes, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM notes`)
	return report, err
}

// examineFile can repair only the database's own indexes.
func examineFile(c *op.Call) ([]wire.StoreFault, error) {
	problems, err := c.Integrity()
	if err != nil || len(problems) == 0 {
		return nil, err
	}
	fault := wire.StoreFault{Part: wire.PartFile, Detail: c.StorePath + ": " + strings.Join(problems, "; ")}
	if c.Writable() {
		if err := c.Reindex(); err != nil {
			return nil, err
		}
		problems, err = c.Integrity()
		if fault.Repaired = len(problems) == 0; !fault.Repaired {
			c.Discard()
		}
	}
	return []wire.StoreFault{fault}, err
}

// lockEverything keeps PostgreSQL's other writers out during a repair: each of them locks a project first.
func lockEverything(c *op.Call) error {
	if !c.Writable() {
		return nil
	}
	if err := project.LockAll(c.Tx); err != nil {
		return err
	}
	projects, err := project.All(c.Tx)
	for i := 0; err == nil && i < len(projects); i++ {
		err = c.Lock(projects[i].ID)
	}
	return err
}

func auditCounters(c *op.Call) (wrong int, err error) {
	sources := []string{
		`SELECT shelf AS owner, 'note' AS name, max(num) AS used FROM notes GROUP BY shelf`,
		`SELECT shelf, 'passage', max(num) FROM passages GROUP BY shelf`,
	}
	for _, table := range campaign.Tables() {
		sources = append(sources, `SELECT project_id, '`+table+`', max(id) FROM `+table+` GROUP BY project_id`)
	}
	behind := `SELECT owner, name, used FROM (` + strings.Join(sources, ` UNION ALL `) + `) AS s
		WHERE used > coalesce((SELECT value FROM counters k WHERE k.owner = s.owner AND k.name = s.name), 0)`
	if c.Writable() {
		return c.Change(`INSERT INTO counters (owner, name, value) ` + behind + ` ON CONFLICT (owner, name) DO UPDATE SET value = excluded.value`)
	}
	wrong, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM (`+behind+`) AS behind`)
	return wrong, err
}

func auditIndex(c *op.Call) (int, error) {
	audit := index.NewAudit(c.Tx)
	if model := c.Model(); model != nil {
		audit.ExpectDimensions(model.ID(), model.Dim())
	}
	err := note.Each(c, func(r *note.Record) error {
		audit.Expect(r.IndexKey(), r.SearchText())
		return nil
	}, `1 = 1`)
	if err != nil {
		return 0, err
	}
	if err := document.Entries(c, audit.Expect); err != nil {
		return 0, err
	}
	return audit.Finish()
}
