package learn

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn/distill"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/wire"
)

const (
	miningLimit = 20 * time.Second
	maxDiff     = 200 << 10
	maxKnown    = 20 // notes of each sort that the distiller is told of
)

// AfterRun is the slow learning that follows a run, while the working tree is still as the run left it: mining if
// the run passed, and distilling if the user has a distiller. Events are its steps, where they are known.
func (l *Learner) AfterRun(ctx context.Context, run afterword.Run, events []transcript.Event) error {
	var mined error
	if run.Status == afterword.RunCompleted && l.Workspace.InRepository {
		limited, cancel := context.WithTimeout(ctx, miningLimit)
		defer cancel()
		mined = l.mine(limited, true)
	}
	if due, err := l.dueForDistilling(ctx, run, events); !due {
		return errors.Join(mined, err)
	}
	return errors.Join(mined, l.Distill(ctx, distill.Material{Run: run, Events: events, Diff: l.diff(ctx, run)}))
}

// MissedRuns distils the runs of the last two days that finished with nobody to do so, as through the API.
// An agent's session is left to [Learner.AfterRun], which has its transcript.
func (l *Learner) MissedRuns(ctx context.Context) error {
	const atATime = 3
	if len(l.Workspace.Config.Distiller) == 0 {
		return nil
	}
	recent, err := l.Client.ListRuns(ctx, afterword.ListRunsRequest{Days: 2})
	done := 0
	for _, run := range recent.Runs {
		if run.Session != "" || done == atATime {
			continue
		}
		due, err := l.dueForDistilling(ctx, run, nil)
		if due {
			done, err = done+1, l.Distill(ctx, distill.Material{Run: run})
		}
		if err != nil {
			return err
		}
	}
	return err
}

// dueForDistilling is true again for a session that was resumed, and so has more events than were read.
func (l *Learner) dueForDistilling(ctx context.Context, run afterword.Run, events []transcript.Event) (bool, error) {
	if len(l.Workspace.Config.Distiller) == 0 || run.Status == afterword.RunRunning || run.Status == afterword.RunAbandoned || run.Task == "" && len(events) == 0 {
		return false, nil
	}
	read, err := wire.GetCursor(ctx, l.Client, wire.DistilledCursor(run.ID))
	return err == nil && read <= int64(len(events)), err
}

// diff is a help to the distiller, which can do without it.
func (l *Learner) diff(ctx context.Context, run afterword.Run) string {
	if run.Baseline == "" || !l.Workspace.InRepository {
		return ""
	}
	now, err := changes.Snapshot(ctx, l.Workspace.Root)
	if err != nil {
		return ""
	}
	patch, _ := changes.Diff(ctx, l.Workspace.Root, run.Baseline, now, maxDiff)
	return patch
}

// Distill has the user's distiller read a run, and stores the proposals that hold up.
func (l *Learner) Distill(ctx context.Context, material distill.Material) (err error) {
	if len(l.Workspace.Config.Distiller) == 0 {
		return afterword.Errorf(afterword.Invalid, `there is no distiller: set one under [memory] in config.toml in %s, such as distiller = "claude -p"`, l.Workspace.Home)
	}
	if material.Known, err = l.known(ctx, material.Run); err != nil {
		return err
	}
	material.Events = slices.Clone(material.Events)
	for i := range material.Events {
		event := &material.Events[i]
		event.Text, event.Output = brief.Strip(event.Text), brief.Strip(event.Output)
	}
	result, err := distill.Run(ctx, l.Workspace.Config.Distiller, material)
	if err != nil {
		return err
	}
	for _, dropped := range result.Dropped {
		l.warn("dropped the distiller's note %s", dropped)
	}
	caller := l.Client.Caller()
	caller.Run = material.Run.ID
	inRun := l.Client.As(caller)
	if len(result.Findings) > 0 {
		response, err := wire.Learn(ctx, inRun, l.request(result.Findings))
		if err != nil {
			return err
		}
		l.Report.Add(response)
	}
	return l.advance(ctx, wire.DistilledCursor(material.Run.ID), int64(len(material.Events))+1)
}

func (l *Learner) advance(ctx context.Context, cursor string, position int64) error {
	if l.DryRun {
		return nil
	}
	return wire.AdvanceCursor(ctx, l.Client, wire.Cursor{Name: cursor, Position: position})
}

// known returns the active notes that the run was shown, that it wrote, or that match its task.
func (l *Learner) known(ctx context.Context, run afterword.Run) ([]afterword.Note, error) {
	var notes []afterword.Note
	add := func(note afterword.Note) {
		if note.State == afterword.StateActive && !slices.ContainsFunc(notes, func(n afterword.Note) bool { return n.ID == note.ID }) {
			notes = append(notes, note)
		}
	}
	for _, id := range run.Shown[:min(len(run.Shown), 2*maxKnown)] {
		shown, err := l.Client.Show(ctx, afterword.NoteRequest{ID: id})
		if err != nil && afterword.ErrorCode(err) != afterword.NotFound {
			return nil, err
		}
		add(shown.Note)
	}
	newest, err := l.Client.List(ctx, afterword.ListRequest{Limit: maxKnown})
	if err != nil {
		return nil, err
	}
	for _, note := range newest.Notes {
		if note.Source.Run == run.ID {
			add(note)
		}
	}
	if run.Task == "" {
		return notes, nil
	}
	found, err := l.Client.Recall(ctx, afterword.RecallRequest{Query: run.Task, Limit: maxKnown})
	for _, match := range found.Notes {
		add(match.Note)
	}
	return notes, err
}
