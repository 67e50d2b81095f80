package transcript

import (
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// PatchPaths returns the files that a patch for Codex's apply_patch tool adds, changes, moves or deletes.
func PatchPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// FindCommand returns the command that a Codex hook was told about, with the
// exit code that the hook's own input lacks. It reads only the rollout's end.
func FindCommand(path, toolUseID string) (Event, bool) {
	if toolUseID == "" {
		return Event{}, false
	}
	for _, size := range []int64{128 << 10, 8 << 20} {
		for line := range strings.Lines(tail(path, size)) {
			if !strings.Contains(line, toolUseID) || !gjson.Valid(line) {
				continue
			}
			row := gjson.Parse(line)
			if item := row.Get("payload.item"); item.Get("id").Str == toolUseID && item.Get("exit_code").Type == gjson.Number {
				return codexCommand(item, timeOf(row)), true
			}
		}
	}
	return Event{}, false
}

// tail returns the last bytes of a file, or as many of them as can be read.
func tail(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-size, 0), size))
	return string(data)
}
