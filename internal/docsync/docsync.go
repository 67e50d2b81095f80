// Package docsync copies the documents that a project's configuration names from the working tree into the store.
package docsync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// batchSize keeps a request under a server's limit.
const batchSize = 4 << 20

// Skip is a file, or a glob, that was left out.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Result says what a sync did.
type Result struct {
	wire.SyncDocumentsResponse
	Skipped []Skip `json:"skipped"`
}

// Sync stores the documents that changed, and takes those that are gone out of search. A file that cannot be read is
// skipped, and keeps its last version. With no documents configured it does nothing.
func Sync(ctx context.Context, client *afterword.Client, w *workspace.Workspace) (Result, error) {
	result := Result{Skipped: []Skip{}}
	if len(w.Config.Documents) == 0 {
		return result, nil
	}
	var batch wire.SyncDocumentsRequest
	var present []string
	size := 0
	send := func() error {
		response, err := wire.SyncDocuments(ctx, client, batch)
		result.Added, result.Unchanged = result.Added+response.Added, result.Unchanged+response.Unchanged
		result.Removed, result.Masked = response.Removed, result.Masked+response.Masked
		batch, size = wire.SyncDocumentsRequest{}, 0
		return err
	}
	for _, name := range matches(w, &result) {
		file, err := admit(w, name)
		if err != nil {
			result.skip(name, err)
			continue
		}
		present = append(present, name)
		text, err := read(file)
		if err != nil {
			result.skip(name, errors.New(strings.ReplaceAll(err.Error(), file, "it")))
			continue
		}
		if size > 0 && size+len(text) > batchSize {
			if err := send(); err != nil {
				return result, err
			}
		}
		batch.Documents, size = append(batch.Documents, wire.DocumentText{Path: name, Text: text}), size+len(text)
	}
	batch.Last, batch.Present = true, present
	return result, send()
}

func (r *Result) skip(name string, reason error) {
	r.Skipped = append(r.Skipped, Skip{Path: name, Reason: reason.Error()})
}

// matches returns the paths from the root that the globs name, in order.
func matches(w *workspace.Workspace, result *Result) []string {
	var names []string
	for _, glob := range w.Config.Documents {
		pattern := path.Clean(glob)
		if !fs.ValidPath(pattern) {
			result.skip(glob, errors.New("it leads out of the repository"))
			continue
		}
		if info, err := os.Stat(filepath.Join(w.Root, pattern)); err == nil && info.IsDir() {
			pattern = path.Join(pattern, "**")
		}
		found, err := doublestar.Glob(os.DirFS(w.Root), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			result.skip(glob, err)
		}
		for _, name := range found {
			// Dependencies bring thousands of documents that a glob such as **/*.md does not mean.
			if !hasFolder(name, ".git") && (!hasFolder(name, "node_modules") || strings.Contains(pattern, "node_modules")) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasFolder(name, folder string) bool {
	return slices.Contains(strings.Split(strings.ToLower(path.Dir(name)), "/"), folder)
}

// admit returns the file behind a name, unless agents must not read it.
func admit(w *workspace.Workspace, name string) (string, error) {
	file, err := w.Inside(name)
	if err != nil || w.Config.AllowEvaluationData {
		return file, err
	}
	target, err := filepath.Rel(w.Root, file)
	for _, folder := range []string{"validation", "holdout", "test", "tests", "testdata"} {
		if hasFolder(name, folder) || hasFolder(filepath.ToSlash(target), folder) {
			return "", fmt.Errorf("the folder %q may hold evaluation data, which every agent could then read; set allow_evaluation_data = true to copy it", folder)
		}
	}
	return file, err
}

func read(file string) (string, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	text, _, err := textfile.Read(file, wire.MaxDocument)
	if len(text) > wire.MaxDocument {
		return "", fmt.Errorf("as UTF-8 it is over the limit of %s", textfile.Size(wire.MaxDocument))
	}
	return text, err
}
