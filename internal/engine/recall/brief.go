package recall

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
)

// passagesInBrief is few because a passage is several times as long as a note.
const passagesInBrief = 3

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

// composition is a brief whose notes are being chosen.
type composition struct {
	Options
	chosen afterword.BriefResponse
	// settled holds the notes that are in the brief already, or must stay out.
	settled map[string]bool
}

// Compose chooses a brief's notes and passages and lays them out. It records nothing.
func Compose(c *op.Call, options Options) (afterword.BriefResponse, error) {
	rules, conflicts, err := note.Standing(c)
	if err != nil {
		return afterword.BriefResponse{}, err
	}
	b := composition{Options: options, settled: map[string]bool{}}
	for _, conflict := range conflicts {
		b.settled[conflict.Older.ID] = true
	}
	if strings.TrimSpace(options.Task) != "" {
		err = b.addForTask(c)
	}
	if err == nil && options.Standing {
		err = b.addStanding(c, rules)
	}
	return brief.Layout(b.chosen, options.MaxBytes), err
}

func (b *composition) addForTask(c *op.Call) error {
	s, err := newSearcher(c, b.Task, b.TaskType)
	if err != nil {
		return err
	}
	matches, err := s.forTask()
	if err != nil {
		return err
	}
	for _, match := range matches {
		b.add(match.Record, afterword.WhyTask, match.Why)
	}
	b.chosen.Passages, err = s.passages(index.Select, passagesInBrief)
	return err
}

// addStanding takes rules and lessons in turn, so that neither can crowd the other out.
func (b *composition) addStanding(c *op.Call, rules []*note.Record) error {
	lessons, err := campaign.StandingLessons(c)
	for i := range max(len(rules), len(lessons)) {
		if i < len(rules) {
			b.add(rules[i], afterword.WhyStanding, "a "+string(rules[i].Kind)+" that is tied to no file or trigger")
		}
		if i < len(lessons) {
			b.add(lessons[i], afterword.WhyStanding, "a current lesson, while a campaign is active")
		}
	}
	return err
}

func (b *composition) add(record *note.Record, why, explanation string) {
	original := cmp.Or(record.CopyOf, record.ID) // a notebook's copy and its original are shown once
	if b.settled[original] {
		return
	}
	b.settled[original] = true
	if b.Skip != nil && b.Skip(record) {
		return
	}
	if !b.Explain {
		explanation = ""
	}
	b.chosen.Notes = append(b.chosen.Notes, afterword.Briefed{Note: record.Note, Why: why, Explanation: explanation})
}

func briefOperation(c *op.Call, request afterword.BriefRequest) (afterword.BriefResponse, error) {
	maxBytes, err := c.Settings.BudgetBytes(request.Budget)
	if err != nil {
		return afterword.BriefResponse{}, err
	}
	options := Options{
		Task: request.Task, TaskType: run.TidyType(request.TaskType), Standing: true, Explain: request.Explain,
		MaxBytes: maxBytes,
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
