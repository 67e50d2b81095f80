// Package filesync is the caller's half of mirroring memory files: it finds and
// reads them in the working tree, which the engine cannot see.
package filesync

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/gitcmd"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// recentVersions is how many commits of a file tell what a new checkout has removed from it.
const recentVersions = 10

// Syncer mirrors a workspace's memory files into the store.
type Syncer struct {
	Client    *afterword.Client
	Workspace *workspace.Workspace
	// Force makes the store match these copies, whatever other clones and branches changed.
	Force bool
	// Warn, if set, hears of files that were skipped or could not be read for certain.
	Warn func(message string)
}

func (s Syncer) warn(format string, args ...any) {
	if s.Warn != nil {
		s.Warn(fmt.Sprintf(format, args...))
	}
}

// Copy is a memory file as it was read.
type Copy struct {
	wire.FileCopy
	location, text string
}

// Parse returns what the copy holds.
func (c Copy) Parse() memfile.File { return memfile.Parse(c.text) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

// Name returns what the store calls the file at an absolute path: its path from
// the repository's root, which all clones share, or else the path itself.
func (s Syncer) Name(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if relative, err := filepath.Rel(s.Workspace.Root, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Read reads the file at an absolute path. A missing file's error matches [fs.ErrNotExist].
func (s Syncer) Read(path string) (Copy, error) {
	if err := checkPlain(path); err != nil {
		return Copy{}, err
	}
	text, _, err := textfile.Read(path, memfile.MaxBytes)
	file := wire.FileCopy{Path: s.Name(path), Digest: digest(text)}
	if !filepath.IsAbs(file.Path) {
		file.Checkout, file.Branch = digest(s.Workspace.Root), s.Workspace.Branch
	}
	return Copy{file, path, text}, err
}

// checkPlain refuses a pipe or a device, whose reading might never end.
func checkPlain(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return afterword.Errorf(afterword.Invalid, "%s is not a plain file", path)
	}
	return nil
}

// Configured reads the memory files that the configuration names or matches.
// One that is missing, unreadable or outside the repository is skipped with a warning.
func (s Syncer) Configured() []Copy {
	var copies []Copy
	for _, name := range s.configuredNames() {
		path, err := s.Workspace.Inside(name)
		var file Copy
		if err == nil {
			file, err = s.Read(path)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			s.warn("memory file %s is missing; its notes are kept", name)
		case err != nil:
			s.warn("memory file %s is skipped: %v", name, err)
		case !slices.ContainsFunc(copies, func(c Copy) bool { return c.Path == file.Path }):
			copies = append(copies, file)
		}
	}
	return copies
}

func (s Syncer) configuredNames() []string {
	var names []string
	for _, pattern := range s.Workspace.Config.Files {
		if !strings.ContainsAny(pattern, "*?[{") {
			names = append(names, pattern)
			continue
		}
		pattern = strings.TrimPrefix(filepath.ToSlash(pattern), "./")
		matches, err := doublestar.Glob(os.DirFS(s.Workspace.Root), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			s.warn("memory files %s are skipped: %v", pattern, err)
		}
		names = append(names, slices.DeleteFunc(matches, func(name string) bool {
			return memfile.IsArchive(name) || strings.Contains("/"+name, "/node_modules/")
		})...)
	}
	return names
}

// Refresh syncs the configured files that have changed. When none has, it only reads.
func (s Syncer) Refresh(ctx context.Context) error {
	copies := s.Configured()
	if len(copies) == 0 {
		return nil
	}
	statuses, err := s.statuses(ctx, copies...)
	for i, status := range statuses {
		if !status.Current {
			_, failed := s.send(ctx, copies[i], status)
			err = errors.Join(err, failed)
		}
	}
	return err
}

// Sync mirrors one copy.
func (s Syncer) Sync(ctx context.Context, file Copy) (wire.SyncCounts, error) {
	statuses, err := s.statuses(ctx, file)
	if err != nil {
		return wire.SyncCounts{}, err
	}
	return s.send(ctx, file, statuses[0])
}

func (s Syncer) statuses(ctx context.Context, copies ...Copy) ([]wire.FileStatus, error) {
	var request wire.FileStatusRequest
	for _, file := range copies {
		request.Copies = append(request.Copies, file.FileCopy)
	}
	response, err := wire.FileStatuses(ctx, s.Client, request)
	return response.Statuses, err
}

// Entries returns a copy's lessons as the store gets them.
func (s Syncer) Entries(file Copy) []wire.FileEntry {
	parsed := file.Parse()
	for _, warning := range parsed.Warnings {
		s.warn("%s, %s", file.Path, warning)
	}
	entries, secrets := masked(parsed.Distinct())
	if secrets > 0 {
		s.warn("%s holds secrets (%d); they are masked in its notes, but are still in the file", file.Path, secrets)
	}
	return entries
}

// send reads the file again under its lock. Otherwise, of two loops that share it,
// the one that read first could sync last, and retire the other's entry.
func (s Syncer) send(ctx context.Context, file Copy, status wire.FileStatus) (counts wire.SyncCounts, err error) {
	request := wire.SyncFileRequest{Force: s.Force}
	if status.Stranger && s.Workspace.InRepository {
		request.Earlier = s.committed(ctx, file.Path)
	}
	err = memfile.Locked(ctx, file.location, func(path string) (err error) {
		if file, err = s.Read(path); err != nil {
			return err
		}
		request.FileCopy, request.Entries = file.FileCopy, s.Entries(file)
		counts, err = wire.SyncFile(ctx, s.Client, request)
		return err
	})
	return counts, err
}

// Notes returns what became of each of a file's entries.
func (s Syncer) Notes(ctx context.Context, name string, entries []memfile.Entry) ([]wire.FileNote, error) {
	request := wire.FileNotesRequest{Path: name}
	request.Entries, _ = masked(entries)
	response, err := wire.FileNotes(ctx, s.Client, request)
	return response.Notes, err
}

// masked prepares entries for the store, which may be a server, and counts the secrets that it took out.
func masked(entries []memfile.Entry) (all []wire.FileEntry, secrets int) {
	for _, e := range entries {
		text, count := secret.Mask(e.Text)
		secrets += count
		all = append(all, wire.FileEntry{
			Text: text, Kind: e.Kind, Line: e.First, Date: e.Date,
			Guidance: !e.Journal, Quiet: e.Quiet, FailedRun: e.FailedRun, Exported: e.Exported,
		})
	}
	return all, secrets
}

// committed returns the texts of the entries that the file had in its recent
// commits. What git cannot say is left out, which can only keep a note.
func (s Syncer) committed(ctx context.Context, path string) []string {
	git := gitcmd.Git{Dir: s.Workspace.Root}
	commits, _ := git.Text(ctx, "rev-list", fmt.Sprint("--max-count=", recentVersions), "HEAD", "--", ":(literal)"+path)
	var texts []string
	for commit := range strings.FieldsSeq(commits) {
		content, err := git.Output(ctx, "cat-file", "blob", commit+":"+path)
		if err != nil || len(content) > memfile.MaxBytes {
			continue
		}
		if text, _, err := textfile.Decode(path, content); err == nil {
			entries, _ := masked(memfile.Parse(text).Entries)
			for _, entry := range entries {
				texts = append(texts, entry.Text)
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
