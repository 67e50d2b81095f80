// Package maintain does the slow work that no hook may do: mining, distilling, pruning and embedding.
// Every step can be cut short and repeated.
package maintain

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/filesync"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/wire"
)

// Report is what one pass did.
type Report struct {
	// Busy says that another pass was under way, so that this one did nothing.
	Busy     bool `json:"busy"`
	Sessions int  `json:"sessions"`
	Learned  int  `json:"learned"`
	Pruned   int  `json:"pruned"`
	Embedded int  `json:"embedded"`
}

// Job is the upkeep of the project that Learner works in. The learner's Warn and Progress must be set.
type Job struct {
	Learner *learn.Learner
	// GitHub learns from the project's pull requests and workflow runs. It is called only if the user enabled that.
	GitHub func(context.Context) error

	report Report
}

// Run makes one pass, unless another process is making one in the same folder. A step that fails does not stop the others.
func (j *Job) Run(ctx context.Context) (Report, error) {
	w := j.Learner.Workspace
	folder := session.Folder(w.Home)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return j.report, err
	}
	lock := flock.New(filepath.Join(folder, fmt.Sprintf("maintain-%.8x.lock", sha256.Sum256([]byte(w.Root)))))
	if free, err := lock.TryLock(); !free {
		return Report{Busy: err == nil}, err
	}
	err := errors.Join(j.steps(ctx), lock.Close())
	j.report.Learned = j.Learner.Report.Added
	// A session that ended meanwhile found the lock taken, and counts on this process.
	if err == nil && len(session.Ended(j.anySession())) > 0 {
		_, err = j.Run(ctx)
	}
	return j.report, err
}

func (j *Job) steps(ctx context.Context) error {
	client, w := j.Learner.Client, j.Learner.Workspace
	waiting, err := wire.VectorStatus(ctx, client)
	if err != nil {
		return err
	}
	track.Tracker{Client: client, Workspace: w, Warn: j.Learner.Warn}.Reap(ctx)
	var failed error
	for _, step := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"learning from sessions", j.learnFromSessions},
		{"recording what hooks left", func(ctx context.Context) error { return session.CatchUp(ctx, j.anySession()) }},
		{"syncing memory files", filesync.Syncer{Client: client, Workspace: w, Warn: j.Learner.Warn}.Refresh},
		{"distilling", j.Learner.MissedRuns},
		{"learning from GitHub", j.learnFromGitHub},
		{"pruning", j.prune},
		{"embedding", func(ctx context.Context) error { return j.embed(ctx, waiting.Missing) }},
	} {
		err := step.run(ctx)
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", step.name, err))
		}
		if ctx.Err() != nil {
			return errors.Join(failed, errors.New("the time ran out; the next `afterword maintain` carries on"))
		}
	}
	return errors.Join(failed, session.Sweep(w.Home))
}

func (j *Job) anySession() session.Session {
	return session.Session{Client: j.Learner.Client, Workspace: j.Learner.Workspace, Warn: j.Learner.Warn}
}

func (j *Job) learnFromSessions(ctx context.Context) (failed error) {
	for _, ended := range session.Ended(j.anySession()) {
		run, events, err := ended.Settle(ctx)
		if err == nil && run.ID != "" {
			j.report.Sessions++
			err = j.Learner.AfterRun(ctx, run, events)
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

func (j *Job) learnFromGitHub(ctx context.Context) error {
	if !j.Learner.Workspace.Config.LearnGitHub {
		return nil
	}
	return j.GitHub(ctx)
}

func (j *Job) prune(ctx context.Context) error {
	pruned, err := j.Learner.Client.Prune(ctx, afterword.PruneRequest{})
	j.report.Pruned += len(pruned.Notes)
	return err
}

// embed counts from the texts that were waiting when the pass began, since each of its writes has embedded a few.
func (j *Job) embed(ctx context.Context, waiting int) error {
	done, err := wire.CatchUp(ctx, j.Learner.Client, j.Learner.Progress("Embedding"))
	left, statusErr := wire.VectorStatus(ctx, j.Learner.Client)
	if statusErr == nil && left.Model != "" {
		done = max(done, waiting-left.Missing)
	}
	j.report.Embedded += done
	return err
}
