package track

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
)

const lockSuffix = ".lock"

func (t Tracker) lockFolder() string { return filepath.Join(t.Workspace.Home, "running") }

// Hold ties a run to this process until release is called, after the run has finished. If the process
// dies first, the system drops its lock on a file, and [Tracker.Reap] sees that. Unlike a process id,
// a lock is never reused and means the same inside a container.
func (t Tracker) Hold(runID string) (release func(), err error) {
	if err := os.MkdirAll(t.lockFolder(), 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(t.lockFolder(), runID+lockSuffix)
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	// The mark tells a dead owner's file from one that its owner has made and not locked yet.
	release = func() {
		os.Remove(path + ".held")
		lock.Close()
		os.Remove(path)
	}
	if err := os.WriteFile(path+".held", nil, 0o600); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Reap marks as abandoned the runs whose holder died. What it cannot do now, a later call does.
func (t Tracker) Reap(ctx context.Context) {
	entries, _ := os.ReadDir(t.lockFolder()) // there is none until a run is held
	for _, entry := range entries {
		id, held := strings.CutSuffix(entry.Name(), lockSuffix+".held")
		if !held {
			continue
		}
		path := filepath.Join(t.lockFolder(), id+lockSuffix)
		lock := flock.New(path)
		if free, _ := lock.TryLock(); !free {
			continue
		}
		_, err := t.Client.FinishRun(ctx, afterword.FinishRunRequest{ID: id, Status: afterword.RunAbandoned})
		lock.Close()
		if err == nil {
			os.Remove(path + ".held")
			os.Remove(path)
		}
	}
}
