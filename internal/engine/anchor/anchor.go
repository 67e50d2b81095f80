// Package anchor serves the check of anchors. Only a caller with a working tree can make it; the engine hands out the
// notes and keeps the last result for those who have none.
package anchor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const pageSize = 5000

// Part returns the engine's part for anchors.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Read("list_anchored", "List the active notes that have anchors.", list),
			op.Write("report_anchors", "Record which notes are stale in the caller's working tree.", report).AsHousekeeping(),
			op.Read("last_anchor_check", "Get the notes that the last check found stale.", last),
		},
		Forget: forget,
		Move: func(c *op.Call, from string) error {
			return c.Exec(`DELETE FROM anchor_checks WHERE project_id = $1`, from)
		},
	}
}

// check is a stored report.
type check struct {
	wire.AnchorReport
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Branch string    `json:"branch"`
	Commit string    `json:"commit"`
}

func list(c *op.Call, request wire.AnchoredRequest) (response wire.AnchoredResponse, err error) {
	args := db.Args{request.After, note.FileLabel("") + "%"}
	anchored := `SELECT note_id FROM labels WHERE note_id > $1 AND label LIKE $2 AND shelf IN ` + db.List(&args, note.Shelves(c))
	condition := `id IN (` + anchored + `) AND state = 'active' ORDER BY id LIMIT ` + args.Add(pageSize)
	records, err := note.Select(c, condition, args...)
	if len(records) == pageSize {
		response.Next = records[pageSize-1].ID
	}
	response.Notes = note.Public(records)
	return response, err
}

func report(c *op.Call, request wire.AnchorReport) (wire.None, error) {
	// Keeping only the notes that exist also keeps out one that was purged while the check ran.
	records, err := staleRecords(c, request)
	if err != nil {
		return wire.None{}, err
	}
	request.Stale = map[string]string{}
	for _, record := range records {
		if err := op.Within("a cause", record.Stale, note.MaxText); err != nil {
			return wire.None{}, err
		}
		request.Stale[record.ID] = record.Stale
	}
	checkout := c.Caller.Checkout
	return wire.None{}, save(c, c.Project.ID, check{request, c.Now, c.Caller.Actor, checkout.Branch, checkout.Commit})
}

func last(c *op.Call, _ wire.None) (wire.AnchorCheck, error) {
	stored, err := load(c, c.Project.ID)
	if err != nil {
		return wire.AnchorCheck{}, err
	}
	records, err := staleRecords(c, stored.AnchorReport)
	slices.SortFunc(records, func(a, b *note.Record) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.Num, a.Num))
	})
	return wire.AnchorCheck{
		CheckedAt: stored.At, Actor: stored.Actor, Branch: stored.Branch, Commit: stored.Commit, Checked: stored.Checked, Notes: note.Public(records),
	}, err
}

// staleRecords returns the report's notes that are active and that the caller sees, each with its cause.
func staleRecords(c *op.Call, report wire.AnchorReport) ([]*note.Record, error) {
	records, err := note.ByIDs(c, slices.Sorted(maps.Keys(report.Stale)))
	for _, record := range records {
		record.Stale = report.Stale[record.ID]
	}
	return slices.DeleteFunc(records, func(r *note.Record) bool { return r.State != afterword.StateActive }), err
}

// forget drops a purged note's cause, which repeats its anchors. A shared note may be in several projects' checks.
func forget(c *op.Call, id string) error {
	projects, err := db.All(c.Tx, db.Column[string], `SELECT project_id FROM anchor_checks WHERE replace(detail, $1, '') <> detail`, id)
	if err != nil {
		return err
	}
	for _, projectID := range projects {
		stored, err := load(c, projectID)
		if err != nil {
			return err
		}
		delete(stored.Stale, id)
		if err := save(c, projectID, stored); err != nil {
			return err
		}
	}
	return nil
}

func load(c *op.Call, projectID string) (stored check, err error) {
	scan := func(row db.Row) error { return row.Scan(db.JSON{Pointer: &stored}) }
	err = c.Each(scan, `SELECT detail FROM anchor_checks WHERE project_id = $1`, projectID)
	return stored, err
}

func save(c *op.Call, projectID string, stored check) error {
	return c.Exec(`INSERT INTO anchor_checks (project_id, detail) VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET detail = excluded.detail`,
		projectID, db.JSON{Pointer: &stored})
}
