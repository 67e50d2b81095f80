package pitfall

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/gitcmd"
)

const (
	maxAnchors = 5
	listTime   = 500 * time.Millisecond // a hook is waiting
)

// A checkout finds the files that a log names. Tools print paths from wherever they ran, or only a base name.
type checkout struct {
	root, dir string
	tracked   []string
	listed    bool
}

// anchors returns the named files that exist. If none does, the log may be of another branch,
// so the first stays as it was named.
func (c *checkout) anchors(ctx context.Context, names []string) []string {
	var found []string
	for _, name := range names {
		if file := c.find(ctx, name); file != "" && len(found) < maxAnchors && !slices.Contains(found, file) {
			found = append(found, file)
		}
	}
	if len(found) == 0 && len(names) > 0 && strings.Contains(names[0], "/") {
		return names[:1]
	}
	return found
}

func (c *checkout) find(ctx context.Context, name string) string {
	if c.root == "" {
		return name
	}
	for _, folder := range []string{c.dir, c.root} {
		full := filepath.Join(folder, filepath.FromSlash(name))
		if relative, err := filepath.Rel(c.root, full); folder != "" && err == nil && filepath.IsLocal(relative) {
			if info, err := os.Stat(full); err == nil && !info.IsDir() {
				return filepath.ToSlash(relative)
			}
		}
	}
	only := ""
	for _, file := range c.files(ctx) {
		// The log may leave out leading folders, or add some, as a Go module's name.
		if hasFolders(file, name) || strings.Contains(file, "/") && hasFolders(name, file) {
			if only != "" {
				return ""
			}
			only = file
		}
	}
	return only
}

// hasFolders says whether long is short with folders before it.
func hasFolders(long, short string) bool {
	before, found := strings.CutSuffix(long, short)
	return found && strings.HasSuffix(before, "/")
}

func (c *checkout) files(ctx context.Context) []string {
	if !c.listed {
		ctx, cancel := context.WithTimeout(ctx, listTime)
		defer cancel()
		// Without git, or outside a repository, there is just nothing to look in.
		c.tracked, _ = gitcmd.Git{Dir: c.root}.Fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		c.listed = true
	}
	return c.tracked
}
