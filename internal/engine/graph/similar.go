package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
	"github.com/afterword/afterword/internal/engine/op"
)

const (
	recentRuns  = 100 // have their tasks searched for the paths
	mostWeighed = 20
	similarRuns = 3
	focusedRun  = 5 // a run that changed no more files than this was about each of them
)

type candidate struct {
	run
	files  int
	shared int // distinctive words, with the task at hand
}

// similar returns the past runs on any of the files, those whose task is most alike first.
// One that changed many files must share a word with the task.
func similar(c *op.Call, task string, paths []string) ([]candidate, error) {
	runs, err := runsOn(c, paths)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	var splitter words.Splitter
	wanted := terms(&splitter, task)
	for i := range runs {
		for term := range terms(&splitter, runs[i].task) {
			if wanted[term] {
				runs[i].shared++
			}
		}
	}
	runs = slices.DeleteFunc(runs, func(r candidate) bool { return r.shared == 0 && r.files > focusedRun })
	slices.SortStableFunc(runs, func(a, b candidate) int { return cmp.Compare(b.shared, a.shared) })
	return runs[:min(len(runs), similarRuns)], nil
}

// runsOn returns the newest runs that changed one of the files, then those whose task named one.
// Runs that left no note behind are passed over.
func runsOn(c *op.Call, paths []string) ([]candidate, error) {
	const selection = `SELECT ` + runColumns + `, files_changed FROM runs WHERE id <> $2 AND `
	const leftNotes = ` AND (EXISTS (SELECT 1 FROM notes n WHERE n.run <> '' AND n.run = runs.id)
		OR EXISTS (SELECT 1 FROM run_notes u WHERE u.run_id = runs.id AND u.used = 1)) ORDER BY started_at DESC, id`
	scan := func(row db.Row) (r candidate, err error) {
		err = row.Scan(&r.id, &r.task, &r.taskType, &r.status, &r.files)
		return r, err
	}
	args := db.Args{c.Project.ID, c.Caller.Run, mostWeighed}
	// The || keeps SQLite from walking all the project's runs, in place of the few that changed the files.
	changers := `id IN (SELECT run_id FROM run_files WHERE path IN ` + db.List(&args, paths) + `) AND project_id || '' = $1`
	runs, err := db.All(c.Tx, scan, selection+changers+leftNotes+` LIMIT $3`, args...)
	if err != nil {
		return nil, err
	}
	recent, err := db.All(c.Tx, scan, selection+`id IN (SELECT id FROM runs WHERE project_id = $1 ORDER BY started_at DESC LIMIT $3)`+leftNotes,
		c.Project.ID, c.Caller.Run, recentRuns)
	for _, r := range recent {
		names := func(name string) bool {
			return strings.Contains(r.task, name) && slices.Contains(pathsIn(r.task), name)
		}
		if len(runs) < 2*mostWeighed && slices.ContainsFunc(paths, names) && !slices.Contains(runs, r) {
			runs = append(runs, r)
		}
	}
	return runs, err
}

func terms(splitter *words.Splitter, text string) map[string]bool {
	set := map[string]bool{}
	for _, token := range splitter.Split(text) {
		if token.Familiarity() == words.Distinctive {
			set[token.Term] = true
		}
	}
	return set
}
