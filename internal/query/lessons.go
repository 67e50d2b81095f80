package query

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// insert runs an INSERT INTO lessons on the copy, and returns the rows that it added.
func insert(ctx context.Context, scratch *sql.Conn, text string, most int) (Result, error) {
	// A stored lesson has an id, and no row may claim one.
	_, err := scratch.ExecContext(ctx, `CREATE TRIGGER fresh BEFORE INSERT ON lessons WHEN NEW.id IS NOT NULL OR NEW.created_at IS NOT NULL
		BEGIN SELECT RAISE(ABORT, 'Afterword sets the id and created_at of a lesson'); END`)
	if err != nil {
		return Result{}, err
	}
	if _, err := scratch.ExecContext(ctx, text); err != nil {
		return Result{}, err
	}
	added, err := collect(ctx, scratch, `SELECT campaign_id, family, status, effect, metric, body, created_by FROM lessons WHERE id IS NULL ORDER BY rowid`, most)
	if added.Truncated {
		return added, afterword.Errorf(afterword.Invalid, "one statement inserts at most %d lessons; nothing was stored", most)
	}
	return added, err
}

func storeLessons(ctx context.Context, client *afterword.Client, rows [][]any) (Result, error) {
	var request wire.AddLessonsRequest
	for i, row := range rows {
		text := func(column int) string { value, _ := row[column].(string); return value }
		lesson := afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: text(1), Status: text(2), Metric: text(4)}, Body: text(5), Author: text(6)}
		// With no campaign_id a lesson is the project's own: a statement has no way to answer which of several is meant.
		if lesson.Campaign = "0"; row[0] != nil {
			lesson.Campaign = fmt.Sprintf("campaign#%v", row[0])
		}
		if effect, ok := row[3].(float64); ok {
			lesson.Effect = &effect
		} else if row[3] != nil {
			return Result{}, afterword.Errorf(afterword.Invalid, "row %d: the effect %.40q is not a finite number; nothing was stored", i+1, row[3])
		}
		request.Lessons = append(request.Lessons, lesson)
	}
	response, err := wire.AddLessons(ctx, client, request)
	result := Result{Columns: []string{"id", "family", "status"}, Rows: [][]any{}, Lessons: response.Results, Masked: response.Masked}
	for _, each := range response.Results {
		result.Rows = append(result.Rows, []any{each.Note.ID, each.Note.Lesson.Family, each.Note.Lesson.Status})
	}
	return result, err
}
