package connect_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/workspace"
)

// slowStore takes its time over everything, and like a disk cannot be interrupted.
type slowStore struct{ delay time.Duration }

func (s slowStore) Close() error {
	time.Sleep(s.delay)
	return nil
}

func (s slowStore) Call(_ context.Context, _ afterword.Caller, _ string, _, response any) error {
	time.Sleep(s.delay)
	if list, ok := response.(*afterword.ListResponse); ok {
		list.Total = 1
	}
	return nil
}

func TestImpatientWaits(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	for _, c := range []struct {
		store  string
		delay  time.Duration
		calls  string // r reads and w writes; a capital is given up on
		waited time.Duration
	}{
		{"local", 400 * ms, "wwW", 1100 * ms},
		{"local", 5000 * ms, "rW", 6100 * ms},
		{"https://example.com", 700 * ms, "rrw", 2400 * ms},
		{"postgres://db/memory", 5000 * ms, "RWR", 1300 * ms},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &workspace.Workspace{Config: workspace.Config{Store: c.store}}
			client := connect.Impatient(afterword.NewClient(slowStore{c.delay}, afterword.Caller{}), w, time.Second)
			started := time.Now()
			for i, call := range c.calls {
				var err error
				if strings.ContainsRune("wW", call) {
					_, err = client.Prune(t.Context(), afterword.PruneRequest{})
				} else if list, failed := client.List(t.Context(), afterword.ListRequest{}); list.Total == 0 {
					err = errors.Join(failed, errors.New("no answer"))
				}
				if givenUp := strings.ContainsRune("RW", call); givenUp && !errors.Is(err, context.DeadlineExceeded) || !givenUp && err != nil {
					t.Errorf("%+v, call %d: %v", c, i, err)
				}
			}
			if err := client.Close(); err != nil || time.Since(started) != c.waited {
				t.Errorf("%+v: closed after %s, with %v", c, time.Since(started), err)
			}
			time.Sleep(c.delay) // for what was left running
		})
	}
}

func TestWithinReturnsAPanic(t *testing.T) {
	t.Parallel()
	if err := connect.Within(t.Context(), time.Hour, func(context.Context) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
