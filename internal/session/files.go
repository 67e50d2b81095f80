package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// keptFor is how long an idle session's files are kept. Agents delete their transcripts after as long.
const keptFor = 30 * 24 * time.Hour

// These end the names of the files beside a state.
const (
	stateLock   = ".lock"
	backlogLock = ".backlog.lock"
	unfinished  = ".new"
)

func readJSON(path string, value any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, value) == nil
}

// writeJSON replaces a file at once.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.WriteFile(path+unfinished, data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+unfinished, path)
}

// filesOf returns the JSON files whose names start with prefix, in order.
func filesOf(folder, prefix string) (paths []string) {
	entries, _ := os.ReadDir(folder) // there is none before the first session
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// lockFile takes a free lock even when the time has run out.
func lockFile(ctx context.Context, path string) (*flock.Flock, error) {
	lock := flock.New(path)
	if free, _ := lock.TryLock(); !free {
		if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
			return nil, fmt.Errorf("waiting for another hook of the session: %w", err)
		}
	}
	return lock, nil
}

// Sweep deletes the files of the sessions that have long been idle.
func Sweep(home string) (failed error) {
	for _, folder := range []string{Folder(home), backlogFolder(home)} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			// A lock's own time never changes, so it goes with its state.
			if stem, _, ours := strings.Cut(entry.Name(), ".json"); ours && isIdle(path) && isIdle(filepath.Join(folder, stem+".json")) {
				failed = errors.Join(failed, os.RemoveAll(path))
			}
		}
	}
	return failed
}

func isIdle(path string) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()) > keptFor
}
