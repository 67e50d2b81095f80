package session_test

import (
	"context"
	"errors"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/workspace"
)

func TestOnlyWhatMayYetBeStoredIsPostponed(t *testing.T) {
	t.Parallel()
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx   context.Context
		cause error
		want  int
	}{
		"locked":       {t.Context(), afterword.Errorf(afterword.Unavailable, "locked"), 1},
		"out of time":  {expired, errors.New("rolled back"), 1},
		"just in time": {expired, nil, 0},
		"forbidden":    {t.Context(), afterword.Errorf(afterword.Forbidden, "read only"), 0},
	} {
		s := session.Session{Workspace: &workspace.Workspace{Home: t.TempDir()}, ID: "s"}
		for range 2 {
			if err := s.Postpone(c.ctx, session.Statements("Always sign commits."), c.cause); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := s.Resume(t.Context()); len(got) != c.want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
