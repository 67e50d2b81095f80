package note

import (
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

const (
	globalShelf    = "global"
	orgPrefix      = "org:"
	notebookPrefix = "notebook:"
	pastPrefix     = "past:"
)

// ProjectShelf returns the shelf of a project's own notes.
func ProjectShelf(projectID string) string { return "project:" + projectID }

// NotebookShelf returns the shelf of a worker's notebook.
func NotebookShelf(projectID, worker string) string { return notebookPrefix + projectID + ":" + worker }

// OrgShelf returns the shelf of an org's notes.
func OrgShelf(org string) string { return orgPrefix + org }

// PastShelf returns where the search index keeps those of a shelf's notes that are not active.
func PastShelf(shelf string) string { return pastPrefix + shelf }

// Shelves returns the shelves that the caller sees.
func Shelves(c *op.Call) []string {
	shelves := []string{ProjectShelf(c.Project.ID)}
	if c.Caller.Worker != "" {
		shelves = append(shelves, NotebookShelf(c.Project.ID, c.Caller.Worker))
	}
	for _, org := range c.Orgs() {
		shelves = append(shelves, OrgShelf(org))
	}
	return append(shelves, globalShelf)
}

// shelvesOf returns every shelf that may hold a note that a project wrote, whoever sees it now.
func shelvesOf(c *op.Call, projectID string) ([]string, error) {
	all, err := db.All(c.Tx, db.Column[string], `SELECT owner FROM counters WHERE name = 'note' ORDER BY owner`)
	return slices.DeleteFunc(all, func(shelf string) bool {
		return placeOf(shelf).shelf(projectID) != shelf
	}), err
}

// place is a shelf without its project's id, which differs between stores.
type place struct {
	Scope  afterword.Scope `json:"scope"`
	Org    string          `json:"org,omitempty"`
	Worker string          `json:"worker,omitempty"`
}

func placeOf(shelf string) place {
	if shelf == globalShelf {
		return place{Scope: afterword.ScopeGlobal}
	}
	if org, ok := strings.CutPrefix(shelf, orgPrefix); ok {
		return place{Scope: afterword.ScopeOrg, Org: org}
	}
	p := place{Scope: afterword.ScopeProject}
	if notebook, ok := strings.CutPrefix(shelf, notebookPrefix); ok {
		_, p.Worker, _ = strings.Cut(notebook, ":")
	}
	return p
}

func (p place) shelf(projectID string) string {
	switch {
	case p.Scope == afterword.ScopeGlobal:
		return globalShelf
	case p.Scope == afterword.ScopeOrg:
		return OrgShelf(strings.ToLower(p.Org))
	case p.Worker != "":
		return NotebookShelf(projectID, p.Worker)
	}
	return ProjectShelf(projectID)
}

// place sets the record's shelf, and the scope and worker that follow from it.
func (r *Record) place(shelf string) {
	p := placeOf(shelf)
	r.Shelf, r.Scope, r.Worker = shelf, p.Scope, p.Worker
}

// lockShelf has nothing to do for a shelf of the project, which the engine has locked.
func lockShelf(c *op.Call, r *Record) error {
	if r.Scope == afterword.ScopeProject {
		return nil
	}
	return c.Lock(r.Shelf)
}

// shelfFor returns where the caller's new notes of a scope go.
func shelfFor(c *op.Call, scope afterword.Scope) (string, error) {
	switch {
	case scope == afterword.ScopeGlobal:
		return globalShelf, nil
	case scope == afterword.ScopeOrg && len(c.Orgs()) > 0:
		return OrgShelf(c.Orgs()[0]), nil
	case scope == afterword.ScopeOrg:
		return "", afterword.Errorf(afterword.Invalid,
			"this project belongs to no org: give the repository a hosted remote, or set org under [memory] in your config.toml")
	case c.Caller.Worker != "":
		return NotebookShelf(c.Project.ID, c.Caller.Worker), nil
	}
	return ProjectShelf(c.Project.ID), nil
}
