package session

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/shell"
	"github.com/afterword/afterword/internal/wire"
)

const (
	// maxAnchored is how many of a file's notes are looked at, newest first, and mostForAction how many are shown at once.
	maxAnchored   = 2000
	mostForAction = 8
)

func matchAction(c *op.Call, request wire.ActionRequest) (response wire.ActionResponse, err error) {
	matches, err := triggered(c, request)
	if err == nil {
		matches, err = addAnchored(c, matches, request.Paths)
	}
	certain := len(matches)
	if err == nil {
		matches, err = addAnchored(c, matches, request.Former)
	}
	if err != nil || len(matches) == 0 {
		return response, err
	}
	h, err := heldBy(c, request.Window, request.Loaded)
	for i, r := range matches {
		switch {
		case r.Block && (r.Kind != afterword.KindPreference || note.Briefable(c, r)): // only retiring lifts a block
			response.Blocking = append(response.Blocking, r.Note)
		case !note.Briefable(c, r), r.Quiet && r.Occurrences < 2, h.has(r), len(response.Notes) == mostForAction:
			continue
		default:
			response.Notes = append(response.Notes, r.Note)
		}
		if i >= certain {
			response.Moved = append(response.Moved, r.ID)
		}
	}
	return response, err
}

func triggered(c *op.Call, request wire.ActionRequest) ([]*note.Record, error) {
	all, err := note.Triggered(c)
	if len(all) == 0 {
		return nil, err
	}
	commands := shell.Commands(request.Command)
	return slices.DeleteFunc(all, func(r *note.Record) bool {
		return !shell.Match(r.WhenCommand, commands) && !slices.ContainsFunc(request.Paths, func(file string) bool { return matchesFile(r.WhenFile, file) })
	}), err
}

// addAnchored appends the further notes that are anchored to one of the files, or to a folder above it.
func addAnchored(c *op.Call, matches []*note.Record, files []string) ([]*note.Record, error) {
	var labels []string
	for _, file := range files {
		for _, place := range withFolders(file) {
			labels = append(labels, note.FileLabel(place))
		}
	}
	slices.Sort(labels)
	for some := range slices.Chunk(slices.Compact(labels), db.ListSize) {
		anchored, err := note.Labelled(c, some, maxAnchored)
		if err != nil {
			return nil, err
		}
		for _, r := range anchored {
			if !slices.ContainsFunc(matches, func(m *note.Record) bool { return m.ID == r.ID }) {
				matches = append(matches, r)
			}
		}
	}
	return matches, nil
}

// matchesFile reads a glob as .gitignore does: without a slash it matches a name at any depth, and a
// folder stands for all that is in it.
func matchesFile(glob, file string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if glob == "" {
		return false
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return slices.ContainsFunc(withFolders(strings.TrimPrefix(file, "/")), func(place string) bool { return doublestar.MatchUnvalidated(glob, place) })
}

// withFolders returns a path and each folder above it.
func withFolders(file string) (places []string) {
	for file = path.Clean(file); file != "." && file != "/"; file = path.Dir(file) {
		places = append(places, file)
	}
	return places
}
