package session

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/wire"
)

// maxKept bounds each list of a cycle.
const maxKept = 50

// cycle is where a session stands in its round of editing and testing.
type cycle struct {
	// Handled identifies the latest commands, so that one delivered twice counts once.
	Handled []string      `json:"handled,omitempty"`
	Open    []openFailure `json:"open,omitempty"`
	// Verified says that the last check passed and no edit followed. Tree is the working tree that it passed on.
	Verified bool   `json:"verified,omitempty"`
	Tree     string `json:"tree,omitempty"`
}

// openFailure is a failure whose command has not passed yet, and what has happened since.
type openFailure struct {
	Notes   []string `json:"notes"`
	Subject []string `json:"subject"`
	Folder  string   `json:"folder,omitempty"`
	Tree    string   `json:"tree,omitempty"`
	Edited  []string `json:"edited,omitempty"`
	Ran     []string `json:"ran,omitempty"`
}

// push adds items that are new, and keeps the latest.
func push(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list[max(0, len(list)-maxKept):]
}

func (c *cycle) edited(paths []string) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !filepath.IsLocal(path) })
	if len(paths) == 0 {
		return // such as the agent's own plan
	}
	c.Verified = false
	for i := range c.Open {
		c.Open[i].Edited = push(c.Open[i].Edited, paths...)
	}
}

// status compares trees too, which catches an edit made through the shell.
func (c *cycle) status(tree func() string) afterword.RunStatus {
	if !c.Verified {
		return afterword.RunEnded
	}
	if c.Tree != "" {
		if now := tree(); now != "" && now != c.Tree {
			return afterword.RunEnded
		}
	}
	return afterword.RunCompleted
}

func (c *cycle) checked(o outcome, tree func() string) {
	if len(o.checks) == 0 {
		return
	}
	if c.Verified, c.Tree = o.passed, ""; o.passed {
		c.Tree = tree()
	}
}

// failed starts to watch the notes that are not watched yet.
func (c *cycle) failed(o outcome, notes []string, tree func() string) {
	notes = slices.DeleteFunc(notes, func(id string) bool {
		return slices.ContainsFunc(c.Open, func(f openFailure) bool { return slices.Contains(f.Notes, id) })
	})
	if len(notes) > 0 {
		c.Open = append(c.Open[max(0, len(c.Open)-maxKept):], openFailure{Notes: notes, Subject: keys(o.subject()), Folder: o.folder, Tree: tree()})
	}
}

// passed returns the failures that a passing command closes. For the others it is something that was run meanwhile.
func (c *cycle) passed(o outcome) (closed []openFailure) {
	work := keys(spell(o.work))
	var open []openFailure
	for _, f := range c.Open {
		for i, command := range o.work {
			if !command.IsCheck() && !slices.Contains(f.Subject, work[i]) {
				f.Ran = push(f.Ran, remedy(command))
			}
		}
		elsewhere := f.Folder != "" && o.folder != "" && f.Folder != o.folder
		if elsewhere || slices.ContainsFunc(f.Subject, func(key string) bool { return !slices.Contains(work, key) }) {
			open = append(open, f)
		} else {
			closed = append(closed, f)
		}
	}
	c.Open = open
	return closed
}

// Edited notes that the agent changed files, given as by [Session.Paths].
func (s *Session) Edited(ctx context.Context, paths []string) error {
	return s.update(ctx, func(st *state) error {
		st.edited(paths)
		return nil
	})
}

// Ran learns a command's failures, or the fix of those that it had before. It returns the known
// failures to tell the agent about.
func (s *Session) Ran(ctx context.Context, command Command) (offers []afterword.Note, err error) {
	o := judge(command, s.Workspace.Root)
	if len(o.work) == 0 {
		return nil, nil
	}
	tree := sync.OnceValue(func() string { return s.Snapshot(ctx) })
	err = s.update(ctx, func(st *state) error {
		key := digest(command.ID, command.Line, command.Output, strconv.Itoa(command.Exit))
		if command.ID != "" && slices.Contains(st.Handled, key) {
			return nil
		}
		st.Handled = push(st.Handled, key)
		st.checked(o, tree)
		if o.passed {
			return s.attachFixes(ctx, st.passed(o), tree)
		}
		var notes []string
		notes, offers, err = s.learnFailures(ctx, o)
		st.failed(o, notes, tree)
		return err
	})
	return offers, err
}

func (s *Session) learnFailures(ctx context.Context, o outcome) (notes []string, offers []afterword.Note, err error) {
	if len(o.failures) == 0 {
		return nil, nil, nil
	}
	opened, err := s.Record(ctx, wire.SessionEvent{})
	if err != nil {
		return nil, nil, err
	}
	sighting := pitfall.Sighting{Failures: o.failures, Root: s.Workspace.Root, Dir: s.Workspace.Dir, InCycle: true}
	learned, err := pitfall.Learn(ctx, inRun(s.Client, opened.Run), sighting)
	for _, result := range learned.Results {
		if result.Note != nil {
			notes = append(notes, result.Note.ID)
		}
		if result.Offer {
			offers = append(offers, *result.Note)
		}
	}
	return notes, offers, err
}

func (s *Session) attachFixes(ctx context.Context, closed []openFailure, tree func() string) error {
	if len(closed) == 0 {
		return nil
	}
	opened, err := s.Record(ctx, wire.SessionEvent{})
	for i := 0; err == nil && i < len(closed); i++ {
		if fix, known := s.measureFix(ctx, closed[i], tree()); known {
			_, err = pitfall.Fixed(ctx, inRun(s.Client, opened.Run), fix)
		}
	}
	return err
}

// measureFix asks git what changed since a failure. Where git could not tell, seeing no change is no proof of flakiness.
func (s *Session) measureFix(ctx context.Context, f openFailure, tree string) (fix pitfall.Pass, known bool) {
	fix = f.fix()
	if f.Tree != "" && tree != "" {
		if f.Tree == tree {
			return fix, true
		}
		if files, err := changes.Between(ctx, s.Workspace.Root, f.Tree, tree); err == nil {
			fix.Paths = changes.Summarize(files).Files
		}
	}
	return fix, len(fix.Paths)+len(fix.Between) > 0 || !s.Workspace.InRepository
}

// fix is what the agent's own tool calls show. Git, where it can tell, knows the paths better.
func (f openFailure) fix() pitfall.Pass {
	return pitfall.Pass{Notes: f.Notes, Paths: f.Edited, Between: f.Ran}
}
