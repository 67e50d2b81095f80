package session

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// state is what one hook leaves for the next, in a file in the home. It is about this machine's working
// tree, so it is not in the store, and a passing command costs no call. Losing it loses only what is pending.
type state struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	cycle
	// Untold has the statements that were recorded late, until the agent is told of them.
	Untold     []wire.Statement `json:"untold,omitempty"`
	Transcript string           `json:"transcript,omitempty"`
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

// key starts the names of the session's files. It starts with that of its workspace.
func (s *Session) key() string { return digest(s.Workspace.Root) + "-" + digest(s.Agent, s.ID) }

func (s *Session) statePath() string { return filepath.Join(Folder(s.Workspace.Home), s.key()+".json") }

func readState(path string) *state {
	var st state
	if !readJSON(path, &st) {
		return &state{}
	}
	return &st
}

// update changes the state under a lock, since an agent runs tools side by side. What change did before it failed is kept.
func (s *Session) update(ctx context.Context, change func(*state) error) error {
	if err := os.MkdirAll(Folder(s.Workspace.Home), 0o700); err != nil {
		return err
	}
	lock, err := lockFile(ctx, s.statePath()+stateLock)
	if err != nil {
		return err
	}
	defer lock.Close()
	st := readState(s.statePath())
	st.Agent, st.ID = s.Agent, s.ID
	err = change(st)
	return errors.Join(err, writeJSON(s.statePath(), st))
}

// Ended returns the workspace's sessions that await [Session.Settle]. They share like's client, workspace and Warn.
func Ended(like Session) (sessions []*Session) {
	for _, file := range filesOf(Folder(like.Workspace.Home), digest(like.Workspace.Root)) {
		if st := readState(file); st.Ended {
			sessions = append(sessions, like.named(st.Agent, st.ID))
		}
	}
	return sessions
}

func (s Session) named(agent, id string) *Session {
	s.Agent, s.ID = agent, id
	return &s
}
