package connect

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/workspace"
)

// lastChance is the patience that is left after giving up. It lets a store whose writes are stuck answer a read.
const lastChance = 100 * time.Millisecond

// Impatient returns a client that waits as long as patience for all its writes together, and for each read over a
// network. A read of the embedded store is only work, and is not cut short. After giving up it hardly waits again.
//
// A write that it gave up on may still be stored. It is for one goroutine of a process that will soon exit.
// Closing it closes the client that it wraps.
func Impatient(client *afterword.Client, w *workspace.Workspace, patience time.Duration) *afterword.Client {
	return afterword.NewClient(&impatient{
		client: client, embedded: !IsServer(w) && !db.IsPostgres(w.Config.Store), operations: engine.Operations(),
		forRead: patience, forWrites: patience,
	}, client.Caller())
}

type impatient struct {
	client             *afterword.Client
	embedded           bool
	operations         []op.Operation
	forRead, forWrites time.Duration
}

// Close is a write too, since SQLite folds its log into the file. Left undone, that falls to the next process.
func (i *impatient) Close() error {
	err := Within(context.Background(), max(i.forWrites, lastChance), func(context.Context) error { return i.client.Close() })
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return err
}

func (i *impatient) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) (err error) {
	client := i.client.As(caller)
	switch {
	case slices.ContainsFunc(i.operations, func(o op.Operation) bool { return o.Name == operation && o.Writes(caller) }):
		started := time.Now()
		err = callWithin(ctx, max(i.forWrites, lastChance), client, operation, request, response)
		i.forWrites -= time.Since(started)
	case i.embedded:
		err = client.Call(db.WithPatience(ctx, i.forRead), operation, request, response)
	default:
		err = callWithin(ctx, i.forRead, client, operation, request, response)
	}
	if afterword.ErrorCode(err) == afterword.Unavailable || errors.Is(err, context.DeadlineExceeded) {
		i.forRead, i.forWrites = min(i.forRead, lastChance), 0
	}
	return err
}

// callWithin gives the call a response of its own, which it may still fill after the time is up.
func callWithin(ctx context.Context, limit time.Duration, client *afterword.Client, operation string, request, response any) error {
	own := response
	if response != nil {
		own = reflect.New(reflect.TypeOf(response).Elem()).Interface()
	}
	err := Within(ctx, limit, func(ctx context.Context) error { return client.Call(ctx, operation, request, own) })
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the store is slow, away or locked by another process: %w", context.DeadlineExceeded)
	}
	if err == nil && response != nil {
		reflect.ValueOf(response).Elem().Set(reflect.ValueOf(own).Elem())
	}
	return err
}

// Within returns work's error or its panic, or after limit the error of a deadline. Work may then still be going on,
// since a system call such as a disk's sync cannot be cancelled.
func Within(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- work(ctx)
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return ctx.Err()
}
