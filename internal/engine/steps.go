package engine

import (
	"context"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

func (e *Engine) steps(work job) op.Steps {
	work.writes = false // so that a step only looks its project up
	through := func(transact func(context.Context, func(*db.Tx) error) error) func(context.Context, func(*op.Call) error) error {
		return func(ctx context.Context, step func(*op.Call) error) error {
			return transact(ctx, func(tx *db.Tx) error {
				c, _, err := e.begin(tx, work)
				if err != nil {
					return err
				}
				return step(c)
			})
		}
	}
	return op.Steps{Environment: e.environment, Read: through(e.store.Read), Write: through(e.store.Write)}
}

// afterWrite lets the parts bring what they derive up to date. A hook has no time for that, and leaves it to the
// next writer or to `maintain`.
func (e *Engine) afterWrite(ctx context.Context, work job) {
	if !work.writes || work.dryRun || work.operation.Role == op.RoleRead || work.Caller.Channel == wire.ChannelHook {
		return
	}
	for _, part := range e.table.parts {
		if part.AfterWrite != nil {
			part.AfterWrite(ctx, e.steps(work))
		}
	}
}
