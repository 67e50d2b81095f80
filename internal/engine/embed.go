package engine

import (
	"context"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/vector"
	"github.com/afterword/afterword/internal/wire"
)

// How many texts are embedded at a time. A batch takes about a second; what follows a write, a tenth of that.
const (
	afterWriteBatch  = 16
	transformerBatch = 256
	staticBatch      = 4096
)

// embedOnRequest does the work of the embed operation, which cannot be done within one transaction
// without keeping other writers waiting.
func (e *Engine) embedOnRequest(ctx context.Context, work job) error {
	if work.Operation != wire.EmbedOperation {
		return nil
	}
	switch model := e.environment.Model(); {
	case model == nil:
		return nil
	case model.Static():
		return e.embedBatch(ctx, work, model, staticBatch)
	default:
		return e.embedBatch(ctx, work, model, transformerBatch)
	}
}

// embedAfterWrite lets a new note be found by its meaning at once. A hook has no time for that, and leaves it to the
// next writer or to `maintain`. The write is committed, so a failure here must not be reported as its failure.
func (e *Engine) embedAfterWrite(ctx context.Context, work job) {
	if !work.writes || work.operation.Role == op.RoleRead || work.Caller.Channel == wire.ChannelHook {
		return
	}
	if model := e.environment.Model(); model != nil {
		if err := e.embedBatch(ctx, work, model, afterWriteBatch); err != nil {
			e.environment.Warn("new notes are found only by their words until `afterword maintain` embeds them: " + err.Error())
		}
	}
}

func (e *Engine) embedBatch(ctx context.Context, work job, model *embed.Model, limit int) error {
	work.writes = false // vectors are derived, so storing them neither makes a project nor marks its day
	within := func(do func(*op.Call) error) func(*db.Tx) error {
		return func(tx *db.Tx) error {
			c, _, err := e.begin(tx, work)
			if err != nil {
				return err
			}
			return do(c)
		}
	}
	var batch *vector.Batch
	err := e.store.Read(ctx, within(func(c *op.Call) (err error) {
		batch, err = vector.Collect(c, model, limit)
		return err
	}))
	if err != nil || batch == nil {
		return err
	}
	if err := batch.Embed(ctx); err != nil {
		if ctx.Err() == nil {
			e.environment.Abandon(model, err)
		}
		return ctx.Err()
	}
	return e.store.Write(ctx, within(batch.Store))
}
