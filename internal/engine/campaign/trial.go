package campaign

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
)

// The verdicts on a candidate.
const (
	keep    = "keep"
	discard = "discard"
	crash   = "crash"
)

const maxTitle = 1 << 10

// trial is a candidate as it is stored.
type trial struct {
	afterword.Candidate
	// LessonID is its family's lesson at the time, unless that was written again since.
	LessonID string `json:"lesson_id,omitempty"`
}

// ideas returns those of the project's ideas that a condition with the parameter $2 selects, oldest first.
func ideas(c *op.Call, condition string, parameter int64) ([]afterword.Idea, error) {
	return db.All(c.Tx, func(row db.Row) (i afterword.Idea, err error) {
		err = row.Scan(&i.ID, &i.CampaignID, &i.Title, &i.Family, &i.CreatedBy, (*db.Time)(&i.CreatedAt))
		return i, err
	}, `SELECT id, campaign_id, title, family, created_by, created_at FROM ideas WHERE project_id = $1 AND `+condition+` ORDER BY id`,
		c.Project.ID, parameter)
}

// trials is ideas for candidates.
func trials(c *op.Call, condition string, parameter int64) ([]trial, error) {
	return db.All(c.Tx, func(row db.Row) (t trial, err error) {
		err = row.Scan(&t.ID, &t.CampaignID, &t.IdeaID, &t.Value, &t.Verdict, &t.Comment, &t.Commit, &t.LessonID, &t.CreatedBy, (*db.Time)(&t.CreatedAt))
		return t, err
	}, `SELECT id, campaign_id, idea_id, value, verdict, comment, commit_sha, lesson_id, created_by, created_at
		FROM candidates WHERE project_id = $1 AND `+condition+` ORDER BY id`, c.Project.ID, parameter)
}

func insertIdea(c *op.Call, i afterword.Idea) error {
	return c.Exec(`INSERT INTO ideas (project_id, id, campaign_id, title, family, created_by, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		c.Project.ID, i.ID, i.CampaignID, i.Title, i.Family, i.CreatedBy, db.Time(i.CreatedAt))
}

func insertTrial(c *op.Call, t trial) error {
	err := c.Exec(`INSERT INTO candidates (project_id, id, campaign_id, idea_id, value, verdict, comment, commit_sha, lesson_id, created_by, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		c.Project.ID, t.ID, t.CampaignID, t.IdeaID, t.Value, t.Verdict, t.Comment, t.Commit, t.LessonID, t.CreatedBy, db.Time(t.CreatedAt))
	if err != nil {
		return err
	}
	kept := db.Flag(t.Verdict == keep)
	return c.Exec(`UPDATE campaigns SET candidates = candidates + 1, kept = kept + $3, head_id = CASE WHEN head_id < $4 THEN $4 ELSE head_id END
		WHERE project_id = $1 AND id = $2`, c.Project.ID, t.CampaignID, kept, kept*t.ID)
}

func tidyIdea(idea afterword.Idea) (afterword.Idea, error) {
	var errTitle, errFamily error
	idea.Title, errTitle = oneLine("the idea's title", idea.Title, maxTitle)
	idea.Family, errFamily = oneLine("the family", idea.Family, maxName)
	return idea, cmp.Or(errTitle, errFamily)
}

func addIdea(c *op.Call, request afterword.AddIdeaRequest) (response afterword.IdeaResponse, err error) {
	idea, err := tidyIdea(afterword.Idea{Title: request.Title, Family: request.Family, CreatedBy: c.Caller.Actor, CreatedAt: c.Now})
	if err != nil {
		return response, err
	}
	chosen, err := requireActive(c, request.Campaign)
	if err != nil {
		return response, err
	}
	idea.CampaignID = chosen.ID
	if idea.ID, err = c.Next(c.Project.ID, "ideas"); err != nil {
		return response, err
	}
	response = afterword.IdeaResponse{Idea: idea, Masked: c.Masked()}
	lesson, err := currentLesson(c, idea.Family)
	if lesson != nil {
		response.Lesson = &lesson.Note
	}
	return response, cmp.Or(err, insertIdea(c, idea))
}

func checkTrial(t trial) error {
	// A difference of two values must stay finite too.
	if t.Value != nil && math.Abs(*t.Value) > math.MaxFloat64/4 {
		return afterword.Errorf(afterword.Invalid, "the value %g is too large", *t.Value)
	}
	return cmp.Or(suggest.OneOf("verdict", t.Verdict, keep, discard, crash), op.Within("the comment", t.Comment, maxTitle))
}

func addCandidate(c *op.Call, request afterword.AddCandidateRequest) (response afterword.CandidateResponse, err error) {
	tried := trial{Candidate: afterword.Candidate{
		IdeaID: request.Idea, Value: request.Value, Verdict: request.Verdict, Comment: strings.Join(strings.Fields(request.Comment), " "),
		Commit: c.Caller.Checkout.Commit, CreatedBy: c.Caller.Actor, CreatedAt: c.Now,
	}}
	if err := checkTrial(tried); err != nil {
		return response, err
	}
	var idea afterword.Idea
	if request.Idea != 0 {
		if idea, tried.LessonID, err = ideaWithLesson(c, request.Idea); err != nil {
			return response, err
		}
		request.Campaign = cmp.Or(request.Campaign, reference(idea.CampaignID))
	}
	chosen, err := requireActive(c, request.Campaign)
	if err != nil {
		return response, err
	}
	if idea.ID != 0 && idea.CampaignID != chosen.ID {
		return response, afterword.Errorf(afterword.Invalid, "idea#%d belongs to %s, not to %s", idea.ID, reference(idea.CampaignID), chosen.Name)
	}
	tried.CampaignID = chosen.ID
	if tried.ID, err = c.Next(c.Project.ID, "candidates"); err != nil {
		return response, err
	}
	response = afterword.CandidateResponse{Candidate: tried.Candidate, Change: change(tried.Candidate, chosen.Head), Masked: c.Masked()}
	return response, insertTrial(c, tried)
}

func ideaWithLesson(c *op.Call, id int64) (idea afterword.Idea, lessonID string, err error) {
	found, err := ideas(c, `id = $2`, id)
	if err != nil {
		return idea, "", err
	}
	if len(found) == 0 {
		return idea, "", afterword.Errorf(afterword.NotFound, "there is no idea#%d; `afterword campaign show` lists the ideas", id)
	}
	lesson, err := currentLesson(c, found[0].Family)
	if lesson != nil {
		lessonID = lesson.ID
	}
	return found[0], lessonID, err
}

// change returns a candidate's value minus the head's, if both were measured.
func change(candidate afterword.Candidate, head *afterword.Candidate) *float64 {
	if candidate.Value == nil || candidate.Verdict == crash || head == nil || head.Value == nil {
		return nil
	}
	// Keep the digits that the two values have, so that 0.93 - 0.91 is 0.02.
	size := max(math.Abs(*candidate.Value), math.Abs(*head.Value), math.SmallestNonzeroFloat64)
	decimals := max(0, 14-int(math.Ceil(math.Log10(size))))
	difference, _ := strconv.ParseFloat(strconv.FormatFloat(*candidate.Value-*head.Value, 'f', decimals, 64), 64)
	return &difference
}
