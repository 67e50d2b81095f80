package filesync

import (
	"context"

	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/secret"
)

// Compact compacts the file at an absolute path, asking the store which of its entries are retired.
// What it returns is for showing, so secrets are masked there, though not in the archive.
func (s Syncer) Compact(ctx context.Context, path string, how memfile.Compaction) ([]memfile.Removal, error) {
	if err := checkPlain(path); err != nil {
		return nil, err
	}
	how.Retired = func(entries []memfile.Entry) ([]bool, error) {
		notes, err := s.Notes(ctx, s.Name(path), entries)
		retired := make([]bool, len(notes))
		for i, note := range notes {
			retired[i] = note.Retired
		}
		return retired, err
	}
	removals, err := memfile.Compact(ctx, path, how)
	for i := range removals {
		removals[i].Text, _ = secret.Mask(removals[i].Text)
	}
	return removals, err
}
