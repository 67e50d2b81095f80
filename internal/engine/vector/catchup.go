package vector

import (
	"context"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/engine/op"
)

// How many texts are embedded at a time. A batch takes about a second; what follows a write, a tenth of that.
const (
	afterWriteBatch  = 16
	transformerBatch = 256
	staticBatch      = 4096
)

func catchUp(ctx context.Context, steps op.Steps) error {
	switch model := steps.Model(); {
	case model == nil:
		return nil
	case model.Static():
		return embedBatch(ctx, steps, model, staticBatch)
	default:
		return embedBatch(ctx, steps, model, transformerBatch)
	}
}

// afterWrite lets a new note be found by its meaning at once.
func afterWrite(ctx context.Context, steps op.Steps) {
	if model := steps.Model(); model != nil {
		if err := embedBatch(ctx, steps, model, afterWriteBatch); err != nil {
			steps.Warn("new notes are found only by their words until `afterword maintain` embeds them: " + err.Error())
		}
	}
}

func embedBatch(ctx context.Context, steps op.Steps, model *embed.Model, limit int) error {
	var texts *batch
	err := steps.Read(ctx, func(c *op.Call) (err error) {
		texts, err = collect(c, model, limit)
		return err
	})
	if err != nil || texts == nil {
		return err
	}
	if err := texts.embed(ctx); err != nil {
		if ctx.Err() == nil {
			steps.Abandon(model, err)
		}
		return ctx.Err()
	}
	return steps.Write(ctx, texts.store)
}
