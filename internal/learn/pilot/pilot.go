// Package pilot reads the data folder of Pilot (~/.pilot/data) as runs, notes and links. It never writes there.
package pilot

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
)

// The files of a data folder. Each may be absent.
const (
	databaseFile = "pilot.db"
	patternsFile = "global_patterns.json"
	graphFile    = "knowledge.json"
	maxJSONFile  = 256 << 20
)

// Data is the content of a data folder. A project in it is the folder that Pilot ran in,
// or where that is not known the name that Pilot used, or "" for none.
type Data struct {
	Runs  []Run
	Notes []Note
	Links []Link
}

// Run is one execution. Its ID is Pilot's, and its Shown and Used hold the Refs of notes.
type Run = afterword.Run

// Note is a pattern, a memory or a node of the graph. Its Ref is unique.
type Note struct {
	wire.Finding
	Occurrences int
	// Projects has at least one entry.
	Projects []string
}

// Link is a relation of the graph, from a note's Ref to another's, or to a run's ID.
type Link struct{ From, To string }

// Read reads a data folder, or the one inside a Pilot home.
func Read(ctx context.Context, dir string) (*Data, error) {
	dir, err := locate(dir)
	if err != nil {
		return nil, err
	}
	tables, err := readDatabase(ctx, filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, afterword.Errorf(afterword.Invalid, "cannot read %s as Pilot's database: %v", filepath.Join(dir, databaseFile), err)
	}
	var patterns []pattern
	var nodes []node
	if err := errors.Join(readJSON(filepath.Join(dir, patternsFile), &patterns), readJSON(filepath.Join(dir, graphFile), &nodes)); err != nil {
		return nil, err
	}
	return assemble(tables, patterns, nodes), nil
}

func assemble(tables map[string][]row, patterns []pattern, nodes []node) *Data {
	data := &Data{Runs: runs(tables)}
	data.addPatterns(append(storedPatterns(tables), patterns...))
	data.addMemories(tables["memories"])
	data.addGraph(nodes)
	data.fitLimits()
	data.unifyProjects()
	return data
}

func locate(dir string) (string, error) {
	if filepath.Base(dir) == databaseFile {
		dir = filepath.Dir(dir)
	}
	for _, candidate := range []string{dir, filepath.Join(dir, "data")} {
		for _, name := range []string{databaseFile, patternsFile, graphFile} {
			if _, err := os.Stat(filepath.Join(candidate, name)); err == nil {
				return candidate, nil
			}
		}
	}
	return "", afterword.Errorf(afterword.Invalid, "%s has no %s, %s or %s: name Pilot's data folder, usually ~/.pilot/data",
		dir, databaseFile, patternsFile, graphFile)
}

func readJSON(path string, into any) error {
	text, _, err := textfile.Read(path, maxJSONFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return afterword.Errorf(afterword.Invalid, "%s, %v. It is not the JSON array that Pilot writes: repair it, or move it away to import the rest",
			path, textfile.JSONError(text, err))
	}
	return nil
}

// isFolder reports whether a project is an absolute path, on the system that Pilot ran on.
func isFolder(project string) bool {
	return strings.HasPrefix(project, "/") || len(project) > 2 && project[1] == ':'
}

// baseName returns the last part of a project, be it a folder or owner/repo.
func baseName(project string) string { return project[strings.LastIndexAny(project, `/\`)+1:] }

// unifyProjects replaces a bare name or owner/repo with the folder of that name, if there is just one.
func (d *Data) unifyProjects() {
	var projects []*string
	for i := range d.Runs {
		projects = append(projects, &d.Runs[i].Project)
	}
	for i := range d.Notes {
		if len(d.Notes[i].Projects) == 0 {
			d.Notes[i].Projects = []string{""}
		}
		for j := range d.Notes[i].Projects {
			projects = append(projects, &d.Notes[i].Projects[j])
		}
	}
	folders, ambiguous := map[string]string{}, map[string]bool{}
	for _, project := range projects {
		*project = strings.TrimSpace(strings.TrimRight(*project, `/\`))
		if name := baseName(*project); isFolder(*project) {
			ambiguous[name] = ambiguous[name] || folders[name] != "" && folders[name] != *project
			folders[name] = *project
		}
	}
	for _, project := range projects {
		if name := baseName(*project); !isFolder(*project) && folders[name] != "" && !ambiguous[name] {
			*project = folders[name]
		}
	}
	for i := range d.Notes {
		d.Notes[i].Projects = distinct(d.Notes[i].Projects)
	}
}

func distinct(values []string) (kept []string) {
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[value] {
			seen[value], kept = true, append(kept, value)
		}
	}
	return kept
}
