package embed

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Stamp returns a text that changes when the model in folder is replaced, repaired or damaged. It reads no file.
func Stamp(folder string) string {
	required, optional := SettingsFiles()
	stamp := []byte(folder)
	for _, file := range slices.Concat(required, optional, []string{WeightsFile, manifestFile}) {
		if info, err := os.Stat(filepath.Join(folder, file)); err == nil {
			stamp = fmt.Appendln(stamp, file, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	return string(stamp)
}
