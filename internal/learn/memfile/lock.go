package memfile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
)

const (
	lockWait  = 30 * time.Second
	lockRetry = 10 * time.Millisecond
)

// Locked runs change with the real path of a memory file, while no other
// Afterword changes it. The system lets go of the lock if the process dies.
func Locked(ctx context.Context, path string, change func(path string) error) error {
	path, err := realPath(path)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	// The folder is what gets locked: it outlives a file that is replaced, and no
	// lock file appears in the repository. Windows and NFS need a file after all.
	folder := filepath.Dir(path)
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if _, err = lock.TryLockContext(ctx, lockRetry); err != nil && ctx.Err() == nil {
		sum := sha256.Sum256([]byte(strings.ToLower(folder)))
		lock = flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("afterword-%x.lock", sum[:8])))
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return afterword.Errorf(afterword.Conflict, "another process has kept %s locked for %s; try again when it has ended", path, lockWait)
	}
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return errors.Join(change(path), lock.Unlock())
}

// realPath follows links, so that a link is written through and stays a link.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = filepath.EvalSymlinks(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(resolved)
}
