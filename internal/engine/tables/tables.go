// Package tables offers the documented tables that a user's SQL runs on. They hold only what the caller may see,
// and their shape is a promise that the stored schema does not make.
package tables

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for the tables.
func Part() op.Part {
	return op.Part{Operations: []op.Operation{op.Read("read_tables", "Get the rows of the tables that `afterword sql` offers.", read)}}
}

type table struct {
	name string
	// columns are text, unless a type follows the name. One that ends in _at is a time.
	columns string
	rows    func(c *op.Call) ([][]any, error)
}

func all() []table {
	return []table{
		{"notes", "id, kind, text, scope, state, confidence REAL, occurrences INTEGER, key, tags, files, worker, actor, channel, ref, quote, run, " +
			"replaces, replaced_by, reason, type, category, fix, created_at", notes},
		{"lessons", "id, campaign_id INTEGER, family, status, effect REAL, metric, body, created_by, created_at", lessons},
		{"campaigns", "id INTEGER, name, status, metric, goal, folder, head_id INTEGER, created_by, created_at, stopped_at", stored(
			`SELECT id, name, CASE stopped_at WHEN 0 THEN 'active' ELSE 'stopped' END, metric, goal, folder, NULLIF(head_id, 0),
				created_by, created_at, stopped_at FROM campaigns WHERE project_id = $1 ORDER BY id`)},
		{"ideas", "id INTEGER, campaign_id INTEGER, title, family, created_by, created_at", stored(
			`SELECT id, campaign_id, title, family, created_by, created_at FROM ideas WHERE project_id = $1 ORDER BY id`)},
		{"candidates", "id INTEGER, campaign_id INTEGER, idea_id INTEGER, value REAL, verdict, comment, commit_sha, created_by, created_at", stored(
			`SELECT id, campaign_id, NULLIF(idea_id, 0), value, verdict, comment, commit_sha, created_by, created_at
				FROM candidates WHERE project_id = $1 ORDER BY id`)},
		{"journal", "id INTEGER, campaign_id INTEGER, text, created_by, created_at", stored(
			`SELECT id, NULLIF(campaign_id, 0), text, created_by, created_at FROM journal WHERE project_id = $1 ORDER BY id`)},
		{"inbox", "id INTEGER, campaign_id INTEGER, priority INTEGER, text, created_by, created_at, acked_at", stored(
			`SELECT id, NULLIF(campaign_id, 0), priority, text, created_by, created_at, acked_at FROM inbox WHERE project_id = $1 ORDER BY id`)},
		{"documents", "path, version INTEGER, state, text, synced_at", stored(
			`SELECT path, version, state, text, synced_at FROM documents WHERE project_id = $1 ORDER BY path, version`)},
		{"runs", "id, task, task_id, task_type, status, actor, agent, model, duration_ms INTEGER, tokens_input INTEGER, tokens_output INTEGER, " +
			"tokens_cache_read INTEGER, tokens_cache_write INTEGER, cost_usd REAL, cost_estimated INTEGER, files_changed INTEGER, " +
			"lines_added INTEGER, lines_removed INTEGER, commit_sha, branch, pr_url, started_at, finished_at", stored(
			`SELECT id, task, task_id, task_type, status, actor, agent, model, duration_ms, tokens_input, tokens_output,
				tokens_cache_read, tokens_cache_write, CAST(cost AS DOUBLE PRECISION) / 1000000, cost_estimated, files_changed,
				lines_added, lines_removed, commit_sha, branch, pr_url, started_at, finished_at
				FROM runs WHERE project_id = $1 ORDER BY started_at, num, id`)},
		{"links", "from_id, to_id, relation, created_by, created_at", links},
	}
}

func read(c *op.Call, request wire.ReadTablesRequest) (response wire.TablesResponse, err error) {
	for _, each := range all() {
		filled := wire.Table{Name: each.name, Columns: strings.Split(each.columns, ", ")}
		if slices.Contains(request.Names, each.name) {
			if filled.Rows, err = each.rows(c); err != nil {
				return response, err
			}
		}
		for i, column := range filled.Columns {
			for _, row := range filled.Rows {
				row[i] = cell(column, row[i])
			}
			if !strings.Contains(column, " ") {
				filled.Columns[i] += " TEXT"
			}
		}
		response.Tables = append(response.Tables, filled)
	}
	return response, nil
}

// cell spells times as RFC 3339, and makes what is absent NULL.
func cell(column string, value any) any {
	if milliseconds, ok := value.(int64); ok && strings.HasSuffix(column, "_at") {
		if milliseconds == 0 {
			return nil
		}
		return time.UnixMilli(milliseconds).UTC().Format(time.RFC3339)
	}
	if value == "" {
		return nil
	}
	return value
}

// stored returns the rows of a query on the project $1.
func stored(query string) func(*op.Call) ([][]any, error) {
	return func(c *op.Call) ([][]any, error) { return db.All(c.Tx, db.Values, query, c.Project.ID) }
}

func notes(c *op.Call) (rows [][]any, err error) {
	var args db.Args
	shelves := db.List(&args, note.Shelves(c))
	err = note.Each(c, func(r *note.Record) error {
		tags, err := db.JSON{Pointer: &r.Tags}.Value()
		if err != nil {
			return err
		}
		files, err := db.JSON{Pointer: &r.Files}.Value()
		rows = append(rows, []any{
			r.ID, string(r.Kind), r.Text, string(r.Scope), string(r.State), r.Confidence, r.Occurrences, r.Key, tags, files, r.Worker,
			r.Source.Actor, r.Source.Channel, r.Source.Ref, r.Source.Quote, r.Source.Run, r.Replaces, r.ReplacedBy, r.Reason,
			r.Type, r.Category, r.Fix, r.CreatedAt.UnixMilli(),
		})
		return err
	}, `shelf IN `+shelves, args...)
	return rows, err
}

func lessons(c *op.Call) (rows [][]any, err error) {
	campaigns, err := campaign.All(c)
	if err != nil {
		return nil, err
	}
	numbers := map[string]any{}
	for _, each := range campaigns {
		numbers[each.Name] = each.ID
	}
	records, err := campaign.Lessons(c)
	for _, r := range records {
		var effect any
		if r.Lesson.Effect != nil {
			effect = *r.Lesson.Effect
		}
		rows = append(rows, []any{
			r.ID, numbers[r.Lesson.Campaign], r.Lesson.Family, r.Lesson.Status, effect, r.Lesson.Metric, r.Text, r.Source.Actor, r.CreatedAt.UnixMilli(),
		})
	}
	return rows, err
}

// links leaves out those that touch a note which the caller does not see, as in another worker's notebook.
func links(c *op.Call) ([][]any, error) {
	args := db.Args{c.Project.ID}
	shelves := db.List(&args, note.Shelves(c))
	return db.All(c.Tx, db.Values, `SELECT from_id, to_id, relation, actor, created_at FROM links WHERE project_id = $1
		AND NOT EXISTS (SELECT 1 FROM notes WHERE id IN (from_id, to_id) AND shelf NOT IN `+shelves+`) ORDER BY created_at, from_id, to_id, relation`, args...)
}

// Outline returns a line for each table, with its columns.
func Outline() []string {
	var lines []string
	untyped := strings.NewReplacer(" INTEGER", "", " REAL", "")
	for _, each := range all() {
		lines = append(lines, each.name+" ("+untyped.Replace(each.columns)+")")
	}
	return lines
}
