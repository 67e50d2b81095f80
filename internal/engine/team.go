package engine

import (
	"context"
	"time"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/team"
)

// Ping checks that the store can be read, and makes or migrates it if need be.
func (e *Engine) Ping(ctx context.Context) error {
	return e.store.Read(ctx, func(*db.Tx) error { return nil })
}

// Authenticate returns the holder of a token. Nothing is cached, so a revoked token ends at once on every server.
func (e *Engine) Authenticate(ctx context.Context, secret string) (principal op.Principal, err error) {
	err = e.store.Glance(ctx, func(tx *db.Tx) (err error) {
		principal, err = team.Authenticate(tx, secret)
		return err
	})
	return principal, err
}

// ExpireReceipts forgets the writes that are too old to be retried.
func (e *Engine) ExpireReceipts(ctx context.Context) error {
	return e.store.Write(ctx, func(tx *db.Tx) error { return team.ExpireReceipts(tx, e.now()) })
}

// ClaimEvent returns an event that is due, if there is one, and keeps it from other senders for the lease.
func (e *Engine) ClaimEvent(ctx context.Context, lease time.Duration) (delivery team.Delivery, found bool, err error) {
	look := func(tx *db.Tx) (err error) {
		delivery, found, err = team.Due(tx, e.now())
		return err
	}
	if err := e.store.Glance(ctx, look); err != nil || !found {
		return delivery, false, err
	}
	err = e.store.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Lock("outbox"); err != nil {
			return err
		}
		if err := look(tx); err != nil || !found {
			return err
		}
		return team.Postpone(tx, delivery, e.now().Add(lease))
	})
	return delivery, found && err == nil, err
}

// RetryEvent makes a claimed event due again after a pause.
func (e *Engine) RetryEvent(ctx context.Context, delivery team.Delivery, pause time.Duration) error {
	return e.store.Write(ctx, func(tx *db.Tx) error { return team.Postpone(tx, delivery, e.now().Add(pause)) })
}

// RemoveEvent ends a claimed event.
func (e *Engine) RemoveEvent(ctx context.Context, delivery team.Delivery) error {
	return e.store.Write(ctx, func(tx *db.Tx) error { return team.Remove(tx, delivery) })
}

// WaitingEvents counts the events that the webhook has not taken yet.
func (e *Engine) WaitingEvents(ctx context.Context) (count int, err error) {
	err = e.store.Read(ctx, func(tx *db.Tx) (err error) {
		count, err = team.Waiting(tx)
		return err
	})
	return count, err
}
