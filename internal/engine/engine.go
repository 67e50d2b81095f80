// Package engine runs operations: it authorises each, masks its secrets, and gives it one transaction.
// It never touches git, the working tree or the network: callers send contents.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/engine/team"
	"github.com/afterword/afterword/internal/wire"
)

// Options say where an engine keeps its data. Only Store is required.
type Options struct {
	// Store is the path of a SQLite file, or a postgres:// URL.
	Store string
	Now   func() time.Time
	// Home, Getenv and Warn are as in [op.Environment].
	Home   string
	Getenv func(string) string
	Warn   func(string)
	// Events are the types of event to keep for a webhook.
	Events []string
	// ShortLived is for a process that ends soon: see [db.DB.KeepOpen].
	ShortLived bool
}

// Engine is one open store. It is safe for concurrent use.
type Engine struct {
	store       *db.DB
	table       *table
	now         func() time.Time
	environment *op.Environment
	events      []string
	// streams leaves connections for other calls: one that streams keeps its own for as long as its reader takes.
	streams *semaphore.Weighted
}

const mostStreams = 2

// Open returns an engine. The store is made, or migrated, by the first operation.
func Open(options Options) (*Engine, error) {
	store, err := db.Open(options.Store)
	if err != nil {
		return nil, err
	}
	if options.ShortLived {
		store.KeepOpen()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	environment := &op.Environment{Home: options.Home, StorePath: store.Path(), Getenv: options.Getenv, Warn: options.Warn}
	return &Engine{
		store: store, table: newTable(), now: options.Now, environment: environment, events: options.Events, streams: semaphore.NewWeighted(mostStreams),
	}, nil
}

// Close closes the store.
func (e *Engine) Close() error {
	e.environment.Close()
	return e.store.Close()
}

// Invocation is one call as a door received it.
type Invocation struct {
	Principal op.Principal
	Caller    afterword.Caller
	Operation string
	// Body is the request alone, as JSON.
	Body []byte
	// Key, if set, makes a write that is sent again with the same key return its first response, and change nothing.
	Key string
	// Emit, if set, takes the lines of an operation that streams, which its response then lacks.
	Emit func(line []byte) error
}

// job is an invocation that has been authorised and decoded.
type job struct {
	Invocation
	operation op.Operation
	request   any
	settings  op.Settings
	writes    bool
	dryRun    bool
	masked    int
}

// Invoke runs an operation, and returns a pointer to its response.
func (e *Engine) Invoke(ctx context.Context, invocation Invocation) (any, error) {
	work, err := e.admit(invocation)
	if err != nil {
		return nil, err
	}
	if work.operation.Streams {
		if err := e.streams.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer e.streams.Release(1)
	}
	if prepare := work.operation.Prepare; prepare != nil {
		if err := prepare(ctx, e.steps(work)); err != nil {
			return nil, err
		}
	}
	response, effects, err := e.transact(ctx, work, true)
	if errors.Is(err, errStray) {
		e.absorbStray(ctx, work)
		response, effects, err = e.transact(ctx, work, false)
	}
	if err == nil && effects.Scrub {
		err = e.scrub(ctx)
	}
	if err != nil {
		return nil, err
	}
	e.afterWrite(ctx, work)
	fillLists(reflect.ValueOf(response))
	return response, nil
}

func (e *Engine) admit(invocation Invocation) (work job, err error) {
	work.Invocation = invocation
	if work.operation, err = e.table.find(invocation.Operation); err != nil {
		return work, err
	}
	work.request = reflect.New(work.operation.Request).Interface()
	malformed := op.DecodeRequest(work.Body, work.request)
	work.dryRun = op.DryRun(work.request)
	needed := work.operation.Role
	if work.dryRun && needed == op.RoleWrite {
		needed = op.RoleRead
	}
	if err := cmp.Or(work.Principal.Require(needed, work.Operation), malformed); err != nil {
		return work, err
	}
	if work.settings, err = op.ResolveSettings(work.Caller.Settings); err != nil {
		return work, err
	}
	caller := &work.Caller
	caller.Actor = cmp.Or(work.Principal.Name, caller.Actor, "unknown")
	caller.Channel = cmp.Or(caller.Channel, wire.ChannelAPI)
	op.Sanitize(caller)
	if work.writes = work.operation.Writes(*caller) && (work.dryRun || work.Principal.Has(op.RoleWrite)); work.writes {
		work.masked = op.Sanitize(work.request)
	} else {
		op.MakeStorable(work.request)
	}
	return work, checkNames(*caller)
}

// checkNames keeps what goes into keys and indexes within the size that PostgreSQL allows their entries.
func checkNames(caller afterword.Caller) error {
	const name, path = 256, 2 << 10
	checkout := caller.Checkout
	if strings.Contains(caller.Project, "://") || strings.HasPrefix(caller.Project, "git@") {
		// It would silently be a project of its own.
		return afterword.Errorf(afterword.Invalid, "the project %.200q is a URL: give a repository as host/owner/repo, as `afterword project` shows it", caller.Project)
	}
	return cmp.Or(
		op.Within("the project's name", caller.Project, path), op.Within("the project's name", checkout.Name, name),
		op.Within("the org", caller.Org, name), op.Within("the actor", caller.Actor, name), op.Within("the channel", caller.Channel, name),
		op.Within("the run's id", caller.Run, name), op.Within("the worker's name", caller.Worker, name),
		op.Within("the remote", checkout.Remote, path), op.Within("the folder", checkout.Folder, path), op.Within("the branch", checkout.Branch, path),
		op.Within("the commit", checkout.Commit, name), op.Within("the root commit", checkout.RootCommit, name),
	)
}

var (
	errDiscarded = errors.New("the call is to be rolled back")
	errStray     = errors.New("the checkout has memory under an older key")
)

func (e *Engine) transact(ctx context.Context, work job, mindStrays bool) (response any, effects op.Effects, err error) {
	run := e.store.Read
	if work.writes {
		run = e.store.Write
	}
	err = run(ctx, func(tx *db.Tx) error {
		c, resolved, err := e.begin(tx, work)
		if err != nil {
			return err
		}
		if mindStrays && resolved.Stray.ID != "" && mayAbsorb(c, resolved.Stray) {
			return errStray
		}
		if response, err = handle(c, work); err != nil {
			return err
		}
		if effects = c.Effects(); effects.Discard || work.dryRun {
			return errDiscarded
		}
		if !work.writes {
			return nil
		}
		return e.finishWrite(c)
	})
	if errors.Is(err, errDiscarded) {
		return response, op.Effects{}, nil
	}
	return response, effects, err
}

func handle(c *op.Call, work job) (any, error) {
	if work.writes && work.Key != "" {
		return team.Once(c, work.operation, work.Key, work.Body, work.request)
	}
	return work.operation.Handle(c, work.request)
}

// finishWrite stores what follows from a handler's work, in its transaction.
func (e *Engine) finishWrite(c *op.Call) error {
	for _, event := range c.Effects().Events {
		if slices.Contains(e.events, event.Type) {
			if err := team.Enqueue(c, event); err != nil {
				return err
			}
		}
	}
	return c.Index.Flush()
}

// begin finds the caller's project, and for a write stores and locks it.
func (e *Engine) begin(tx *db.Tx, work job) (c *op.Call, resolved project.Resolution, err error) {
	now, trusted := e.now().UTC().Truncate(time.Millisecond), !work.Principal.Limited()
	entering := work.writes && !work.operation.WholeStore
	if entering {
		resolved, err = project.Ensure(tx, work.Caller, trusted, now)
	} else {
		resolved, err = project.Resolve(tx, work.Caller, trusted)
	}
	if err != nil {
		return nil, resolved, err
	}
	if unnamed := resolved.Project.Name == ""; !unnamed || !work.operation.WholeStore {
		if err := work.Principal.RequireResolved(work.Caller, resolved); err != nil {
			return nil, resolved, err
		}
	}
	if entering && !work.operation.Housekeeping {
		err = project.MarkActive(tx, resolved.Project.ID, now)
	}
	c = op.Call{
		Tx: tx, Now: now, Caller: work.Caller, Principal: work.Principal, Settings: work.settings, Project: resolved.Project, Environment: e.environment, Emit: work.Emit,
	}.Begin(work.masked)
	return c, resolved, err
}

func (e *Engine) scrub(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := e.store.Scrub(ctx); err != nil {
		return fmt.Errorf("it is deleted, but traces may remain in the database's files until you purge it again: %w", err)
	}
	return nil
}
