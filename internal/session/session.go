// Package session follows one session of an agent from the caller's side: its run, its user's
// statements, and its cycle of failures, edits and fixes. Hooks feed it as things happen, and
// [Replay] feeds it a transcript.
package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn/statement"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// Session is one session of an agent in a workspace.
type Session struct {
	Client           *afterword.Client
	Workspace        *workspace.Workspace
	Agent, ID, Model string
	// Warn hears of what could not be measured.
	Warn func(message string)
}

// Joined reports whether the session is part of a run that someone else started and will finish, such as a loop.
func (s *Session) Joined() bool { return s.Client.Caller().Run != "" }

// Record writes an event, and opens the session's run if it is not open.
func (s *Session) Record(ctx context.Context, event wire.SessionEvent) (wire.SessionEventResponse, error) {
	event.Session, event.Run.Agent, event.Run.Model = s.ID, s.Agent, s.Model
	response, err := wire.RecordSessionEvent(ctx, s.Client, event)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the store is locked or slow, so the event was not recorded: %w", err)
	}
	return response, err
}

func inRun(client *afterword.Client, run string) *afterword.Client {
	caller := client.Caller()
	caller.Run = run
	return client.As(caller)
}

// Snapshot names the state of the working tree, or returns "" if it cannot. It leaves a third of ctx's time for the store.
func (s *Session) Snapshot(ctx context.Context) string {
	if !s.Workspace.InRepository {
		return ""
	}
	ctx, cancel := share(ctx)
	defer cancel()
	tree, err := changes.Snapshot(ctx, s.Workspace.Root)
	if err != nil {
		s.Warn(fmt.Sprintf("changes were not measured: %v", err))
	}
	return tree
}

// share returns a context with two thirds of the time that is left.
func share(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Until(deadline)*2/3)
	}
	return context.WithCancel(ctx)
}

// Paths spells absolute paths as notes do: from the repository's root, unless they are outside it.
func (s *Session) Paths(absolute []string) []string {
	paths := make([]string, len(absolute))
	for i, path := range absolute {
		if resolved, err := s.Workspace.Inside(path); err == nil {
			path = resolved
		}
		paths[i] = relativeTo(s.Workspace.Root, path)
	}
	return paths
}

func relativeTo(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// OwnWords returns a prompt without any brief in it, and nothing for one that a loop wrote.
func OwnWords(prompt string) string {
	if strings.HasPrefix(strings.TrimSpace(prompt), wire.LoopPrompt) {
		return ""
	}
	return strings.TrimSpace(brief.Strip(prompt))
}

// Statements returns the notes that a user's own words call for.
func Statements(ownWords string) []wire.Finding {
	var findings []wire.Finding
	for _, found := range statement.Find(ownWords) {
		findings = append(findings, wire.Finding{
			Draft:   afterword.Draft{Text: found.Text, Kind: afterword.Kind(found.Kind), Quote: found.Quote},
			Channel: wire.ChannelStatement, Proposed: found.Leans, Lasting: true,
		})
	}
	return findings
}

// Report brings the session's run up to date, and finishes it unless the session has joined another's.
// It may be called after every turn. At the session's end, pass maintain: the session is left for
// [Ended] to find, and maintain is called first, so that it can complete a report that runs out of time.
func (s *Session) Report(ctx context.Context, transcriptPath string, maintain func() error) error {
	return s.update(ctx, func(st *state) error {
		st.Transcript, st.Ended, st.Behind = transcriptPath, maintain != nil && !s.Joined(), true
		err := s.save(st)
		if err == nil && st.Ended {
			err = maintain()
		}
		return errors.Join(err, s.report(ctx, st))
	})
}

func (s *Session) report(ctx context.Context, st *state) error {
	tracker := track.Tracker{Client: s.Client, Workspace: s.Workspace, Warn: s.Warn}
	report := afterword.RunReport{Agent: s.Agent, Model: s.Model}
	if read := s.readTranscript(st.Transcript); read != nil {
		report.Model, report.Usage, report.Cited = read.Model, tracker.Usage(read, s.Model), citations(read)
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

// citations returns the words of the agent's replies that hold a note's id.
func citations(read *transcript.Session) string {
	var cited strings.Builder
	for _, event := range read.Events {
		if event.Kind != transcript.Reply {
			continue
		}
		for word := range strings.FieldsSeq(brief.Strip(event.Text)) {
			if strings.Contains(word, "n_") && len(word) < 100 {
				cited.WriteString(word + " ")
			}
		}
	}
	return cited.String()
}
