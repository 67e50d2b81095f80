package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/graph"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
)

const (
	// mostForTask keeps a brief to the few things that matter, however many match.
	mostForTask = 8
	// placesForTies is how many of those go to notes from the graph, if it has any.
	placesForTies = 3
)

// Options describe a brief.
type Options struct {
	Task     string
	TaskType string
	// Standing includes the standing notes that do not bear on the task.
	Standing bool
	// Skip, if set, leaves notes out, such as those that the reader has seen.
	Skip     func(*note.Record) bool
	MaxBytes int
	Explain  bool
}

// ForTask returns the notes that bear on a task and may be briefed, best first.
func ForTask(c *op.Call, task, taskType string) ([]Match, error) {
	if strings.TrimSpace(task) == "" {
		return nil, nil
	}
	s, err := newSearcher(c, task, taskType)
	if err != nil {
		return nil, err
	}
	matches, err := s.relevant(mostForTask)
	if err != nil {
		return nil, err
	}
	if matches, err = withTied(c, task, matches); err != nil {
		return nil, err
	}
	return withoutOverridden(c, matches)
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

// Compose chooses a brief's notes and lays them out. It records nothing.
func Compose(c *op.Call, options Options) (afterword.BriefResponse, error) {
	matches, err := ForTask(c, options.Task, options.TaskType)
	if err != nil {
		return afterword.BriefResponse{}, err
	}
	standing, conflicts, err := note.Standing(c)
	if err != nil {
		return afterword.BriefResponse{}, err
	}
	left := map[string]bool{}
	for _, conflict := range conflicts {
		left[conflict.Older.ID] = true
	}
	var chosen afterword.BriefResponse
	choose := func(record *note.Record, why, explanation string) {
		if left[record.ID] || options.Skip != nil && options.Skip(record) {
			return
		}
		left[record.ID] = true
		if !options.Explain {
			explanation = ""
		}
		chosen.Notes = append(chosen.Notes, afterword.Briefed{Note: record.Note, Why: why, Explanation: explanation})
	}
	for _, match := range matches {
		choose(match.Record, afterword.WhyTask, match.Why)
	}
	for i := 0; options.Standing && i < len(standing); i++ {
		choose(standing[i], afterword.WhyStanding, "a "+string(standing[i].Kind)+" that is tied to no file or trigger")
	}
	return brief.Layout(chosen, options.MaxBytes), nil
}

func briefOperation(c *op.Call, request afterword.BriefRequest) (afterword.BriefResponse, error) {
	if request.Budget < 0 {
		return afterword.BriefResponse{}, afterword.Errorf(afterword.Invalid, "the budget is %d, but must be a positive number of tokens", request.Budget)
	}
	options := Options{
		Task: request.Task, TaskType: run.TidyType(request.TaskType), Standing: true, Explain: request.Explain,
		MaxBytes: brief.Bytes(cmp.Or(request.Budget, c.Settings.Budget)),
	}
	if c.Caller.Run != "" {
		current, err := run.Get(c, c.Caller.Run)
		if err != nil {
			return afterword.BriefResponse{}, err
		}
		options.Task, options.TaskType = cmp.Or(options.Task, current.Task), cmp.Or(options.TaskType, current.TaskType)
	}
	response, err := Compose(c, options)
	if err != nil {
		return response, err
	}
	return response, run.ShowBrief(c, response)
}
