package run

import (
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
)

// sums is a row of run_totals, or what one run adds to it. It holds only what can be added up.
type sums struct {
	runs, completed, failed, ended, abandoned int64
	timed, durationMS                         int64
	afterword.Tokens
	cost, estimates, withoutCost           int64
	filesChanged, linesAdded, linesRemoved int64
	pullRequests, briefTokens, briefed     int64
}

// sumColumns names the fields in the order of [sums.fields].
const sumColumns = `runs completed failed ended abandoned timed duration_ms
	tokens_input tokens_output tokens_cache_read tokens_cache_write cost estimates without_cost
	files_changed lines_added lines_removed pull_requests brief_tokens briefed`

func (s *sums) fields() []*int64 {
	return []*int64{&s.runs, &s.completed, &s.failed, &s.ended, &s.abandoned, &s.timed, &s.durationMS,
		&s.Input, &s.Output, &s.CacheRead, &s.CacheWrite, &s.cost, &s.estimates, &s.withoutCost,
		&s.filesChanged, &s.linesAdded, &s.linesRemoved, &s.pullRequests, &s.briefTokens, &s.briefed}
}

// scan reads a row that has the keys first, and then the sums.
func (s *sums) scan(row db.Row, keys ...any) error {
	for _, field := range s.fields() {
		keys = append(keys, field)
	}
	return row.Scan(keys...)
}

// eachSumColumn spells a template once for each column, which stands in it as "#".
func eachSumColumn(template string) string {
	var parts []string
	for column := range strings.FieldsSeq(sumColumns) {
		parts = append(parts, strings.ReplaceAll(template, "#", column))
	}
	return strings.Join(parts, ", ")
}

func (s *sums) add(other sums, sign int64) {
	others := other.fields()
	for i, field := range s.fields() {
		*field += sign * *others[i]
	}
}

func (r *record) sums() sums {
	s := sums{
		runs: 1, completed: db.Flag(r.Status == afterword.RunCompleted), failed: db.Flag(r.Status == afterword.RunFailed),
		ended: db.Flag(r.Status == afterword.RunEnded), abandoned: db.Flag(r.Status == afterword.RunAbandoned),
		timed: db.Flag(r.DurationMS > 0), durationMS: r.DurationMS, Tokens: r.Tokens, withoutCost: db.Flag(r.cost == nil),
		filesChanged: r.FilesChanged, linesAdded: r.LinesAdded, linesRemoved: r.LinesRemoved,
		pullRequests: db.Flag(r.PRURL != ""), briefTokens: r.briefTokens(), briefed: db.Flag(r.briefBytes > 0),
	}
	if r.cost != nil {
		s.cost, s.estimates = *r.cost, *r.cost*db.Flag(r.CostEstimated)
	}
	return s
}

func addToDay(tx *db.Tx, projectID string, day int64, change sums) error {
	if change == (sums{}) {
		return nil
	}
	values := []any{projectID, day}
	for _, field := range change.fields() {
		values = append(values, *field)
	}
	var args db.Args
	query := "INSERT INTO run_totals (project_id, day, " + eachSumColumn("#") + ") VALUES " + db.List(&args, values) + addOnConflict()
	return tx.Exec(query, args...)
}

func addOnConflict() string {
	return " ON CONFLICT (project_id, day) DO UPDATE SET " + eachSumColumn("# = run_totals.# + excluded.#")
}

func (s sums) totals() afterword.Totals {
	t := afterword.Totals{
		Runs: s.runs, Completed: s.completed, Failed: s.failed, Ended: s.ended, Abandoned: s.abandoned,
		Running:    s.runs - s.completed - s.failed - s.ended - s.abandoned,
		DurationMS: s.durationMS, MeanDurationMS: s.durationMS / max(s.timed, 1), Tokens: s.Tokens,
		CostUSD: dollars(s.cost), CostEstimatedUSD: dollars(s.estimates), RunsWithoutCost: s.withoutCost,
		FilesChanged: s.filesChanged, LinesAdded: s.linesAdded, LinesRemoved: s.linesRemoved, PullRequests: s.pullRequests,
		BriefTokens: s.briefTokens, RunsBriefed: s.briefed,
	}
	if verdicts := s.completed + s.failed; verdicts > 0 {
		t.SuccessRate = new(float64(s.completed) / float64(verdicts))
	}
	return t
}
