package op

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/project"
)

// Call is one operation in progress: its transaction, its one "now", who calls and in which project.
type Call struct {
	*db.Tx
	Now       time.Time
	Caller    afterword.Caller
	Principal Principal
	Settings  Settings
	// Project has no ID in a read of a project that nothing was written to yet.
	Project project.Project
	// Index takes changes to the search index. The engine flushes it before the commit; flush it yourself before a search.
	Index *index.Writer
	*Environment
	// Emit takes the lines of an operation that streams. It is nil if the caller wants them in the response.
	Emit func(line []byte) error

	state *state
}

// state is shared by the copies that [Call.In] makes.
type state struct {
	masked     int
	activeDays map[string][]int64
	Effects
}

// Effects are what a handler asks the engine to do beyond committing.
type Effects struct {
	Discard bool
	Scrub   bool
	Events  []Event
}

// Event is news for webhooks.
type Event struct {
	Type    string
	Project string
	Data    any
}

// The types of event.
const (
	EventNote          = "note.created"
	EventLesson        = "lesson.created"
	EventUrgentMessage = "message.urgent"
	EventRunFinished   = "run.finished"
)

// EventTypes returns every type of event.
func EventTypes() []string {
	return []string{EventNote, EventLesson, EventUrgentMessage, EventRunFinished}
}

// Begin makes the call ready for a handler. Masked is how many secrets its request held.
func (c Call) Begin(masked int) *Call {
	c.Index = index.NewWriter(c.Tx)
	c.state = &state{masked: masked, activeDays: map[string][]int64{}}
	return &c
}

// Effects returns what the handler has asked for.
func (c *Call) Effects() Effects { return c.state.Effects }

// Masked returns how many secrets were masked in the request, so that the response can tell the writer.
func (c *Call) Masked() int { return c.state.masked }

// Discard has the call's response returned, and its writes rolled back.
func (c *Call) Discard() { c.state.Discard = true }

// ScrubAfterCommit has the engine remove the traces of what the call deleted from the database's files.
func (c *Call) ScrubAfterCommit() { c.state.Scrub = true }

// Announce sends an event to the configured webhook, if the call commits.
func (c *Call) Announce(eventType string, data any) {
	c.state.Events = append(c.state.Events, Event{Type: eventType, Project: c.Project.Name, Data: data})
}

// ImportedAuthor returns who an imported record is stored as by. Only an admin is believed about someone else.
func (c *Call) ImportedAuthor(claimed string) string {
	if c.Principal.Has(RoleAdmin) {
		return claimed
	}
	return c.Caller.Actor
}

// In returns the same call, acting in another project.
func (c *Call) In(other project.Project) *Call {
	moved := *c
	moved.Project = other
	return &moved
}

// ForProject returns the same call outside its worker's notebook, for what all of a project's workers share.
func (c *Call) ForProject() *Call {
	shared := *c
	shared.Caller.Worker = ""
	return &shared
}

// Enter is [Call.In] for a write to the project of another caller, which it makes if need be.
func (c *Call) Enter(caller afterword.Caller) (*Call, error) {
	resolved, err := project.Ensure(c.Tx, caller, !c.Principal.Limited(), c.Now)
	if err != nil {
		return nil, err
	}
	return c.In(resolved.Project), c.Principal.RequireResolved(caller, resolved)
}

// Projects returns every project that the principal may use.
func (c *Call) Projects() ([]project.Project, error) {
	all, err := project.All(c.Tx)
	return slices.DeleteFunc(all, func(p project.Project) bool { return !c.Principal.Reaches(p) }), err
}

// Orgs returns the orgs whose notes reach the project. New org notes go to the first.
func (c *Call) Orgs() []string {
	var orgs []string
	if c.Principal.Limited() {
		orgs = c.Project.ConfiguredOrgs() // its word for its org would open any org's notes
	} else if c.Caller.Org != "" {
		orgs = []string{strings.ToLower(c.Caller.Org)}
	}
	for _, owner := range c.Project.Owners() {
		if !slices.Contains(orgs, owner) {
			orgs = append(orgs, owner)
		}
	}
	return orgs
}

// ActiveDays is [project.ActiveDays], read once in a call.
func (c *Call) ActiveDays(projectID string) ([]int64, error) {
	days, ok := c.state.activeDays[projectID]
	if !ok {
		var err error
		if days, err = project.ActiveDays(c.Tx, projectID); err != nil {
			return nil, err
		}
		c.state.activeDays[projectID] = days
	}
	return days, nil
}
