package session

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// keptFor is how long an idle session's state is kept. Agents delete their transcripts after as long.
const keptFor = 30 * 24 * time.Hour

// state is what one hook leaves for the next, in a file in the home. It is about this machine's working
// tree, so it is not in the store, and a passing command costs no call. Losing it loses only what is pending.
type state struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	cycle
	// Postponed has the statements that the store could not take, masked.
	Postponed  []wire.Finding `json:"postponed,omitempty"`
	Transcript string         `json:"transcript,omitempty"`
	// Reported is the status that the run was last finished with, and Behind says that a later report was cut short.
	Reported afterword.RunStatus `json:"reported,omitempty"`
	Behind   bool                `json:"behind,omitempty"`
	// Ended says that the session awaits maintenance.
	Ended bool `json:"ended,omitempty"`
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:16]
}

// Folder is where a home keeps the state and the locks of sessions.
func Folder(home string) string { return filepath.Join(home, "sessions") }

func (s *Session) statePath() string {
	return filepath.Join(Folder(s.Workspace.Home), digest(s.Workspace.Root)+"-"+digest(s.Agent, s.ID)+".json")
}

func readState(path string) *state {
	var st state
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &st) != nil {
		return &state{}
	}
	return &st
}

// update changes the state under a lock, since an agent runs tools side by side. What change did before it failed is kept.
func (s *Session) update(ctx context.Context, change func(*state) error) error {
	if err := os.MkdirAll(Folder(s.Workspace.Home), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.statePath() + ".lock")
	if free, _ := lock.TryLock(); !free { // a free lock is taken even when the time has run out
		if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
			return fmt.Errorf("waiting for another hook of the session: %w", err)
		}
	}
	defer lock.Close()
	st := readState(s.statePath())
	st.Agent, st.ID = s.Agent, s.ID
	err := change(st)
	return errors.Join(err, s.save(st))
}

func (s *Session) save(st *state) error {
	data, err := json.Marshal(st)
	if err == nil {
		err = os.WriteFile(s.statePath()+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(s.statePath()+".new", s.statePath())
}

// Ended returns the workspace's sessions that await [Session.Settle]. They share like's client, workspace and Warn.
func Ended(like Session) []*Session {
	var sessions []*Session
	entries, _ := os.ReadDir(Folder(like.Workspace.Home)) // there is none before the first session
	prefix := digest(like.Workspace.Root)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		if st := readState(filepath.Join(Folder(like.Workspace.Home), entry.Name())); st.Ended {
			ended := like
			ended.Agent, ended.ID = st.Agent, st.ID
			sessions = append(sessions, &ended)
		}
	}
	return sessions
}

// Sweep deletes the state of the sessions that have long been idle.
func Sweep(home string) error {
	entries, _ := os.ReadDir(Folder(home))
	var failed error
	for _, entry := range entries {
		path := filepath.Join(Folder(home), entry.Name())
		if info, err := entry.Info(); err == nil && strings.HasSuffix(path, ".json") && time.Since(info.ModTime()) > keptFor {
			failed = errors.Join(failed, os.RemoveAll(path), os.RemoveAll(path+".lock"), os.RemoveAll(path+".new"))
		}
	}
	return failed
}
