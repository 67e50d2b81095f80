package db

import (
	"context"
	"time"
)

// patience is how long a transaction waits for others before it gives up.
const patience = time.Minute

type patienceKey struct{}

// WithPatience changes how long the transactions under ctx wait for others. Unlike a deadline, it does not
// stop one that is merely slow.
func WithPatience(ctx context.Context, wait time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, wait)
}

func patienceOf(ctx context.Context) time.Duration {
	if wait, ok := ctx.Value(patienceKey{}).(time.Duration); ok {
		return wait
	}
	return patience
}
