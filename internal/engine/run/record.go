// Package run keeps the history of runs: their lifecycle, what they were shown and
// used, what they spent, the evidence that their outcomes give, and their totals.
package run

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/project"
)

const bytesPerToken = 4

// A record is a row of runs. The embedded Run's project name, cost, brief tokens and lists are filled in by present.
type record struct {
	afterword.Run
	projectID                    string
	num                          int64
	resumedAt, activeAt          time.Time
	cost                         *int64
	earlierAdded, earlierRemoved int64
	briefBytes                   int64

	// counted is what the row adds to run_totals as it is stored. It is nil for a new run.
	counted *sums
}

// recordColumns and the two methods below name the same things in the same order.
const recordColumns = `id, project_id, status, started_at, num, resumed_at, active_at, finished_at, duration_ms,
	tokens_input, tokens_output, tokens_cache_read, tokens_cache_write, cost, cost_estimated,
	files_changed, lines_added, lines_removed, earlier_added, earlier_removed, brief_bytes,
	task_type, actor, agent, model, session, baseline, commit_sha, branch, pr_url, task_id, task`

func scanRecord(row db.Row) (*record, error) {
	r := &record{}
	err := row.Scan(&r.ID, &r.projectID, &r.Status, (*db.Time)(&r.StartedAt), &r.num, (*db.Time)(&r.resumedAt), (*db.Time)(&r.activeAt), (*db.Time)(&r.FinishedAt), &r.DurationMS,
		&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite, &r.cost, &r.CostEstimated,
		&r.FilesChanged, &r.LinesAdded, &r.LinesRemoved, &r.earlierAdded, &r.earlierRemoved, &r.briefBytes,
		&r.TaskType, &r.Actor, &r.Agent, &r.Model, &r.Session, &r.Baseline, &r.Commit, &r.Branch, &r.PRURL, &r.TaskID, &r.Task)
	r.counted = new(r.sums())
	return r, err
}

func (r *record) values() []any {
	return []any{r.ID, r.projectID, string(r.Status), db.Time(r.StartedAt), r.num, db.Time(r.resumedAt), db.Time(r.activeAt), db.Time(r.FinishedAt), r.DurationMS,
		r.Input, r.Output, r.CacheRead, r.CacheWrite, r.cost, db.Flag(r.CostEstimated),
		r.FilesChanged, r.LinesAdded, r.LinesRemoved, r.earlierAdded, r.earlierRemoved, r.briefBytes,
		r.TaskType, r.Actor, r.Agent, r.Model, r.Session, r.Baseline, r.Commit, r.Branch, r.PRURL, r.TaskID, r.Task}
}

func selectRecords(tx *db.Tx, where string, args ...any) ([]*record, error) {
	return db.All(tx, scanRecord, "SELECT "+recordColumns+" FROM runs WHERE "+where, args...)
}

// save is the one place that writes a run, so that the totals always agree with the runs.
func (r *record) save(tx *db.Tx) error {
	if r.counted == nil {
		var err error
		r.num, _, err = db.One(tx, db.Column[int64], `SELECT coalesce(max(num), 0) + 1 FROM runs WHERE project_id = $1 AND started_at = $2`,
			r.projectID, db.Time(r.StartedAt))
		if err != nil {
			return err
		}
	}
	var args db.Args
	values := db.List(&args, r.values())
	query := "INSERT INTO runs (" + recordColumns + ") VALUES " + values
	if r.counted != nil {
		query = "UPDATE runs SET (" + recordColumns + ") = " + values + " WHERE id = $1"
	}
	if err := tx.Exec(query, args...); err != nil {
		return err
	}
	now := r.sums()
	change := now
	if r.counted != nil {
		change.add(*r.counted, -1)
	}
	r.counted = &now
	return addToDay(tx, r.projectID, project.Day(r.StartedAt), change)
}

func (r *record) setSpent(total amount) {
	r.Tokens, r.cost, r.CostEstimated = total.Tokens, total.cost, total.estimated
}

func (r *record) briefTokens() int64 { return (r.briefBytes + bytesPerToken - 1) / bytesPerToken }

func (r *record) hasVerdict() bool { return isVerdict(r.Status) }

func isVerdict(status afterword.RunStatus) bool {
	return status == afterword.RunCompleted || status == afterword.RunFailed
}

// present completes records with their project's name, files and notes.
func present(tx *db.Tx, records ...*record) ([]afterword.Run, error) {
	runs := make([]afterword.Run, len(records))
	byID := map[string]*afterword.Run{}
	var ids []string
	for i, r := range records {
		runs[i] = r.Run
		runs[i].CostUSD, runs[i].BriefTokens = amount{cost: r.cost}.usd(), r.briefTokens()
		runs[i].Files, runs[i].Shown, runs[i].Used = []string{}, []string{}, []string{}
		byID[r.ID], ids = &runs[i], append(ids, r.ID)
	}
	for some := range slices.Chunk(ids, db.ListSize) {
		var args db.Args
		err := tx.Each(func(row db.Row) error {
			var id, list, value string
			if err := row.Scan(&id, &list, &value); err != nil {
				return err
			}
			attach(byID[id], list, value)
			return nil
		}, strings.ReplaceAll(`SELECT r.id, 'project', p.name FROM runs r JOIN projects p ON p.id = r.project_id WHERE r.id IN (…)
			UNION ALL SELECT run_id, 'files', path FROM run_files WHERE run_id IN (…)
			UNION ALL SELECT run_id, 'shown', note_id FROM run_notes WHERE shown = 1 AND run_id IN (…)
			UNION ALL SELECT run_id, 'used', note_id FROM run_notes WHERE used = 1 AND run_id IN (…)
			ORDER BY 3`, "(…)", db.List(&args, some)), args...)
		if err != nil {
			return nil, err
		}
	}
	return runs, nil
}

func attach(run *afterword.Run, list, value string) {
	switch list {
	case "project":
		run.Project = value
	case "files":
		run.Files = append(run.Files, value)
	case "shown":
		run.Shown = append(run.Shown, value)
	case "used":
		run.Used = append(run.Used, value)
	}
}
