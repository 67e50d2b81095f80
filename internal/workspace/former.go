package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/gitcmd"
)

// FormerPaths runs before an edit, so it looks back only so far and for so long.
const (
	formerCommits = 500
	formerFiles   = 5
	formerTimeout = 500 * time.Millisecond
)

// FormerPaths returns where files may have been before a move, committed or not. These are candidates:
// [Workspace.MarkStale] tells whether an anchor at one of them really leads to the file.
func (w *Workspace) FormerPaths(ctx context.Context, files []string) (former []string) {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !filepath.IsLocal(file) || !w.exists(file) })
	if len(files) == 0 || !w.InRepository {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, formerTimeout)
	defer cancel()
	git := (&history{tree: w}).git()
	gone, _ := git.Fields(ctx, "diff-index", "-z", "--name-only", "--diff-filter=D", "HEAD")
	former = gone[:min(len(gone), maxCompared)]
	for _, file := range files[:min(len(files), formerFiles)] {
		renames, _ := git.Fields(ctx, "log", "--follow", "-z", "--format=", "--name-status", "--diff-filter=R", "-M"+strconv.Itoa(alikeWithSameName)+"%",
			"--ignore-missing", "HEAD", "^HEAD~"+strconv.Itoa(formerCommits), "--", file)
		for _, rename := range gitcmd.Renames(renames) {
			former = append(former, rename.From)
		}
	}
	return former
}

// Covers reports whether one of the anchors is in one of the files, or is a folder above it.
func (w *Workspace) Covers(anchors, files []string) bool {
	return slices.ContainsFunc(anchors, func(text string) bool {
		a, ok := w.parseAnchor(text)
		return ok && slices.ContainsFunc(files, func(file string) bool { return file == a.path || strings.HasPrefix(file, a.path+"/") })
	})
}
