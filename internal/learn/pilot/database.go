package pilot

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/afterword/afterword"
)

// A row holds a table's columns by name, as text: each release of Pilot has its own set.
type row map[string]string

// number is zero for what is absent, NULL or no sane figure.
func (r row) number(column string) float64 {
	if value, _ := strconv.ParseFloat(r[column], 64); value > 0 && value <= maxCount {
		return value
	}
	return 0
}

func (r row) count(column string) int64 { return int64(r.number(column)) }

// parseTime reads SQLite's own form, RFC 3339, and Go's default form, whose zone name and monotonic reading add nothing.
func parseTime(text string) time.Time {
	fields := strings.Fields(text)
	text = strings.Join(fields[:min(len(fields), 3)], " ")
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateTime + " -0700", time.DateTime + "Z07:00", "2006-01-02T15:04:05-0700"} {
		if at, err := time.Parse(layout, text); err == nil && at.Unix() > 0 && at.Year() < 9999 {
			return at.UTC()
		}
	}
	return time.Time{}
}

func readDatabase(ctx context.Context, path string) (map[string][]row, error) {
	tables := map[string][]row{}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return tables, nil
	}
	// Even a read-only connection would create a log beside the file, or fail where it cannot.
	options := "mode=ro&immutable=1"
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		options = "mode=ro&_pragma=busy_timeout(5000)"
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	database, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	defer database.Close()
	present, err := query(ctx, database, `SELECT name FROM sqlite_master WHERE type = 'table'
		AND name IN ('executions', 'cross_patterns', 'pattern_projects', 'pattern_feedback', 'memories')`)
	if err != nil {
		return nil, err
	}
	if len(present) == 0 {
		return nil, errors.New("it has none of Pilot's tables")
	}
	for _, table := range present {
		if tables[table["name"]], err = query(ctx, database, "SELECT * FROM "+table["name"]); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

func query(ctx context.Context, database *sql.DB, statement string) ([]row, error) {
	rows, err := database.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values := make([]any, len(columns))
	for i := range values {
		values[i] = new(sql.NullString)
	}
	var all []row
	for rows.Next() {
		if err := rows.Scan(values...); err != nil {
			return nil, err
		}
		r := row{}
		for i, column := range columns {
			if column != "output" { // the agent's whole output, which is large and not imported
				r[column] = values[i].(*sql.NullString).String
			}
		}
		all = append(all, r)
	}
	return all, rows.Err()
}

func runs(tables map[string][]row) (all []Run) {
	feedback := map[string][]row{}
	for _, r := range tables["pattern_feedback"] {
		feedback[r["execution_id"]] = append(feedback[r["execution_id"]], r)
	}
	for _, r := range tables["executions"] {
		run := execution(r)
		for _, event := range feedback[run.ID] {
			ref := patternRef(event["pattern_id"])
			run.Shown = append(run.Shown, ref)
			if event["outcome"] != "ignored" {
				run.Used = append(run.Used, ref)
			}
		}
		all = append(all, run)
	}
	return all
}

func execution(r row) Run {
	description, _, _ := strings.Cut(strings.TrimSpace(r["task_description"]), "\n")
	run := Run{
		ID: r["id"], Project: r["project_path"], Task: cmp.Or(r["task_title"], description, r["task_id"], r["id"]), TaskID: r["task_id"],
		Status: afterword.RunStatus(r["status"]), Agent: "pilot", Model: r["model_name"],
		StartedAt: parseTime(r["created_at"]), FinishedAt: parseTime(r["completed_at"]), DurationMS: r.count("duration_ms"),
		Tokens: afterword.Tokens{
			Input: r.count("tokens_input"), Output: r.count("tokens_output"),
			CacheRead: r.count("tokens_cache_read"), CacheWrite: r.count("tokens_cache_write"),
		},
		Changes: afterword.Changes{FilesChanged: r.count("files_changed"), LinesAdded: r.count("lines_added"), LinesRemoved: r.count("lines_removed")},
		Commit:  r["commit_sha"], Branch: r["task_branch"], PRURL: r["pr_url"],
	}
	if run.Status != afterword.RunCompleted && run.Status != afterword.RunFailed {
		run.Status = afterword.RunAbandoned
	}
	run.StartedAt = cmp.Or(run.StartedAt, run.FinishedAt)
	// Pilot writes zero for a cost that it does not know.
	if cost := r.number("estimated_cost_usd"); cost > 0 && cost <= maxUSD {
		run.CostUSD, run.CostEstimated = &cost, true
	}
	return run
}
