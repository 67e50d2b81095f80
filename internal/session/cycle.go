package session

import (
	"path/filepath"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/pitfall"
)

// maxKept bounds each list of a cycle.
const maxKept = 50

// cycle is where a session stands in its round of editing and testing.
type cycle struct {
	// Handled identifies the latest commands, so that one delivered twice counts once.
	Handled []string      `json:"handled,omitempty"`
	Open    []openFailure `json:"open,omitempty"`
	// Notes has the id of each failure that the store has taken, by its fingerprint.
	Notes map[string]string `json:"notes,omitempty"`
	// Verified says that the last check passed and no edit followed. Tree is the working tree that it passed on.
	Verified bool   `json:"verified,omitempty"`
	Tree     string `json:"tree,omitempty"`
}

// openFailure is a failure whose command has not passed yet, and what has happened since.
type openFailure struct {
	fix
	Subject []step `json:"subject"`
	// Files hold its failed tests.
	Files  []string `json:"files,omitempty"`
	Folder string   `json:"folder,omitempty"`
	Tree   string   `json:"tree,omitempty"`
}

// fix is what was edited and run after some failures.
type fix struct {
	Fingerprints []string `json:"fingerprints"`
	Edited       []string `json:"edited,omitempty"`
	Ran          []string `json:"ran,omitempty"`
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

// failed starts to watch the failures that are not watched yet.
func (c *cycle) failed(o outcome, tree func() string) {
	f := openFailure{Subject: stepsOf(o.subject()), Files: testFiles(o.failures), Folder: o.folder}
	for _, failure := range o.failures {
		if !slices.ContainsFunc(c.Open, func(open openFailure) bool { return slices.Contains(open.Fingerprints, failure.Fingerprint) }) {
			f.Fingerprints = append(f.Fingerprints, failure.Fingerprint)
		}
	}
	if len(f.Fingerprints) > 0 {
		f.Tree = tree()
		c.Open = append(c.Open[max(0, len(c.Open)-maxKept):], f)
	}
}

// stored remembers a failure's note, which is nil if it was purged.
func (c *cycle) stored(failure faillog.Failure, note *afterword.Note) {
	if c.Notes == nil {
		c.Notes = map[string]string{}
	}
	if note != nil {
		c.Notes[failure.Fingerprint] = note.ID
	}
}

// passed returns the failures that a passing command closes. For the others it is something that was run meanwhile.
func (c *cycle) passed(o outcome) (closed []openFailure) {
	work := stepsOf(o.work)
	var open []openFailure
	for _, f := range c.Open {
		for i, command := range o.work {
			if !command.IsCheck() && !slices.ContainsFunc(f.Subject, func(failed step) bool { return work[i].covers(failed, nil) }) {
				f.Ran = push(f.Ran, remedy(command))
			}
		}
		untried := func(failed step) bool {
			return !slices.ContainsFunc(work, func(passed step) bool { return passed.covers(failed, f.Files) })
		}
		if elsewhere := f.Folder != "" && o.folder != "" && f.Folder != o.folder; elsewhere || slices.ContainsFunc(f.Subject, untried) {
			open = append(open, f)
		} else {
			closed = append(closed, f)
		}
	}
	c.Open = open
	return closed
}

// pass spells a fix for the store.
func (c *cycle) pass(f fix) pitfall.Pass {
	pass := pitfall.Pass{Paths: f.Edited, Between: f.Ran}
	for _, fingerprint := range f.Fingerprints {
		if id := c.Notes[fingerprint]; id != "" {
			pass.Notes = push(pass.Notes, id)
		}
	}
	return pass
}
