package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
)

// Report brings the session's run up to date after a turn, and finishes it unless the session has joined another's.
func (s *Session) Report(ctx context.Context, transcriptPath string) error {
	if err := s.fallBehind(ctx, transcriptPath, false); err != nil {
		return err
	}
	return s.complete(ctx)
}

// End is the last [Session.Report]. It first leaves the session for [Ended] to find and calls maintain,
// which can then complete a report that the agent cuts short.
func (s *Session) End(ctx context.Context, transcriptPath string, maintain func() error) error {
	if s.Joined() {
		return s.Report(ctx, transcriptPath)
	}
	if err := s.fallBehind(ctx, transcriptPath, true); err != nil {
		return err
	}
	return errors.Join(maintain(), s.complete(ctx))
}

func (s *Session) fallBehind(ctx context.Context, transcriptPath string, ended bool) error {
	return s.update(ctx, func(st *state) error {
		st.Transcript, st.Ended, st.Behind = transcriptPath, ended, true
		return nil
	})
}

// Settle records what the session's hooks could not, and returns its run and its steps.
func (s *Session) Settle(ctx context.Context) (run afterword.Run, events []transcript.Event, err error) {
	var path string
	incomplete := s.complete(ctx)
	err = s.update(ctx, func(st *state) error {
		path, st.Ended, st.Untold = st.Transcript, mayPass(ctx, incomplete), nil
		return incomplete
	})
	if err != nil {
		return run, nil, err
	}
	if read := s.readTranscript(path); read != nil {
		events = read.Events
	}
	run, err = s.run(ctx)
	return run, events, err
}

// complete makes the backlog's writes before it reports, since they reopen the run.
func (s *Session) complete(ctx context.Context) error {
	wrote, err := s.catchUp(ctx)
	if mayPass(ctx, err) {
		return err
	}
	return errors.Join(err, s.update(ctx, func(st *state) error {
		if st.Behind = st.Behind || wrote; !st.Behind {
			return nil
		}
		return s.report(ctx, st)
	}))
}

func (s *Session) report(ctx context.Context, st *state) error {
	tracker := track.Tracker{Client: s.Client, Workspace: s.Workspace, Warn: s.Warn}
	report := afterword.RunReport{Agent: s.Agent, Model: s.Model}
	if read := s.readTranscript(st.Transcript); read != nil {
		report.Model, report.Usage, report.Cited = read.Model, tracker.Usage(read, s.Model), track.Citations(read)
	}
	if s.Joined() {
		_, err := s.Client.UpdateRun(ctx, afterword.UpdateRunRequest{ID: s.Client.Caller().Run, RunReport: report})
		return err
	}
	status := st.status(func() string { return s.Snapshot(ctx) })
	run, err := s.run(ctx)
	// Only a verdict of ours is ours to take back, and that needs the run reopened.
	if err == nil && (run.ID == "" || run.Status == st.Reported && run.Status != status) {
		var started afterword.RunResponse
		started, err = s.Client.StartRun(ctx, afterword.StartRunRequest{Session: s.ID, Agent: s.Agent, Model: s.Model})
		run = started.Run
	}
	if err != nil {
		return err
	}
	if run.Status == afterword.RunFailed {
		status = run.Status
	}
	measuring, cancel := share(ctx)
	defer cancel()
	tracker.Measure(measuring, run.Baseline, &report)
	if _, err := s.Client.FinishRun(ctx, afterword.FinishRunRequest{ID: run.ID, Status: status, RunReport: report}); err != nil {
		return err
	}
	st.Reported, st.Behind = status, run.Baseline != "" && report.Changes == nil
	return nil
}

// run returns the session's own run, which has no id if there is none.
func (s *Session) run(ctx context.Context) (afterword.Run, error) {
	found, err := s.Client.ListRuns(ctx, afterword.ListRunsRequest{Session: s.ID, Limit: 1})
	if len(found.Runs) == 0 {
		return afterword.Run{}, err
	}
	return found.Runs[0], nil
}

// readTranscript returns nil for a session that has written nothing, or that keeps no transcript.
func (s *Session) readTranscript(path string) *transcript.Session {
	if path == "" {
		return nil
	}
	read, err := transcript.ReadFile(path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, transcript.ErrUnrecognized) {
			s.Warn(fmt.Sprintf("usage was not read: %v", err))
		}
		return nil
	}
	return read
}
