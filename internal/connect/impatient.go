package connect

import (
	"context"
	"errors"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/workspace"
)

// Impatient returns a client that waits no longer than patience for a locked file or for an answer from afar, and that
// does not wait again once it has given up. It is for one goroutine. Closing it closes the client that it wraps.
func Impatient(client *afterword.Client, w *workspace.Workspace, patience time.Duration) *afterword.Client {
	remote := IsServer(w) || db.IsPostgres(w.Config.Store)
	return afterword.NewClient(&impatient{client: client, remote: remote, patience: patience}, client.Caller())
}

type impatient struct {
	client   *afterword.Client
	remote   bool
	patience time.Duration
}

func (i *impatient) Close() error { return i.client.Close() }

func (i *impatient) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	// A file says when it is locked, so that slow work on it need not be cut short. A silent peer says nothing.
	if ctx = db.WithPatience(ctx, i.patience); i.remote {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, i.patience)
		defer cancel()
	}
	err := i.client.As(caller).Call(ctx, operation, request, response)
	if afterword.ErrorCode(err) == afterword.Unavailable || errors.Is(err, context.DeadlineExceeded) {
		i.patience = min(i.patience, lastChance)
	}
	return err
}

// lastChance still lets a store whose writes are stuck answer a read.
const lastChance = 100 * time.Millisecond
