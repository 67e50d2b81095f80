package archive

import (
	"cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

// check refuses what store would, and writes nothing. What depends on the other parts of the file it leaves to the client.
func (a archive) check(c *op.Call, request afterword.ImportRequest) (response afterword.ImportCheck, err error) {
	first, err := readHeader(request.Header)
	if err != nil {
		return response, err
	}
	targets := map[string]*op.Call{}
	for _, exported := range first.Projects {
		if targets[exported.ID], err = foresee(c, first, exported); err != nil {
			return response, err
		}
	}
	err = a.each(request, first, func(read line) (err error) {
		if targets[read.project] == nil {
			if targets[read.project], err = callersProject(c); err != nil {
				return err
			}
		}
		target := targets[read.project]
		if read.record == nil {
			c.Sanitize(&read.draft)
			return note.CheckDraft(target, read.draft)
		}
		claims, err := read.record.Check(target, read.text)
		for _, claim := range claims {
			claim.Line, claim.Project = read.number, cmp.Or(target.Project.ID, target.Project.StrongestKey())
			response.Claims = append(response.Claims, claim)
		}
		return err
	})
	return response, err
}

// foresee is enter without its writes. A project that is not stored yet has no id.
func foresee(c *op.Call, first header, exported exportedProject) (*op.Call, error) {
	if !keepsIdentity(c, first, exported) {
		return callersProject(c)
	}
	if err := mayKeepIdentity(c); err != nil {
		return nil, err
	}
	stored, err := project.Counterpart(c.Tx, exported.project())
	if stored.ID == "" {
		stored = project.Project{Name: exported.Name, Keys: exported.Keys}
	}
	return c.In(stored), err
}

// callersProject refuses a caller that names none. The engine has already judged one that does.
func callersProject(c *op.Call) (*op.Call, error) {
	if c.Project.Name != "" {
		return c, nil
	}
	return nil, c.Principal.RequireResolved(c.Caller, project.Resolution{})
}
