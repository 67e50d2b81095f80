package campaign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// The statuses of a lesson, in the order in which they are briefed.
const (
	dead      = "dead"
	promising = "promising"
	untested  = "untested"
)

// familyKey is the key of a family's lessons, which makes the newer supersede the older.
func familyKey(family string) string { return note.LessonKeyPrefix + note.Fold(family) }

func selectLessons(c *op.Call, keys string, args ...any) ([]*note.Record, error) {
	condition := `shelf = $1 AND key <> '' AND ` + keys + ` AND state = 'active'` + note.NewestFirst
	records, err := note.Select(c, condition, append([]any{note.ProjectShelf(c.Project.ID)}, args...)...)
	return slices.DeleteFunc(records, func(r *note.Record) bool { return r.Lesson == nil }), err
}

func currentLesson(c *op.Call, family string) (*note.Record, error) {
	records, err := selectLessons(c, `key = $2`, familyKey(family))
	if len(records) == 0 {
		return nil, err
	}
	return records[0], err
}

// Lessons returns the project's current lessons: the dead ends first, and then the newest.
func Lessons(c *op.Call) ([]*note.Record, error) {
	records, err := selectLessons(c, `key > 'lesson:' AND key < 'lesson;'`)
	rank := func(r *note.Record) int { return slices.Index([]string{dead, promising, untested}, r.Lesson.Status) }
	slices.SortStableFunc(records, func(a, b *note.Record) int { return cmp.Compare(rank(a), rank(b)) })
	return records, err
}

func briefableLessons(c *op.Call) ([]*note.Record, error) {
	records, err := Lessons(c)
	return slices.DeleteFunc(records, func(r *note.Record) bool { return !note.Briefable(c, r) }), err
}

// StandingLessons returns the lessons that belong in every brief: the current ones while a campaign is active, else none.
func StandingLessons(c *op.Call) ([]*note.Record, error) {
	if underway, err := Underway(c); err != nil || !underway {
		return nil, err
	}
	return briefableLessons(c)
}

// Underway reports whether the project has an active campaign.
func Underway(c *op.Call) (bool, error) {
	_, found, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM campaigns WHERE project_id = $1 AND stopped_at = 0`, c.Project.ID)
	return found, err
}

func tidyLesson(lesson afterword.Lesson) (_ afterword.Lesson, err error) {
	if lesson.Family, err = oneLine("the family", lesson.Family, maxName); err != nil {
		return lesson, err
	}
	switch lesson.Metric = strings.Join(strings.Fields(lesson.Metric), " "); {
	case lesson.Effect != nil && lesson.Metric == "":
		return lesson, afterword.Errorf(afterword.Invalid, "an effect needs its metric: give both, or neither")
	case lesson.Effect == nil && lesson.Metric != "":
		return lesson, afterword.Errorf(afterword.Invalid, "a metric needs its effect: give both, or neither")
	}
	return lesson, cmp.Or(suggest.OneOf("status", lesson.Status, dead, promising, untested), op.Within("the metric", lesson.Metric, maxName))
}

// writeLesson stores a tidy lesson, unless it is untested and the current one is not. It returns the current one.
func writeLesson(c *op.Call, lesson afterword.Lesson, finding wire.Finding) (record *note.Record, written bool, err error) {
	current, err := currentLesson(c, lesson.Family)
	if err != nil || current != nil && lesson.Status == untested && current.Lesson.Status != untested {
		return current, false, err
	}
	finding.Kind, finding.Key = afterword.KindLesson, familyKey(lesson.Family)
	record, outcome, err := note.Write(c.ForProject(), note.Entry{Finding: finding, Lesson: &lesson, Stated: true})
	if err == nil && outcome != wire.Created {
		// Said again in the same words it keeps its id, but is now later than the candidates that were tried under it.
		err = c.Exec(`UPDATE candidates SET lesson_id = '' WHERE project_id = $1 AND lesson_id = $2`, c.Project.ID, record.ID)
	}
	return record, true, err
}

func addLesson(c *op.Call, request afterword.AddLessonRequest) (response afterword.LessonResponse, err error) {
	lesson, err := tidyLesson(request.Lesson)
	if err != nil {
		return response, err
	}
	if strings.TrimSpace(request.Body) == "" {
		return response, afterword.Errorf(afterword.Invalid, "the lesson's body is empty: say why")
	}
	chosen, err := choose(c, lesson.Campaign)
	if err := cmp.Or(err, op.Within("the author", request.Author, maxName)); err != nil {
		return response, err
	}
	lesson.Campaign = chosen.Name
	record, written, err := writeLesson(c, lesson, wire.Finding{Draft: afterword.Draft{Text: request.Body}, Author: request.Author})
	if err != nil {
		return response, err
	}
	return afterword.LessonResponse{Note: record.Note, Outranked: !written, Masked: c.Masked()}, nil
}

func addLessons(c *op.Call, request wire.AddLessonsRequest) (wire.AddLessonsResponse, error) {
	response := wire.AddLessonsResponse{Masked: c.Masked()}
	for i, lesson := range request.Lessons {
		result, err := addLesson(c, lesson)
		if err != nil {
			return response, fmt.Errorf("row %d: %w", i+1, err)
		}
		response.Results = append(response.Results, result)
	}
	return response, nil
}

func listLessons(c *op.Call, _ wire.None) (afterword.NotesResponse, error) {
	records, err := Lessons(c)
	return afterword.NotesResponse{Notes: note.Public(records)}, err
}
