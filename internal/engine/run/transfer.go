package run

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/suggest"
)

// exported is a run's line in an export.
type exported struct {
	afterword.Run
	// Project hides the run's own: an export's lines say which project they are of.
	Project string `json:"project,omitempty"`
	// Matched are the notes that were shown because of the task.
	Matched []string `json:"matched,omitempty"`
	// Sessions are the run's shares of agents' sessions, which keep another store from counting them again.
	Sessions []afterword.Usage `json:"sessions,omitempty"`
}

func exportRuns(c *op.Call, emit func(exported) error) error {
	ids, err := db.All(c.Tx, db.Column[string], `SELECT id FROM runs WHERE project_id = $1 ORDER BY started_at, num, id`, c.Project.ID)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, db.ListSize) {
		if err := exportSome(c, some, emit); err != nil {
			return err
		}
	}
	return nil
}

func exportSome(c *op.Call, ids []string, emit func(exported) error) error {
	var args db.Args
	among := db.List(&args, ids)
	records, err := selectRecords(c.Tx, `id IN `+among+` ORDER BY started_at, num, id`, args...)
	if err != nil {
		return err
	}
	runs, err := present(c.Tx, records...)
	matched, sessions := map[string][]string{}, map[string][]afterword.Usage{}
	shares, badShares := entries(c.Tx, `run_id IN `+among, args...)
	badMatches := c.Each(func(row db.Row) error {
		var runID, noteID string
		err := row.Scan(&runID, &noteID)
		matched[runID] = append(matched[runID], noteID)
		return err
	}, `SELECT run_id, note_id FROM run_notes WHERE matched = 1 AND run_id IN `+among+` ORDER BY note_id`, args...)
	if err := cmp.Or(err, badShares, badMatches); err != nil {
		return err
	}
	for _, share := range shares {
		sessions[share.run] = append(sessions[share.run],
			afterword.Usage{Session: share.session, Tokens: share.Tokens, CostUSD: share.usd(), CostEstimated: share.estimated})
	}
	for _, run := range runs {
		if err := emit(exported{Run: run, Matched: matched[run.ID], Sessions: sessions[run.ID]}); err != nil {
			return err
		}
	}
	return nil
}

func checkExported(line exported) error {
	if line.ID == "" || line.StartedAt.Unix() <= 0 {
		return afterword.Errorf(afterword.Invalid, "an exported run needs its id and started_at")
	}
	for _, usage := range append(line.Sessions, afterword.Usage{Tokens: line.Tokens, CostUSD: line.CostUSD}) {
		if err := checkUsage(usage); err != nil {
			return err
		}
	}
	return cmp.Or(op.CheckID("a run's", line.ID), suggest.OneOf("status", line.Status, statuses()...), checkTexts(line.Run), checkChanges(line.Changes),
		checkCounts("the duration or the briefs' size", line.DurationMS, line.BriefTokens))
}

// keepApart makes the line a copy, if another project of this store holds the run or its notes.
func (line *exported) keepApart(c *op.Call) error {
	original := line.ID
	if err := note.KeepRunsApart(c, &line.ID); err != nil {
		return err
	}
	if line.ID != original {
		line.Sessions = nil // a second share of a session would be taken from the original's when more is reported
	}
	var notes []*string
	for _, ids := range [][]string{line.Shown, line.Matched, line.Used} {
		for i := range ids {
			notes = append(notes, &ids[i])
		}
	}
	return note.KeepApart(c, notes...)
}

// importRun keeps the run's id. It gives no evidence, which comes with the notes. A run that is there
// already stays as it is, unless it had not been seen to its end and the line has its verdict.
func importRun(c *op.Call, line exported) (bool, error) {
	if err := line.keepApart(c); err != nil {
		return false, err
	}
	known, err := selectRecords(c.Tx, `id = $1`, line.ID)
	if err != nil {
		return false, err
	}
	if len(known) > 0 {
		if known[0].projectID != c.Project.ID || known[0].hasVerdict() || !isVerdict(line.Status) {
			return false, nil
		}
		if err := known[0].erase(c); err != nil {
			return false, err
		}
	}
	if purged, err := note.IsBuried(c, line.ID); err != nil || purged {
		return false, err
	}
	r := &record{Run: line.Run, projectID: c.Project.ID, briefBytes: line.BriefTokens * bytesPerToken}
	r.StartedAt = r.StartedAt.Truncate(time.Millisecond)
	r.resumedAt, r.activeAt, r.TaskType = r.StartedAt, cmp.Or(r.FinishedAt, r.StartedAt), TidyType(r.TaskType)
	r.Actor = c.ImportedAuthor(r.Actor)
	if err := r.importDetails(c, line); err != nil {
		return false, err
	}
	return true, r.save(c.Tx)
}

func (r *record) importDetails(c *op.Call, line exported) error {
	total := amountOf(line.Tokens, line.CostUSD, line.CostEstimated)
	r.setSpent(total)
	shares := []entry{}
	for _, usage := range line.Sessions {
		shares = append(shares, entry{session: usage.Session, run: r.ID, amount: amountOf(usage.Tokens, usage.CostUSD, usage.CostEstimated)})
	}
	if len(shares) == 0 && total != (amount{}) {
		shares = append(shares, entry{session: ownSession(r.ID), run: r.ID, amount: total})
	}
	for _, share := range shares {
		if err := share.save(c.Tx); err != nil {
			return err
		}
	}
	for _, id := range slices.Concat(line.Shown, line.Used) {
		played := role{id, slices.Contains(line.Shown, id), slices.Contains(line.Matched, id), slices.Contains(line.Used, id)}
		if err := played.addTo(c, r.ID); err != nil {
			return err
		}
	}
	if len(line.Files) == 0 {
		return nil
	}
	return r.setChanges(c, line.Changes)
}

// erase removes a run and its part in the totals. What its sessions reported stays, and holds no text.
func (r *record) erase(c *op.Call) error {
	for _, rows := range []string{"runs WHERE id", "run_files WHERE run_id", "run_notes WHERE run_id", "run_seen WHERE run_id", "session_usage WHERE run_id"} {
		if err := c.Exec(`DELETE FROM `+rows+` = $1`, r.ID); err != nil {
			return err
		}
	}
	if err := c.Exec(`DELETE FROM session_usage WHERE session = $1`, ownSession(r.ID)); err != nil {
		return err
	}
	var change sums
	change.add(*r.counted, -1)
	return addToDay(c.Tx, r.projectID, project.Day(r.StartedAt), change)
}

func purge(c *op.Call, id string) ([]string, error) {
	found, err := selectRecords(c.Tx, `id = $1 AND project_id = $2`, id, c.Project.ID)
	if len(found) == 0 {
		return nil, err
	}
	if err := found[0].erase(c); err != nil {
		return nil, err
	}
	return []string{id}, note.Bury(c, id)
}

func move(c *op.Call, from string) error {
	for _, statement := range []string{
		`UPDATE runs SET project_id = $2 WHERE project_id = $1`,
		`INSERT INTO run_totals (project_id, day, ` + eachSumColumn("#") + `) SELECT $2, day, ` + eachSumColumn("#") +
			` FROM run_totals WHERE project_id = $1` + addOnConflict(),
	} {
		if err := c.Exec(statement, from, c.Project.ID); err != nil {
			return err
		}
	}
	return c.Exec(`DELETE FROM run_totals WHERE project_id = $1`, from)
}
