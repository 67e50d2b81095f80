package run

import (
	"cmp"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// maxSilence is how long a run may go without a sign of life before it counts as abandoned.
const maxSilence = 24 * time.Hour

// Start opens a run. For a session that has one it returns that, reopened if it had finished.
func Start(c *op.Call, request afterword.StartRunRequest) (afterword.RunResponse, error) {
	request.Task, request.TaskType = strings.TrimSpace(request.Task), TidyType(request.TaskType)
	if request.Session != "" {
		request.Task = opening(request.Task)
	} else if request.Task == "" {
		return afterword.RunResponse{}, afterword.Errorf(afterword.Invalid, "the run has no task: say what it is to do")
	}
	r, err := ofSession(c, request.Session)
	if err != nil {
		return afterword.RunResponse{}, err
	}
	switch {
	case r == nil:
		r = &record{projectID: c.Project.ID, resumedAt: c.Now}
		r.Run = afterword.Run{ID: db.NewID("r"), Status: afterword.RunRunning, Actor: c.Caller.Actor, Session: request.Session, StartedAt: c.Now}
		err = abandonSilent(c)
	case r.Status != afterword.RunRunning:
		err = r.reopen(c, request.Baseline)
	}
	r.Task, r.TaskID, r.TaskType = cmp.Or(r.Task, request.Task), cmp.Or(r.TaskID, request.TaskID), cmp.Or(r.TaskType, request.TaskType)
	r.Agent, r.Model = cmp.Or(r.Agent, request.Agent), cmp.Or(r.Model, request.Model)
	r.Baseline, r.Branch = cmp.Or(r.Baseline, request.Baseline), cmp.Or(r.Branch, request.Branch, c.Caller.Checkout.Branch)
	if err != nil {
		return afterword.RunResponse{}, err
	}
	return r.commit(c)
}

// TidyType spells a task type as it is stored, so that "Bugfix" and "bugfix" are one.
func TidyType(taskType string) string { return strings.ToLower(strings.TrimSpace(taskType)) }

// opening keeps the start of a session's prompt as its task: a prompt has no limit, and is not ours to refuse.
func opening(prompt string) string {
	const limit = 2 << 10
	if len(prompt) <= limit {
		return prompt
	}
	return strings.ToValidUTF8(prompt[:limit], "") + "…"
}

func ofSession(c *op.Call, session string) (*record, error) {
	if session == "" {
		return nil, nil
	}
	// The concatenation keeps SQLite from choosing the index by project.
	found, err := selectRecords(c.Tx, `session <> '' AND session = $1 AND project_id || '' = $2 ORDER BY started_at DESC, id LIMIT 1`, session, c.Project.ID)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// reopen resumes a run. With a new baseline, what others changed during the pause is not counted as the run's.
func (r *record) reopen(c *op.Call, baseline string) error {
	r.Status, r.FinishedAt, r.resumedAt = afterword.RunRunning, time.Time{}, c.Now
	if baseline == "" || baseline == r.Baseline {
		return nil
	}
	r.Baseline, r.earlierAdded, r.earlierRemoved = baseline, r.LinesAdded, r.LinesRemoved
	return c.Exec(`UPDATE run_files SET earlier = 1 WHERE run_id = $1`, r.ID)
}

func (r *record) stop(status afterword.RunStatus, at time.Time) {
	if r.Status == afterword.RunRunning {
		r.DurationMS += max(at.Sub(r.resumedAt).Milliseconds(), 0)
		r.FinishedAt = at
	}
	r.Status = status
}

// commit checks and saves a run that has just shown life, and returns it.
func (r *record) commit(c *op.Call) (afterword.RunResponse, error) {
	r.activeAt = c.Now
	if err := checkTexts(r.Run); err != nil {
		return afterword.RunResponse{}, err
	}
	if err := r.save(c.Tx); err != nil {
		return afterword.RunResponse{}, err
	}
	return r.response(c)
}

func (r *record) response(c *op.Call) (afterword.RunResponse, error) {
	runs, err := present(c.Tx, r)
	if err != nil {
		return afterword.RunResponse{}, err
	}
	return afterword.RunResponse{Run: runs[0], Masked: c.Masked()}, nil
}

// Update adds a report to a run.
func Update(c *op.Call, request afterword.UpdateRunRequest) (afterword.RunResponse, error) {
	r, err := own(c, request.ID)
	if err == nil {
		err = r.apply(c, request.RunReport)
	}
	if err == nil {
		err = r.giveEvidence(c)
	}
	if err != nil {
		return afterword.RunResponse{}, err
	}
	return r.commit(c)
}

// Finish closes a run. Finishing it again adds the report, and can give it a verdict but not take one away.
func Finish(c *op.Call, request afterword.FinishRunRequest) (response afterword.RunResponse, err error) {
	err = suggest.OneOf("status", request.Status, afterword.RunCompleted, afterword.RunFailed, afterword.RunEnded, afterword.RunAbandoned)
	if err != nil {
		return response, err
	}
	r, err := own(c, request.ID)
	if err != nil {
		return response, err
	}
	before := r.Status
	if err := r.settle(c, request); err != nil {
		return response, err
	}
	if response, err = r.commit(c); err != nil || r.Status == before {
		return response, err
	}
	c.Announce(op.EventRunFinished, response.Run)
	if c.Caller.Channel != wire.ChannelHook { // too slow for a hook, whose session ends with maintenance
		_, err = note.Prune(c)
	}
	return response, err
}

func (r *record) settle(c *op.Call, request afterword.FinishRunRequest) error {
	switch status := request.Status; {
	case r.hasVerdict() && isVerdict(status) && status != r.Status:
		return afterword.Errorf(afterword.Conflict, "run %s is already %s, and its notes were judged by that: start a new run for a new try", r.ID, r.Status)
	case r.Status != afterword.RunRunning && !isVerdict(status):
	case status == afterword.RunAbandoned && request.Changes == nil && len(request.Usage) == 0:
		r.stop(status, r.activeAt) // found dead, perhaps days later
	default:
		r.stop(status, c.Now)
	}
	if err := r.apply(c, request.RunReport); err != nil {
		return err
	}
	return r.giveEvidence(c)
}

// abandonSilent closes the project's runs that have shown no sign of life for a day.
func abandonSilent(c *op.Call) error {
	silent, err := selectRecords(c.Tx, `status = 'running' AND project_id = $1 AND active_at < $2`, c.Project.ID, db.Time(c.Now.Add(-maxSilence)))
	for _, r := range silent {
		r.stop(afterword.RunAbandoned, r.activeAt)
		if err := r.save(c.Tx); err != nil {
			return err
		}
	}
	return err
}
