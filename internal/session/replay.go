package session

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/wire"
)

// Replay learns from a past session what hooks would have: its run, its user's statements, and its
// failures with their fixes. A session that is known already, from hooks or a replay, counts once.
func Replay(ctx context.Context, learner *learn.Learner, past *transcript.Session) error {
	r := replay{learner: learner, past: past, client: learner.Client}
	if !learner.DryRun {
		recorded, err := wire.RecordPastSession(ctx, learner.Client, r.summary())
		if err != nil {
			return err
		}
		r.client = inRun(learner.Client, recorded.Run.ID)
	}
	for _, event := range past.Events {
		if err := r.step(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

type replay struct {
	learner *learn.Learner
	past    *transcript.Session
	client  *afterword.Client
	cycle   cycle
}

// noTree stands for a snapshot: the working tree of that time is gone.
func noTree() string { return "" }

func (r *replay) summary() wire.PastSession {
	past := r.past
	run := afterword.StartRunRequest{Agent: past.Agent, Model: past.Model, Branch: past.Branch, Session: past.ID}
	var c cycle
	for _, event := range past.Events {
		switch event.Kind {
		case transcript.Prompt:
			run.Task = cmp.Or(run.Task, Task(OwnWords(event.Text)))
		case transcript.Edit:
			c.edited(r.paths(event))
		case transcript.Command:
			c.checked(r.judge(event), noTree)
		}
	}
	run.Session = cmp.Or(run.Session, digest(past.Started.String(), run.Task, past.FinalText))
	usage := track.Tracker{Workspace: r.learner.Workspace}.Usage(past, "")
	return wire.PastSession{Run: run, Started: past.Started, Finished: past.Ended, Status: c.status(noTree), Usage: usage}
}

// root is the repository as the session knew it.
func (r *replay) root() string {
	if _, err := r.learner.Workspace.Inside(r.past.Dir); err == nil {
		return r.learner.Workspace.Root
	}
	return r.past.Dir
}

func (r *replay) paths(event transcript.Event) (paths []string) {
	for _, path := range event.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.past.Dir, path)
		}
		paths = append(paths, relativeTo(r.root(), path))
	}
	return paths
}

func (r *replay) judge(event transcript.Event) outcome {
	if event.ExitCode == transcript.UnknownExit {
		return outcome{} // refused, or never finished
	}
	return judge(Command{Line: event.Text, Output: event.Output, Exit: event.ExitCode}, r.root())
}

func (r *replay) request(findings []wire.Finding, event transcript.Event) wire.LearnRequest {
	for i := range findings {
		findings[i].At, findings[i].Ref = event.Time, r.learner.Ref
	}
	return wire.LearnRequest{Findings: findings, DryRun: r.learner.DryRun}
}

func (r *replay) step(ctx context.Context, event transcript.Event) error {
	switch event.Kind {
	case transcript.Edit:
		r.cycle.edited(r.paths(event))
	case transcript.Prompt:
		if statements := Statements(OwnWords(event.Text)); len(statements) > 0 {
			learned, err := wire.Learn(ctx, r.client, r.request(statements, event))
			r.learner.Report.Add(learned)
			return err
		}
	case transcript.Command:
		if o := r.judge(event); o.passed {
			return r.attachFixes(ctx, r.cycle.passed(o))
		} else if len(o.failures) > 0 {
			return r.learnFailures(ctx, o)
		}
	}
	return nil
}

func (r *replay) learnFailures(ctx context.Context, o outcome) error {
	sighting := pitfall.Sighting{Failures: o.failures, Root: r.learner.Workspace.Root, Ref: r.learner.Ref, InCycle: true, DryRun: r.learner.DryRun}
	learned, err := pitfall.Learn(ctx, r.client, sighting)
	response := wire.LearnResponse{Masked: learned.Masked}
	for i, result := range learned.Results {
		response.Results = append(response.Results, wire.Learned{Note: result.Note, Outcome: result.Outcome})
		// A fix that is there may be newer, or measured by git.
		if result.Note != nil && result.Note.Fix == "" && !r.learner.DryRun {
			r.cycle.stored(o.failures[i], result.Note)
		}
	}
	r.learner.Report.Add(response)
	r.cycle.failed(o, noTree)
	return err
}

func (r *replay) attachFixes(ctx context.Context, closed []openFailure) error {
	for _, failure := range closed {
		fixed, err := pitfall.Fixed(ctx, r.client, r.cycle.pass(failure.fix))
		if err != nil {
			return err
		}
		for _, fingerprint := range failure.Fingerprints {
			delete(r.cycle.Notes, fingerprint)
		}
		for _, note := range fixed {
			r.learner.Report.Add(wire.LearnResponse{Results: []wire.Learned{{Note: &note, Outcome: wire.Unchanged}}})
		}
	}
	return nil
}
