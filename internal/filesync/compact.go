package filesync

import (
	"context"

	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/secret"
)

// Compact compacts the file at an absolute path, asking the store which of its entries are retired.
// What it returns is for showing, so secrets are masked there, though not in the archive.
func (s Syncer) Compact(ctx context.Context, path string, how memfile.Compaction) ([]memfile.Removal, error) {
	file, err := s.Read(path)
	if err != nil {
		return nil, err
	}
	entries := file.Parse().Distinct()
	notes, err := s.Notes(ctx, file.Path, entries)
	if err != nil {
		return nil, err
	}
	retired := map[string]bool{}
	for i, entry := range entries {
		retired[entry.Text] = notes[i].Retired
	}
	how.Retired = func(entry memfile.Entry) bool { return retired[entry.Text] }
	removals, err := memfile.Compact(ctx, path, how)
	for i := range removals {
		removals[i].Text, _ = secret.Mask(removals[i].Text)
	}
	return removals, err
}
