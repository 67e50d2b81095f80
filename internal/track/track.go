// Package track is the caller's half of a run: the part that needs the working
// tree, the user's prices or a live process, none of which the engine can see.
package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/filesync"
	"github.com/afterword/afterword/internal/gitcmd"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// maxFiles is how many changed paths a run keeps.
const maxFiles = 1000

// Tracker starts and finishes runs in a workspace.
type Tracker struct {
	Client    *afterword.Client
	Workspace *workspace.Workspace
	// Warn, if set, hears of what could not be measured. That never stops a run from being recorded.
	Warn func(message string)
}

func (t Tracker) warn(format string, args ...any) {
	if t.Warn != nil {
		t.Warn(fmt.Sprintf(format, args...))
	}
}

// Start opens a run from the working tree as it is now, after closing those
// whose process has died and syncing the configured memory files.
func (t Tracker) Start(ctx context.Context, request afterword.StartRunRequest) (afterword.Run, error) {
	t.Reap(ctx)
	if err := (filesync.Syncer{Client: t.Client, Workspace: t.Workspace, Warn: t.Warn}).Refresh(ctx); err != nil {
		t.warn("the memory files were not synced: %v", err)
	}
	request.Branch = cmp.Or(request.Branch, t.Workspace.Branch)
	if request.Baseline == "" && t.Workspace.InRepository {
		var err error
		if request.Baseline, err = changes.Snapshot(ctx, t.Workspace.Root); err != nil {
			t.warn("this run's changes will not be measured: %v", err)
		}
	}
	return t.stored(t.Client.StartRun(ctx, request))
}

func (t Tracker) stored(response afterword.RunResponse, err error) (afterword.Run, error) {
	if response.Masked > 0 {
		t.warn("secrets masked before storing the run: %d", response.Masked)
	}
	return response.Run, err
}

// Finish closes a run with what it changed. A run that had finished keeps the changes that were measured then.
func (t Tracker) Finish(ctx context.Context, request afterword.FinishRunRequest) (afterword.Run, error) {
	before, err := t.Client.ShowRun(ctx, afterword.ShowRunRequest{ID: request.ID})
	if err != nil {
		return afterword.Run{}, err
	}
	if run := before.Run; run.Status == afterword.RunRunning || run.Status == afterword.RunAbandoned && run.Baseline != "" && run.Commit == "" {
		t.Measure(ctx, run.Baseline, &request.RunReport)
	}
	return t.stored(t.Client.FinishRun(ctx, request))
}

// Measure adds to a report the changes since a run's baseline, and the commit and branch that are checked out now.
func (t Tracker) Measure(ctx context.Context, baseline string, report *afterword.RunReport) {
	if !t.Workspace.InRepository {
		return
	}
	// Both fail, and print nothing, where there is no answer: before the first commit, and on a detached HEAD.
	git := gitcmd.Git{Dir: t.Workspace.Root}
	commit, _ := git.Text(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	branch, _ := git.Text(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	report.Commit, report.Branch = cmp.Or(report.Commit, commit), cmp.Or(report.Branch, branch)
	if baseline == "" {
		return
	}
	files, err := changes.Since(ctx, t.Workspace.Root, baseline)
	if _, refused := errors.AsType[*gitcmd.Error](err); refused {
		t.warn("changes were not measured; was the run started in another clone? (%v)", err)
	} else if err != nil {
		t.warn("changes were not measured: %v", err)
	} else {
		report.Changes = new(changes.Summarize(files))
		report.Changes.Files = report.Changes.Files[:min(len(files), maxFiles)]
	}
}

// Usage prices a session with the user's prices: see [Prices.Usage].
func (t Tracker) Usage(session *transcript.Session, model string) []afterword.Usage {
	return Prices(t.Workspace.Config.Prices).Usage(session, model)
}

// Citations returns the note ids in an agent's replies: see [Cited].
func Citations(session *transcript.Session) string {
	var replies strings.Builder
	for _, event := range session.Events {
		if event.Kind == transcript.Reply {
			replies.WriteString(event.Text + "\n")
		}
	}
	return Cited(replies.String())
}

// Cited returns the note ids in an agent's words, for a report. The rest of its words stay
// on this machine, and a brief that it merely repeats cites nothing.
func Cited(words string) string {
	var ids strings.Builder
	for _, id := range wire.NoteIDs(brief.Strip(words)) {
		ids.WriteString(id + " ")
	}
	return ids.String()
}
