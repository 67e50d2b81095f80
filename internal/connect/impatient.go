package connect

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/workspace"
)

// lastChance is the patience that is left after giving up. It lets a store whose writes are stuck answer a read.
const lastChance = 100 * time.Millisecond

// Impatient returns a client that gives up on a store which shows no life for as long as patience, and that hardly
// waits again after that. It is for one goroutine. Closing it closes the client that it wraps.
func Impatient(client *afterword.Client, w *workspace.Workspace, patience time.Duration) *afterword.Client {
	transport := &impatient{client: client, patience: patience}
	if !IsServer(w) && !db.IsPostgres(w.Config.Store) {
		transport.file = filepath.Join(w.Home, StoreFile)
	}
	return afterword.NewClient(transport, client.Caller())
}

type impatient struct {
	client *afterword.Client
	// file is the embedded store, or "" for one that is reached over a network.
	file     string
	patience time.Duration
}

func (i *impatient) Close() error { return i.client.Close() }

func (i *impatient) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	wait := i.waitForLock
	if i.file == "" {
		wait = i.waitForAnswer
	}
	err := wait(ctx, func(ctx context.Context) error { return i.client.As(caller).Call(ctx, operation, request, response) })
	if afterword.ErrorCode(err) == afterword.Unavailable || errors.Is(err, context.DeadlineExceeded) {
		i.patience = min(i.patience, lastChance)
	}
	return err
}

func (i *impatient) waitForAnswer(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, i.patience)
	defer cancel()
	return call(ctx)
}

// waitForLock does not cut slow work short, and stays in a queue of writers for as long as it moves.
func (i *impatient) waitForLock(ctx context.Context, call func(context.Context) error) error {
	for {
		before := i.lastWrite()
		err := call(db.WithPatience(ctx, i.patience))
		if afterword.ErrorCode(err) != afterword.Unavailable || ctx.Err() != nil || i.lastWrite().Equal(before) {
			return err
		}
	}
}

// lastWrite is when SQLite's log was last written, or the zero time if it is empty.
func (i *impatient) lastWrite() time.Time {
	if info, err := os.Stat(i.file + "-wal"); err == nil && info.Size() > 0 {
		return info.ModTime()
	}
	return time.Time{}
}
