package session

import (
	"context"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/wire"
)

// write is one change to the store: an event, failures or a fix. It lies in a file, so its secrets are masked.
type write struct {
	origin
	Event    *wire.SessionEvent `json:"event,omitempty"`
	Failures []faillog.Failure  `json:"failures,omitempty"`
	Fix      *fix               `json:"fix,omitempty"`

	file string
}

// origin is what another process needs to make a write in the name of its hook.
type origin struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Model   string `json:"model,omitempty"`
	Run     string `json:"run,omitempty"`
	Worker  string `json:"worker,omitempty"`
	Dir     string `json:"dir"`
}

func (s *Session) origin() origin {
	caller := s.Client.Caller()
	return origin{Agent: s.Agent, Session: s.ID, Model: s.Model, Run: caller.Run, Worker: caller.Worker, Dir: s.Workspace.Dir}
}

// Result is what the store says to a write.
type Result struct {
	// Repeated says that the window had all that it was shown already, as when an event is delivered twice.
	Repeated bool
	// Statements are those that the agent has not been told of.
	Statements []wire.Statement
	offers     []afterword.Note
}

// Record writes an event, and opens the session's run if it is not open.
func (s *Session) Record(ctx context.Context, event wire.SessionEvent) (Result, error) {
	result, err := s.submit(ctx, eventWrite(event))
	if err != nil || event.Subagent != "" || len(readState(s.statePath()).Untold) == 0 {
		return result, err
	}
	err = s.update(ctx, func(st *state) error {
		result.Statements, st.Untold = append(st.Untold, result.Statements...), nil
		return nil
	})
	return result, err
}

// RecordQuietly is [Session.Record] for a hook that cannot tell the agent of statements.
func (s *Session) RecordQuietly(ctx context.Context, event wire.SessionEvent) error {
	_, err := s.submit(ctx, eventWrite(event))
	return err
}

func eventWrite(event wire.SessionEvent) write {
	mask(&event.Run.Task)
	for i := range event.Statements {
		mask(&event.Statements[i].Text, &event.Statements[i].Quote)
	}
	return write{Event: &event}
}

// tellLater leaves statements that were recorded late to the next [Session.Record].
func (s *Session) tellLater(ctx context.Context, statements []wire.Statement) error {
	if len(statements) == 0 {
		return nil
	}
	return s.update(ctx, func(st *state) error {
		st.Untold = append(st.Untold, statements...)
		return nil
	})
}

func mask(texts ...*string) {
	for _, text := range texts {
		*text, _ = secret.Mask(*text)
	}
}

func maskFailures(failures []faillog.Failure) []faillog.Failure {
	for i := range failures {
		f := &failures[i]
		mask(&f.Summary, &f.Command)
		for _, list := range []*[]string{&f.Lines, &f.Files, &f.Tests} {
			if text, count := secret.Mask(strings.Join(*list, "\n")); count > 0 { // a key has many lines
				*list = strings.Split(text, "\n")
			}
		}
	}
	return failures
}

func (s *Session) apply(ctx context.Context, w write) (Result, error) {
	caller := s.Client.Caller()
	caller.Run, caller.Worker, caller.Channel = w.Run, w.Worker, wire.ChannelHook
	if w.Event != nil {
		recorded, err := w.record(ctx, s.Client.As(caller), *w.Event)
		return Result{Repeated: recorded.Repeated, Statements: recorded.Statements}, err
	}
	client, err := s.enterRun(ctx, w.origin, s.Client.As(caller))
	switch {
	case err != nil:
		return Result{}, err
	case w.Fix != nil:
		return Result{}, s.attach(ctx, client, *w.Fix)
	}
	return s.learnFailures(ctx, client, w)
}

func (o origin) record(ctx context.Context, client *afterword.Client, event wire.SessionEvent) (wire.SessionEventResponse, error) {
	event.Session, event.Run.Agent, event.Run.Model = o.Session, o.Agent, o.Model
	return wire.RecordSessionEvent(ctx, client, event)
}

// enterRun returns the client as part of the run that it has joined, or else of the session's.
func (s *Session) enterRun(ctx context.Context, o origin, client *afterword.Client) (*afterword.Client, error) {
	if o.Run != "" {
		return client, nil
	}
	if run, err := s.run(ctx); err != nil || run.Status == afterword.RunRunning {
		return inRun(client, run.ID), err
	}
	opened, err := o.record(ctx, client, wire.SessionEvent{})
	return inRun(client, opened.Run), err
}

func (s *Session) learnFailures(ctx context.Context, client *afterword.Client, w write) (result Result, err error) {
	learned, err := pitfall.Learn(ctx, client, pitfall.Sighting{Failures: w.Failures, Root: s.Workspace.Root, Dir: w.Dir, InCycle: true})
	if err != nil {
		return result, err
	}
	err = s.update(ctx, func(st *state) error {
		for i, one := range learned.Results {
			st.stored(w.Failures[i], one.Note)
			if one.Offer {
				result.offers = append(result.offers, *one.Note)
			}
		}
		return nil
	})
	return result, err
}

func (s *Session) attach(ctx context.Context, client *afterword.Client, f fix) error {
	_, err := pitfall.Fixed(ctx, client, readState(s.statePath()).pass(f))
	return err
}
