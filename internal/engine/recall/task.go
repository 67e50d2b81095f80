package recall

import (
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/graph"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

const (
	// mostForTask keeps a brief to the few things that matter, however many match.
	mostForTask = 8
	// placesForTies is how many of those go to notes from the graph, if it has any.
	placesForTies = 3
)

// ForTask returns the notes that bear on a task and may be briefed, best first.
func ForTask(c *op.Call, task, taskType string) ([]Match, error) {
	if strings.TrimSpace(task) == "" {
		return nil, nil
	}
	s, err := newSearcher(c, task, taskType)
	if err != nil {
		return nil, err
	}
	return s.forTask()
}

func (s *searcher) forTask() ([]Match, error) {
	matches, err := s.relevant(mostForTask)
	if err != nil {
		return nil, err
	}
	if matches, err = withTied(s.call, s.text, matches); err != nil {
		return nil, err
	}
	return withoutOverridden(s.call, matches)
}

// withTied adds the notes that the graph ties to the task's files or to the matches, in place of the weakest.
func withTied(c *op.Call, task string, matches []Match) ([]Match, error) {
	records, matched := make([]*note.Record, len(matches)), map[string]bool{}
	for i, match := range matches {
		records[i], matched[match.ID] = match.Record, true
	}
	ties, err := graph.Tied(c, task, records)
	ties = slices.DeleteFunc(ties, func(tie graph.Tie) bool { return matched[tie.ID] })
	matches = matches[:min(len(matches), mostForTask-min(len(ties), placesForTies))]
	for _, tie := range ties[:min(len(ties), mostForTask-len(matches))] {
		matches = append(matches, Match{Record: tie.Record, Relevant: true, Why: tie.Why})
	}
	return matches, err
}

// withoutOverridden drops an org's or a global note if the project has its own under the same key.
func withoutOverridden(c *op.Call, matches []Match) (kept []Match, err error) {
	for _, match := range matches {
		var own []*note.Record
		if match.Key != "" && match.Scope != afterword.ScopeProject {
			if own, err = note.Select(c, `shelf = $1 AND key <> '' AND key = $2`, note.ProjectShelf(c.Project.ID), match.Key); err != nil {
				return nil, err
			}
		}
		if !slices.ContainsFunc(own, func(r *note.Record) bool { return note.Briefable(c, r) }) {
			kept = append(kept, match)
		}
	}
	return kept, nil
}
