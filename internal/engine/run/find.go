package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

func statuses() []afterword.RunStatus {
	return []afterword.RunStatus{afterword.RunRunning, afterword.RunCompleted, afterword.RunFailed, afterword.RunEnded, afterword.RunAbandoned}
}

// reachable returns a run of any project that the principal may use, and that project.
func reachable(c *op.Call, id string) (*record, project.Project, error) {
	found, err := selectRecords(c.Tx, `id = $1`, strings.TrimSpace(id))
	if err != nil {
		return nil, project.Project{}, err
	}
	if len(found) == 0 {
		return nil, project.Project{}, afterword.Errorf(afterword.NotFound, "there is no run %.80q: `afterword run list` shows the ids", id)
	}
	if found[0].projectID == c.Project.ID {
		return found[0], c.Project, nil
	}
	home, _, err := project.Named(c.Tx, found[0].projectID)
	return found[0], home, cmp.Or(err, c.Principal.RequireProject(home))
}

// own returns a run of the caller's project, which is the one that a write has locked.
func own(c *op.Call, id string) (*record, error) {
	r, home, err := reachable(c, id)
	if err == nil && home.ID != c.Project.ID {
		err = afterword.Errorf(afterword.NotFound, "run %s belongs to %s, not to this project: run the command there, or with -C or --project", r.ID, home.Name)
	}
	return r, err
}

// Get returns a run of the caller's project.
func Get(c *op.Call, id string) (afterword.Run, error) {
	r, err := own(c, id)
	if err != nil {
		return afterword.Run{}, err
	}
	response, err := r.response(c)
	return response.Run, err
}

func get(c *op.Call, request afterword.ShowRunRequest) (afterword.RunResponse, error) {
	r, _, err := reachable(c, request.ID)
	if err != nil {
		return afterword.RunResponse{}, err
	}
	return r.response(c)
}

// List returns runs, newest first.
func List(c *op.Call, request afterword.ListRunsRequest) (response afterword.ListRunsResponse, err error) {
	const maxPage = 100_000
	limit, err := op.Limit(request.Limit, 50)
	if err != nil {
		return response, err
	}
	limit = min(limit, maxPage)
	s, err := selectRuns(c, request)
	if err != nil {
		return response, err
	}
	query := s.where() + " ORDER BY started_at DESC, num DESC, id DESC LIMIT " + s.args.Add(limit+1)
	records, err := selectRecords(c.Tx, query, s.args...)
	if err != nil {
		return response, err
	}
	if len(records) > limit {
		records = records[:limit]
		last := records[limit-1]
		response.Next = fmt.Sprintf("%d.%d.%s", last.StartedAt.UnixMilli(), last.num, last.ID)
	}
	response.Runs, err = present(c.Tx, records...)
	return response, err
}
