package github

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// longestRun is how far before a cursor a run may have been created and still be noticed when it fails.
const longestRun = 3 * 24 * time.Hour

// WorkflowRun is one run of a workflow.
type WorkflowRun struct {
	ID        int64     `json:"id"`
	URL       string    `json:"html_url"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	Repo      named     `json:"repository"`
	HeadRepo  named     `json:"head_repository"`
}

// FromFork reports whether the run built a stranger's code, who then chose what its log says.
func (r *WorkflowRun) FromFork() bool {
	return !strings.EqualFold(r.HeadRepo.FullName, r.Repo.FullName)
}

// Job is one job of a workflow run.
type Job struct {
	ID         int64  `json:"id"`
	Name       string `json:"name"`
	URL        string `json:"html_url"`
	Conclusion string `json:"conclusion"`
}

// FailedRuns returns the workflow runs that failed at or after since, oldest first.
// With a zero since it returns the latest ones, at most first.
func (c *Client) FailedRuns(ctx context.Context, since time.Time, first int) ([]WorkflowRun, error) {
	type page struct {
		Runs []WorkflowRun `json:"workflow_runs"`
	}
	var failed []WorkflowRun
	err := pages(ctx, c, "/actions/runs?status=failure&per_page=100", func(p page) bool {
		more := true
		for _, run := range p.Runs {
			// The list is in order of creation, and a run fails later.
			if run.CreatedAt.Add(longestRun).Before(since) {
				more = false
			}
			if since.IsZero() && len(failed) == first {
				return false
			}
			if !run.UpdatedAt.Before(since) {
				failed = append(failed, run)
			}
		}
		return more
	})
	slices.SortStableFunc(failed, func(a, b WorkflowRun) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	return failed, err
}

// FailedJobs returns the jobs that failed in a run's latest attempt.
func (c *Client) FailedJobs(ctx context.Context, run int64) ([]Job, error) {
	var failed []Job
	err := pages(ctx, c, fmt.Sprintf("/actions/runs/%d/jobs?filter=latest&per_page=100", run), func(page struct{ Jobs []Job }) bool {
		failed = append(failed, slices.DeleteFunc(page.Jobs, func(job Job) bool { return job.Conclusion != "failure" })...)
		return true
	})
	return failed, err
}

// Log streams a job's log. The caller closes it.
func (c *Client) Log(ctx context.Context, job int64) (io.ReadCloser, error) {
	response, err := c.get(ctx, c.address(fmt.Sprintf("/actions/jobs/%d/logs", job)))
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}
