package run

import (
	"cmp"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// The limits on a run. Those on figures catch slips, and keep sums far from overflow.
const (
	maxTask  = 16 << 10
	maxName  = 1 << 10
	maxFiles = 1000
	maxCount = 1e12
	maxUSD   = 1e6
)

func (r *record) apply(c *op.Call, report afterword.RunReport) error {
	r.Task, r.TaskType = cmp.Or(r.Task, opening(strings.TrimSpace(report.Task))), cmp.Or(r.TaskType, TidyType(report.TaskType))
	r.Agent, r.Model = cmp.Or(report.Agent, r.Agent), cmp.Or(report.Model, r.Model)
	r.Commit, r.Branch, r.PRURL = cmp.Or(report.Commit, r.Commit), cmp.Or(report.Branch, r.Branch), cmp.Or(tidyURL(report.PRURL), r.PRURL)
	if err := r.addUsage(c, report.Usage); err != nil {
		return err
	}
	if report.Changes != nil {
		if err := r.setChanges(c, *report.Changes); err != nil {
			return err
		}
	}
	return r.markUsed(c, report.Used, report.Cited)
}

// tidyURL drops what a browser adds to a pull request's address, so that a review finds its run.
func tidyURL(address string) string {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	if before, after, ok := strings.Cut(address, "/pull/"); ok {
		if end := strings.IndexAny(after, "/?"); end > 0 {
			return before + "/pull/" + after[:end]
		}
	}
	return address
}

func (r *record) addUsage(c *op.Call, reports []afterword.Usage) error {
	if len(reports) == 0 {
		return nil
	}
	for _, usage := range reports {
		if err := checkUsage(usage); err != nil {
			return err
		}
		if err := account(c.Tx, r.ID, usage); err != nil {
			return err
		}
		r.Model = cmp.Or(usage.Model, r.Model)
	}
	total, err := spent(c.Tx, r.ID)
	r.setSpent(total)
	return err
}

func (r *record) setChanges(c *op.Call, changes afterword.Changes) error {
	if err := checkChanges(changes); err != nil {
		return err
	}
	if err := c.Exec(`DELETE FROM run_files WHERE run_id = $1 AND earlier = 0`, r.ID); err != nil {
		return err
	}
	kept := changes.Files[:min(len(changes.Files), maxFiles)]
	for some := range slices.Chunk(kept, db.ListSize) {
		args, rows := db.Args{r.ID}, make([]string, len(some))
		for i, path := range some {
			rows[i] = "($1, " + args.Add(path) + ", 0)"
		}
		if err := c.Exec(`INSERT INTO run_files (run_id, path, earlier) VALUES `+strings.Join(rows, ", ")+` ON CONFLICT DO NOTHING`, args...); err != nil {
			return err
		}
	}
	listed, _, err := db.One(c.Tx, db.Column[int64], `SELECT count(*) FROM run_files WHERE run_id = $1`, r.ID)
	r.FilesChanged = listed + max(changes.FilesChanged, int64(len(changes.Files))) - int64(len(kept))
	r.LinesAdded, r.LinesRemoved = r.earlierAdded+changes.LinesAdded, r.earlierRemoved+changes.LinesRemoved
	return err
}

func checkTexts(run afterword.Run) error {
	return cmp.Or(
		op.Within("the task", run.Task, maxTask), op.Within("the task's id", run.TaskID, maxName), op.Within("the task's type", run.TaskType, maxName),
		op.Within("the agent", run.Agent, maxName), op.Within("the model", run.Model, maxName), op.Within("the session", run.Session, maxName),
		op.Within("the baseline", run.Baseline, maxName), op.Within("the commit", run.Commit, maxName),
		op.Within("the branch", run.Branch, 2*maxName), op.Within("the pull request's URL", run.PRURL, 2*maxName),
	)
}

func checkUsage(usage afterword.Usage) error {
	if cost := usage.CostUSD; cost != nil && !(*cost >= 0 && *cost <= maxUSD) {
		return afterword.Errorf(afterword.Invalid, "the cost is %v, but must be from 0 to %.0f US dollars", *cost, maxUSD)
	}
	return cmp.Or(
		checkCounts("a count of tokens", usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite),
		op.Within("the session", usage.Session, maxName), op.Within("the part", usage.Part, maxName),
	)
}

func checkChanges(changes afterword.Changes) error {
	for _, path := range changes.Files {
		if err := op.Within("a changed file's path", path, 2*maxName); err != nil {
			return err
		}
	}
	return checkCounts("a count of files or lines", changes.FilesChanged, changes.LinesAdded, changes.LinesRemoved)
}

func checkCounts(what string, counts ...int64) error {
	for _, count := range counts {
		if count < 0 || count > maxCount {
			return afterword.Errorf(afterword.Invalid, "%s is %d, but must be from 0 to %.0f", what, count, maxCount)
		}
	}
	return nil
}
