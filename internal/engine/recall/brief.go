package recall

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
)

// mostForTask keeps a brief to the few things that matter, however many match.
const mostForTask = 8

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
	return s.relevant(mostForTask)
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
