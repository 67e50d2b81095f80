package cli

import (
	"context"
	"runtime/debug"

	"github.com/afterword/afterword/internal/wire"
)

// embedBacklog gives vectors to what lacks them, with progress, and returns how many it gave. It follows work that has
// already succeeded, and words still find everything, so a failure is only a warning.
func (a *app) embedBacklog(ctx context.Context) int {
	debug.FreeOSMemory() // what a large import left behind would otherwise be added to the model
	done, err := wire.CatchUp(ctx, a.client, a.progress("Embedding (safe to stop; `afterword maintain` carries on)"))
	if err != nil {
		a.warn("some notes are found only by their words until `afterword maintain` embeds them: " + err.Error())
	}
	return done
}
