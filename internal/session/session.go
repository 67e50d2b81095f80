// Package session follows one session of an agent from the caller's side: its run, its user's
// statements, and its cycle of failures, edits and fixes. Hooks feed it as things happen, and
// [Replay] feeds it a transcript.
package session

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/workspace"
)

// Session is one session of an agent in a workspace.
type Session struct {
	Client           *afterword.Client
	Workspace        *workspace.Workspace
	Agent, ID, Model string
	// Patience, if set, is how long the client waits for the store. Another hook of the session is waited for less.
	Patience time.Duration
	// Warn hears of what could not be measured.
	Warn func(message string)
}

// Joined reports whether the session is part of a run that someone else started and will finish, such as a loop.
func (s *Session) Joined() bool { return s.Client.Caller().Run != "" }

func inRun(client *afterword.Client, run string) *afterword.Client {
	caller := client.Caller()
	caller.Run = run
	return client.As(caller)
}

// Snapshot names the state of the working tree, or returns "" if it cannot. It leaves a third of ctx's time for the store.
func (s *Session) Snapshot(ctx context.Context) string {
	if !s.Workspace.InRepository {
		return ""
	}
	ctx, cancel := share(ctx)
	defer cancel()
	tree, err := changes.Snapshot(ctx, s.Workspace.Root)
	if err != nil {
		s.Warn(fmt.Sprintf("changes were not measured: %v", err))
	}
	return tree
}

// share returns a context with two thirds of the time that is left.
func share(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Until(deadline)*2/3)
	}
	return context.WithCancel(ctx)
}

// Paths spells absolute paths as notes do: from the repository's root, unless they are outside it.
func (s *Session) Paths(absolute []string) []string {
	paths := make([]string, len(absolute))
	for i, path := range absolute {
		if resolved, err := s.Workspace.Inside(path); err == nil {
			path = resolved
		}
		paths[i] = relativeTo(s.Workspace.Root, path)
	}
	return paths
}

func relativeTo(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
