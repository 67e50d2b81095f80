package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
)

// The backlog is a folder with a file for each write that the store has not taken yet. A write goes there first, so a
// hook can give up on a locked, slow or absent store, or be killed, and lose nothing. A write made twice counts once.

func backlogFolder(home string) string { return filepath.Join(Folder(home), "backlog") }

// readBacklog returns the session's writes, oldest first.
func (s *Session) readBacklog() (writes []write) {
	for _, file := range filesOf(backlogFolder(s.Workspace.Home), s.key()) {
		if w := (write{file: file}); readJSON(file, &w) {
			writes = append(writes, w)
		}
	}
	return writes
}

func (s *Session) newBacklogFile() string {
	return filepath.Join(backlogFolder(s.Workspace.Home), fmt.Sprintf("%s-%020d-%s.json", s.key(), time.Now().UnixNano(), rand.Text()))
}

// submit makes writes after the backlog's, and returns the result of the last.
func (s *Session) submit(ctx context.Context, writes ...write) (result Result, err error) {
	// Locking comes first, or another hook could make these writes and keep their result.
	lock, unlocked := s.lockBacklog(ctx)
	if unlocked == nil {
		defer lock.Close()
	}
	queue := s.readBacklog()
	earlier := len(queue)
	for _, w := range writes {
		w.origin, w.file = s.origin(), s.newBacklogFile()
		queue, err = append(queue, w), errors.Join(err, writeJSON(w.file, w))
	}
	if unlocked != nil {
		return result, errors.Join(err, postponed(unlocked))
	}
	for i, w := range queue {
		made, failed := s.apply(ctx, w)
		switch {
		case mayPass(ctx, failed):
			return result, errors.Join(err, postponed(failed))
		case failed != nil:
			err = errors.Join(err, fmt.Errorf("the event was not recorded: %w", failed))
		case i >= earlier:
			result = made
		default:
			err = errors.Join(err, s.tellLater(ctx, made.Statements))
		}
		_ = os.Remove(w.file) // if it stays, it is made again
	}
	return result, err
}

// catchUp makes the backlog's writes, and reports whether there were any.
func (s *Session) catchUp(ctx context.Context) (bool, error) {
	if len(s.readBacklog()) == 0 {
		return false, nil
	}
	_, err := s.submit(ctx)
	return true, err
}

func postponed(cause error) error {
	return fmt.Errorf("the event is kept, to be recorded later: %w", cause)
}

// mayPass reports whether a failed call is worth another try.
func mayPass(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || afterword.ErrorCode(err) == afterword.Unavailable || errors.Is(err, context.DeadlineExceeded))
}

func (s *Session) lockBacklog(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(backlogFolder(s.Workspace.Home), 0o700); err != nil {
		return nil, err
	}
	if s.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Patience/4)
		defer cancel()
	}
	return lockFile(ctx, s.statePath()+backlogLock)
}

// CatchUp makes the writes that any session of like's workspace has left, also one that never ended.
func CatchUp(ctx context.Context, like Session) (failed error) {
	for _, file := range filesOf(backlogFolder(like.Workspace.Home), digest(like.Workspace.Root)) {
		var w write
		if readJSON(file, &w) { // else it went with an earlier one of its session
			_, err := like.named(w.Agent, w.Session).submit(ctx)
			if failed = errors.Join(failed, err); mayPass(ctx, err) {
				break
			}
		}
	}
	return failed
}
