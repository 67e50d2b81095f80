package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/afterword/afterword/internal/learn/github"
	"github.com/afterword/afterword/internal/wire"
)

// postponedError marks an item that cannot be read now, while those after it may be.
type postponedError struct{ error }

// feed is a list on GitHub, oldest first, that is read from a cursor.
type feed[Item any] struct {
	stage, cursor string
	since         time.Time
	list          func(since time.Time) ([]Item, error)
	time          func(Item) time.Time
	learn         func(Item) error
}

// catchUp learns the items after the cursor, and moves the cursor up to the first that is not done.
func catchUp[Item any](ctx context.Context, l *Learner, f feed[Item]) error {
	position, err := wire.GetCursor(ctx, l.Client, f.cursor)
	if err != nil {
		return err
	}
	if f.since.IsZero() && position > 0 {
		f.since = time.Unix(position, 0)
	}
	leavesGap := position > 0 && f.since.Unix() > position
	items, err := f.list(f.since)
	if err != nil {
		return err
	}
	progress := func(int, int) {}
	if l.Progress != nil {
		progress = l.Progress(f.stage)
	}
	var postponed error
	for i, item := range items {
		err := f.learn(item)
		if _, later := errors.AsType[postponedError](err); later {
			postponed = cmp.Or(postponed, err)
		} else if github.Gone(err) {
			l.warn("passed over: %v", err)
		} else if err != nil {
			return unfinished(err)
		}
		progress(i+1, len(items))
		if postponed != nil {
			continue
		}
		// GitHub's times are whole seconds, so the cursor stays on one until all its items are done.
		next := f.time(item).Unix() + 1
		if i+1 < len(items) {
			next = min(next, f.time(items[i+1]).Unix())
		}
		if leavesGap {
			next = position
		}
		if err := l.advance(ctx, f.cursor, max(next, 0)); err != nil {
			return err
		}
	}
	return unfinished(postponed)
}

func unfinished(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w. What was learned so far is kept, and the next time goes on from here", err)
}
