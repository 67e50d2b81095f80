package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/github"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/learn/review"
	"github.com/afterword/afterword/internal/wire"
)

// The first catching-up goes back this far. Each later one takes all that is new.
const (
	firstPulls = 30
	firstRuns  = 10
)

const maxJobs = 5 // of one workflow run: the jobs of a matrix mostly fail alike

// GitHubOptions says which repository to read, and as whom.
type GitHubOptions struct {
	Environment github.Environment
	// Repo is [HOST/]OWNER/NAME. The default is the workspace's remote.
	Repo string
	// Since, if set, is where to start, in place of where the last time ended.
	Since time.Time
}

func (l *Learner) connect(ctx context.Context, options GitHubOptions) (*github.Client, error) {
	name := cmp.Or(options.Repo, l.Workspace.Remote)
	if name == "" {
		return nil, afterword.Errorf(afterword.Invalid, "this project has no hosted remote: name its repository with --repo OWNER/NAME")
	}
	repo, err := github.ParseRepo(name, options.Environment.Getenv("GH_HOST"))
	if err != nil {
		return nil, afterword.Errorf(afterword.Invalid, "%v, with --repo", err)
	}
	return github.Connect(ctx, repo, options.Environment)
}

// PullRequest learns from the reviews of one pull request, merged or not.
func (l *Learner) PullRequest(ctx context.Context, options GitHubOptions, number int) error {
	client, err := l.connect(ctx, options)
	if err != nil {
		return err
	}
	return l.pull(ctx, client, github.Pull{Number: number})
}

// pull takes a pull request of which at least the number is known.
func (l *Learner) pull(ctx context.Context, client *github.Client, pull github.Pull) error {
	text, err := client.Reviews(ctx, pull.Number)
	if err != nil {
		return err
	}
	remarks, err := review.Parse(text)
	if err != nil {
		return fmt.Errorf("the reviews of pull request %d: %w", pull.Number, err)
	}
	approvals, err := l.digest(ctx, remarks, func(login string) (bool, error) { return client.CanWrite(ctx, login) })
	if err != nil || len(approvals) == 0 {
		return err
	}
	if pull.URL == "" {
		if pull, err = client.Pull(ctx, pull.Number); err != nil && !github.Unavailable(err) {
			return err
		}
	}
	last := approvals[len(approvals)-1]
	return l.approve(ctx, wire.ApproveRequest{
		URL: cmp.Or(pull.URL, last.PullURL), Branch: pull.OwnBranch(), Commits: []string{pull.Head.Commit, last.Commit},
		Opened: pull.CreatedAt, Merged: pull.MergedAt,
	})
}

// GitHub catches up on the pull requests that were merged, and the workflow runs that failed, since the last time.
// It moves its cursors after each one, so that after a failure the next time goes on from there.
func (l *Learner) GitHub(ctx context.Context, options GitHubOptions) error {
	client, err := l.connect(ctx, options)
	if err != nil {
		return err
	}
	err = catchUp(ctx, l, feed[github.Pull]{
		stage: "Pull requests", cursor: "pulls:" + client.Repo.String(), since: options.Since,
		list:  func(since time.Time) ([]github.Pull, error) { return client.MergedPulls(ctx, since, firstPulls) },
		time:  func(pull github.Pull) time.Time { return pull.UpdatedAt },
		learn: func(pull github.Pull) error { return l.pull(ctx, client, pull) },
	})
	if err != nil {
		return err
	}
	err = catchUp(ctx, l, feed[github.WorkflowRun]{
		stage: "Failed runs", cursor: "workflows:" + client.Repo.String(), since: options.Since,
		list:  func(since time.Time) ([]github.WorkflowRun, error) { return client.FailedRuns(ctx, since, firstRuns) },
		time:  func(run github.WorkflowRun) time.Time { return run.UpdatedAt },
		learn: func(run github.WorkflowRun) error { return l.workflowRun(ctx, client, run) },
	})
	if github.Unavailable(err) { // a token for pull requests alone is a fair choice
		l.warn("failed workflow runs were not read: %v", err)
		return nil
	}
	return err
}

func (l *Learner) workflowRun(ctx context.Context, client *github.Client, run github.WorkflowRun) error {
	if run.FromFork() {
		return nil
	}
	jobs, err := client.FailedJobs(ctx, run.ID)
	if err != nil {
		return err
	}
	for _, job := range jobs[:min(len(jobs), maxJobs)] {
		failures, err := l.jobFailures(ctx, client, job)
		if github.Unavailable(err) && client.HasToken() || errors.Is(err, faillog.ErrNotText) || errors.Is(err, faillog.ErrTooLarge) {
			l.warn("passed over the log of %s: %v", cmp.Or(job.URL, job.Name), err)
			continue
		} else if github.Broken(err) { // one log can stay so for good, and must not hold up the rest
			return postponedError{err}
		} else if err != nil {
			return err
		}
		learned, err := pitfall.Learn(ctx, l.Client, pitfall.Sighting{
			Failures: failures, Root: l.Workspace.Root, Ref: cmp.Or(job.URL, run.URL, l.Ref), DryRun: l.DryRun,
			Occasion: fmt.Sprintf("%s run %d", client.Repo, run.ID),
		})
		if err != nil {
			return err
		}
		response := wire.LearnResponse{Masked: learned.Masked}
		for _, result := range learned.Results {
			response.Results = append(response.Results, wire.Learned{Note: result.Note, Outcome: result.Outcome})
		}
		l.Report.Add(response)
	}
	return nil
}

func (l *Learner) jobFailures(ctx context.Context, client *github.Client, job github.Job) ([]faillog.Failure, error) {
	log, err := client.Log(ctx, job.ID)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return faillog.Read(log, faillog.Options{Failed: true, Root: l.Workspace.Root})
}
