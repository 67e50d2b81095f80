package session_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// moodyStore fails with err, or else keeps each event's task.
type moodyStore struct {
	err   error
	tasks []string
}

func (*moodyStore) Close() error { return nil }

func (s *moodyStore) Call(_ context.Context, _ afterword.Caller, _ string, request, _ any) error {
	if s.err == nil {
		s.tasks = append(s.tasks, request.(wire.SessionEvent).Run.Task)
	}
	return s.err
}

func newSession(t *testing.T, store *moodyStore) (s *session.Session, record func(task string) error) {
	s = &session.Session{Client: afterword.NewClient(store, afterword.Caller{}), Workspace: &workspace.Workspace{Home: t.TempDir()}, ID: "s"}
	return s, func(task string) error {
		_, err := s.Record(t.Context(), wire.SessionEvent{Run: afterword.StartRunRequest{Task: task}})
		return err
	}
}

func TestOnlyWhatMayYetBeStoredIsKept(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		err  error
		want []string
	}{
		{afterword.Errorf(afterword.Unavailable, "locked"), []string{"first", "second", "third", "fourth"}},
		{context.DeadlineExceeded, []string{"first", "second", "third", "fourth"}},
		{afterword.Errorf(afterword.Forbidden, "read only"), []string{"third", "fourth"}},
	} {
		store := &moodyStore{err: c.err}
		_, record := newSession(t, store)
		if record("first") == nil || record("second") == nil {
			t.Errorf("%v was not reported", c.err)
		}
		store.err = nil
		if record("third") != nil || record("fourth") != nil || !slices.Equal(store.tasks, c.want) {
			t.Errorf("after %v the store got %q", c.err, store.tasks)
		}
	}
}

func TestSweepDeletesOnlyWhatHasLongBeenIdle(t *testing.T) {
	t.Parallel()
	s, record := newSession(t, &moodyStore{err: context.DeadlineExceeded})
	if record("kept") == nil || s.Edited(t.Context(), []string{"a.go"}) != nil {
		t.Fatal("the session left no backlog, or no state")
	}
	files := func(pattern string) []string {
		beside, _ := filepath.Glob(filepath.Join(session.Folder(s.Workspace.Home), pattern))
		below, _ := filepath.Glob(filepath.Join(session.Folder(s.Workspace.Home), "*", pattern))
		return append(beside, below...)
	}
	for _, c := range []struct {
		aged string
		left int
	}{{"*.lock", 4}, {"*.json", 0}} {
		for _, file := range files(c.aged) {
			if err := os.Chtimes(file, time.Time{}, time.Now().AddDate(0, 0, -31)); err != nil {
				t.Fatal(err)
			}
		}
		if err := session.Sweep(s.Workspace.Home); err != nil || len(files("*.json*")) != c.left {
			t.Errorf("with old %s files, these are left: %q (%v)", c.aged, files("*.json*"), err)
		}
	}
}
