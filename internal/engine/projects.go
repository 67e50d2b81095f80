package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/wire"
)

func describe(c *op.Call, counts map[string]int) afterword.Project {
	return afterword.Project{ID: c.Project.ID, Name: c.Project.Name, Keys: c.Project.Keys, Orgs: c.Orgs(), Notes: counts[c.Project.ID]}
}

func showProject(c *op.Call, _ wire.None) (afterword.ProjectResponse, error) {
	counts, err := note.CountByProject(c)
	if err != nil {
		return afterword.ProjectResponse{}, err
	}
	response := afterword.ProjectResponse{Project: describe(c, counts)}
	resolved, err := project.Resolve(c.Tx, c.Caller, !c.Principal.Limited())
	if name := c.Caller.Checkout.Name; resolved.NameRefused {
		response.Warnings = append(response.Warnings, fmt.Sprintf(
			".afterword.toml names the project %q, which belongs to another remote; if you trust this repository, run `afterword project link %s`", name, name))
	}
	if stray := resolved.Stray; stray.ID != "" && !c.Principal.Limited() {
		response.Warnings = append(response.Warnings, fmt.Sprintf(
			"this checkout has earlier memory that could not be joined to its project: see `afterword --project %s list`", stray.ID))
	}
	return response, err
}

func listProjects(c *op.Call, _ wire.None) (response afterword.ProjectsResponse, err error) {
	projects, err := c.Projects()
	if err != nil {
		return response, err
	}
	counts, err := note.CountByProject(c)
	for _, each := range projects {
		response.Projects = append(response.Projects, describe(c.In(each), counts))
	}
	return response, err
}

func (t *table) linkProject(c *op.Call, request afterword.LinkProjectRequest) (response afterword.ProjectResponse, err error) {
	if err := note.RefuseAgents(c, "link projects"); err != nil {
		return response, err
	}
	if err := project.LockAll(c.Tx); err != nil {
		return response, err
	}
	other, found, err := project.Named(c.Tx, strings.TrimSpace(request.Other))
	if err != nil {
		return response, err
	}
	if !found || !c.Principal.Reaches(other) {
		return response, afterword.Errorf(afterword.NotFound, "there is no project %.200q; `afterword project list` shows their names", request.Other)
	}
	if other.ID != c.Project.ID {
		if err := t.merge(c, other); err != nil {
			return response, err
		}
	}
	return showProject(c, wire.None{})
}

// merge moves another project into the call's.
func (t *table) merge(c *op.Call, other project.Project) (err error) {
	if err := c.Lock(other.ID); err != nil {
		return err
	}
	if err := project.CanMerge(c.Tx, other, c.Project); err != nil {
		return err
	}
	if c.Project, err = project.Merge(c.Tx, other, c.Project, c.Now); err != nil {
		return err
	}
	for _, part := range t.parts {
		if part.Move != nil {
			if err := part.Move(c, other.ID); err != nil {
				return err
			}
		}
	}
	return c.Index.Flush()
}

func mayAbsorb(c *op.Call, stray project.Project) bool {
	return c.Principal.Has(op.RoleWrite) && !c.Principal.Limited() && project.CanMerge(c.Tx, stray, c.Project) == nil
}

// absorbStray keeps the memory of a folder that has gained the remote of a project that was known already.
// It happens once, even for a read. If the store is busy or read-only the call goes on, and a later one tries again.
func (e *Engine) absorbStray(ctx context.Context, work job) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	impatience := time.AfterFunc(200*time.Millisecond, cancel)
	work.writes, work.operation = true, op.Operation{Housekeeping: true}
	_ = e.store.Write(ctx, func(tx *db.Tx) error {
		impatience.Stop()
		c, resolved, err := e.begin(tx, work)
		if err != nil || resolved.Stray.ID == "" {
			return err
		}
		return e.table.merge(c, resolved.Stray)
	})
}
