package connect_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/workspace"
)

// lockedStore refuses every call. During each of the first writes calls, another process writes to its log.
type lockedStore struct {
	log           string
	writes, calls int
}

func (*lockedStore) Close() error { return nil }

func (s *lockedStore) Call(context.Context, afterword.Caller, string, any, any) error {
	if s.calls++; s.calls <= s.writes {
		if err := os.WriteFile(s.log, []byte("frame"), 0o600); err != nil {
			return err
		}
		if err := os.Chtimes(s.log, time.Time{}, time.Unix(int64(s.calls)*60, 0)); err != nil {
			return err
		}
	}
	return afterword.Errorf(afterword.Unavailable, "locked")
}

func TestImpatientWaitsOnlyWhileOthersWrite(t *testing.T) {
	t.Parallel()
	for _, writes := range []int{0, 3} {
		w := &workspace.Workspace{Home: t.TempDir()}
		store := &lockedStore{log: filepath.Join(w.Home, connect.StoreFile+"-wal"), writes: writes}
		client := connect.Impatient(afterword.NewClient(store, afterword.Caller{}), w, time.Second)
		_, err := client.Prune(t.Context(), afterword.PruneRequest{})
		if afterword.ErrorCode(err) != afterword.Unavailable || store.calls != writes+1 {
			t.Errorf("with %d writes by others: %d tries, and %v", writes, store.calls, err)
		}
	}
}

func TestImpatientDoesNotCutSlowWorkShort(t *testing.T) {
	t.Parallel()
	w := &workspace.Workspace{Home: t.TempDir(), Folder: t.TempDir()}
	client, err := connect.Open(w, connect.Options{Getenv: func(string) string { return "" }, Project: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	client = connect.Impatient(client, w, time.Nanosecond)
	defer client.Close()
	if _, err := client.Remember(t.Context(), afterword.Draft{Text: "Sign commits"}); err != nil {
		t.Error(err)
	}
}
