package learning

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
	"github.com/afterword/afterword/internal/wire"
)

const (
	maxRuns = 500
	// branchLife is how long before a pull request was opened its branch's name is taken to mean the same work.
	branchLife = 30 * 24 * time.Hour
)

func approve(c *op.Call, request wire.ApproveRequest) (response afterword.NotesResponse, err error) {
	response.Notes = []afterword.Note{}
	runs, err := runsOf(c, request)
	if err != nil {
		return response, err
	}
	for _, r := range runs {
		used, err := note.ByIDs(c, r.Used)
		if err != nil {
			return response, err
		}
		// The run is the source, since one pull request may come to us by its URL, its branch or a commit.
		for _, n := range used {
			if !n.Live() || approvedIn(n, runs) {
				continue
			}
			if _, err := note.AddEvent(c, n, note.Event{Kind: note.Approved, Source: r.ID, TaskType: r.TaskType}); err != nil {
				return response, err
			}
			response.Notes = append(response.Notes, n.Note)
		}
	}
	return response, nil
}

func approvedIn(n *note.Record, runs []afterword.Run) bool {
	return slices.ContainsFunc(n.Events, func(event note.Event) bool {
		return event.Kind == note.Approved && slices.ContainsFunc(runs, func(r afterword.Run) bool { return r.ID == event.Source })
	})
}

// runsOf returns a pull request's runs. A run that names another pull request is not among them, whatever its branch.
func runsOf(c *op.Call, request wire.ApproveRequest) ([]afterword.Run, error) {
	if len(request.Commits) > db.ListSize {
		return nil, afterword.Errorf(afterword.Invalid, "a pull request is named by at most %d commits", db.ListSize)
	}
	if slices.Contains([]string{"main", "master", "trunk", "develop", "dev"}, request.Branch) {
		request.Branch = "" // all sorts of work is done there
	}
	if request.URL+request.Branch+strings.Join(request.Commits, "") == "" {
		return nil, nil
	}
	named, err := run.List(c, afterword.ListRunsRequest{PRURL: request.URL, Branch: request.Branch, Commits: request.Commits, Limit: maxRuns})
	return slices.DeleteFunc(named.Runs, func(r afterword.Run) bool {
		if r.PRURL != "" && request.URL != "" {
			return !strings.EqualFold(r.PRURL, request.URL)
		}
		early := !request.Opened.IsZero() && r.StartedAt.Before(request.Opened.Add(-branchLife))
		late := !request.Merged.IsZero() && r.StartedAt.After(request.Merged)
		return (early || late) && !slices.Contains(request.Commits, r.Commit)
	}), err
}
