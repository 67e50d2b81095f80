package setup

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// keptParts lists, by file, the objects and arrays that were already there, empty, when setup
// filled them ("" is the file itself), and toolPermission if the user had given it. Removal spares these.
type keptParts map[string][]string

func (s Site) keptPath() string { return filepath.Join(s.Home, "setup.json") }

// readKept treats a lost record as empty, which costs no more than an empty object in the settings.
func (s Site) readKept() keptParts {
	var kept keptParts
	if data, err := os.ReadFile(s.keptPath()); err != nil || json.Unmarshal(data, &kept) != nil || kept == nil {
		return keptParts{}
	}
	return kept
}

func (s Site) writeKept(edits []Edit) error {
	before := s.readKept()
	kept := maps.Clone(before)
	for _, edit := range edits {
		delete(kept, edit.Path)
		if len(edit.kept) > 0 {
			kept[edit.Path] = slices.Compact(slices.Sorted(slices.Values(edit.kept)))
		}
	}
	if maps.EqualFunc(before, kept, slices.Equal) {
		return nil
	}
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return replaceFile(s.keptPath(), data, 0o600)
}
