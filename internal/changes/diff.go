package changes

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/gitcmd"
)

// File is a changed file, by its path from the repository's root. A renamed
// file has its new path, and a binary one has no lines.
type File struct {
	Path           string
	Added, Removed int64
}

// Since returns the files that differ between a snapshot and the working tree as it is now.
func Since(ctx context.Context, dir, from string) ([]File, error) {
	now, err := Snapshot(ctx, dir)
	if err != nil {
		return nil, err
	}
	return Between(ctx, dir, from, now)
}

// Between returns the files that differ between two snapshots.
func Between(ctx context.Context, dir, from, to string) ([]File, error) {
	args, err := diffArgs(from, to, "--numstat", "-z")
	if err != nil || from == to {
		return nil, err
	}
	fields, err := gitcmd.Git{Dir: dir}.Fields(ctx, args...)
	if err != nil {
		return nil, err
	}
	return parseNumstat(fields), nil
}

// parseNumstat reads the fields that git prints for --numstat -z.
func parseNumstat(fields []string) []File {
	var files []File
	for i := 0; i < len(fields); i++ {
		added, rest, _ := strings.Cut(fields[i], "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" && i+2 < len(fields) { // a rename: the old and the new path follow
			i += 2
			path = fields[i]
		}
		files = append(files, File{Path: path, Added: lineCount(added), Removed: lineCount(removed)})
	}
	return files
}

func lineCount(field string) int64 {
	n, _ := strconv.ParseInt(field, 10, 64) // "-" stands for a binary file
	return n
}

// Diff returns the patch between two snapshots, cut at the last line that fits in maxBytes.
func Diff(ctx context.Context, dir, from, to string, maxBytes int) (string, error) {
	args, err := diffArgs(from, to, "--patch")
	if err != nil || from == to {
		return "", err
	}
	patch := &capped{room: maxBytes}
	err = gitcmd.Git{Dir: dir}.Stream(ctx, patch, args...)
	text := patch.text.String()
	if patch.full {
		return text[:strings.LastIndexByte(text, '\n')+1], nil
	}
	return text, err
}

// diffArgs checks the snapshots, which may have come back from a shared store, before git sees them.
func diffArgs(from, to string, options ...string) ([]string, error) {
	for _, id := range []string{from, to} {
		if id == "" || strings.Trim(id, "0123456789abcdef") != "" {
			return nil, fmt.Errorf("%q is not a snapshot", id)
		}
	}
	return append(append([]string{"diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"}, options...), from, to), nil
}

// capped keeps the start of what is written to it, then fails, which stops the writer.
type capped struct {
	text strings.Builder
	room int
	full bool
}

func (c *capped) Write(p []byte) (int, error) {
	n := max(min(len(p), c.room), 0)
	c.text.Write(p[:n])
	c.room -= n
	if c.full = n < len(p); c.full {
		return n, errors.New("enough")
	}
	return n, nil
}

// Summarize adds files up for a run's record.
func Summarize(files []File) afterword.Changes {
	total := afterword.Changes{FilesChanged: int64(len(files)), Files: []string{}}
	for _, file := range files {
		total.LinesAdded += file.Added
		total.LinesRemoved += file.Removed
		total.Files = append(total.Files, file.Path)
	}
	return total
}
