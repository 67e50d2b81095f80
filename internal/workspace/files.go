package workspace

import (
	"os"
	"path/filepath"

	"github.com/afterword/afterword/internal/textfile"
)

// maxSourceSize is the largest file in which a symbol is looked for; a larger one is taken to hold it.
const maxSourceSize = 8 << 20

func (w *Workspace) exists(path string) bool {
	_, err := os.Lstat(join(w.Root, filepath.FromSlash(path)))
	return err == nil
}

// readBytes returns a file of the working tree, unless it is huge or a link that leads outside.
func (w *Workspace) readBytes(path string) ([]byte, bool) {
	resolved, err := w.Inside(path)
	if err != nil {
		return nil, false
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return nil, false
	}
	data, err := os.ReadFile(resolved)
	return data, err == nil
}

// read is readBytes for a text file.
func (w *Workspace) read(path string) (string, bool) {
	data, ok := w.readBytes(path)
	source, _, err := textfile.Decode(path, data)
	return source, ok && err == nil
}
