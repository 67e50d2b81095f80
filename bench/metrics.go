package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword"
)

const (
	metricsRuns     = 100_000
	metricsProjects = 10
	metricsDays     = 365
	metricsRounds   = 15

	// basicSums are the fewest that a summary needs, which is the easiest query for sqlite3.
	basicSums = `SELECT count(*), sum(status = 'completed'), sum(status = 'failed'), sum(tokens_input), sum(tokens_output), sum(cost), sum(cost IS NULL)`
	otherSums = `, sum(status = 'ended'), sum(status = 'abandoned'), sum(duration_ms), sum(duration_ms > 0), sum(tokens_cache_read),
		sum(tokens_cache_write), sum(cost * cost_estimated), sum(files_changed), sum(lines_added), sum(lines_removed),
		sum(pr_url <> ''), sum(brief_bytes), sum(brief_bytes > 0)`
)

// runMetrics compares `metrics summary` with the same sums in the sqlite3 program.
func runMetrics(ctx context.Context, args []string, out io.Writer) error {
	return inSandbox(ctx, "metrics", args, func(binary string, box *sandbox) error {
		if err := importRuns(ctx, binary, box); err != nil {
			return err
		}
		store := filepath.Join(box.home(), "afterword.db")
		all := fixed("sqlite3, the same 20 sums", "sqlite3", store, basicSums+otherSums+" FROM runs")
		basic := fixed("sqlite3, 7 basic sums", "sqlite3", store, basicSums+" FROM runs")
		if err := sumsAgree(ctx, box, basic, fixed("as JSON", binary, "metrics", "summary", "--json")); err != nil {
			return err
		}
		return raceFixed(ctx, box, metricsRounds, out, all, basic, fixed("metrics summary", binary, "metrics", "summary"))
	})
}

func sumsAgree(ctx context.Context, box *sandbox, sql, summary contender) error {
	fromSQL, sqlErr := box.run(ctx, sql.call(""))
	fromAfterword, err := box.run(ctx, summary.call(""))
	if err := errors.Join(sqlErr, err); err != nil {
		return err
	}
	var t afterword.Totals
	if err := json.Unmarshal(fromAfterword.stdout, &t); err != nil {
		return err
	}
	ours := fmt.Sprintf("%d|%d|%d|%d|%d|%.0f|%d", t.Runs, t.Completed, t.Failed, t.Input, t.Output, t.CostUSD*1e6, t.RunsWithoutCost)
	if theirs := strings.TrimSpace(string(fromSQL.stdout)); ours != theirs || t.Runs != metricsRuns {
		return fmt.Errorf("the sums differ: afterword has %s, and sqlite3 %s", ours, theirs)
	}
	return nil
}

// importRuns imports runs that are spread evenly over the projects and the last year.
func importRuns(ctx context.Context, binary string, box *sandbox) error {
	chance := rand.New(rand.NewPCG(1, 2))
	statuses := []afterword.RunStatus{"completed", "completed", "completed", "failed", "ended", "abandoned"}
	for project := range metricsProjects {
		var lines bytes.Buffer
		for i := range metricsRuns / metricsProjects {
			run := afterword.Run{
				ID: fmt.Sprintf("r_%d_%d", project, i), Task: fmt.Sprint("Fix the rounding of invoice totals, case ", i), Agent: "claude",
				Status: statuses[chance.IntN(len(statuses))], StartedAt: time.Now().Add(-time.Duration(chance.Int64N(metricsDays*24*60)) * time.Minute),
				DurationMS: chance.Int64N(900_000), Tokens: afterword.Tokens{Input: chance.Int64N(90_000), Output: chance.Int64N(9000)},
				Changes: afterword.Changes{FilesChanged: chance.Int64N(9), LinesAdded: chance.Int64N(400)}, BriefTokens: chance.Int64N(900),
			}
			if i%10 > 0 {
				run.CostUSD = new(chance.Float64())
			}
			err := json.NewEncoder(&lines).Encode(struct {
				Record string `json:"record"`
				afterword.Run
			}{"run", run})
			if err != nil {
				return err
			}
		}
		args := []string{binary, "import", "-", "--project", fmt.Sprint("project-", project)}
		if _, err := box.run(ctx, invocation{args: args, stdin: lines.String()}); err != nil {
			return err
		}
	}
	return nil
}
