package run

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/suggest"
)

// A selection is the conditions of a query on runs or on their totals.
type selection struct {
	conditions []string
	args       db.Args
}

func (s *selection) add(condition string) { s.conditions = append(s.conditions, condition) }

func (s *selection) where() string { return cmp.Or(strings.Join(s.conditions, " AND "), "1 = 1") }

func selectProjects(c *op.Call, all bool) (*selection, error) {
	s := &selection{}
	if !all {
		s.add("project_id = " + s.args.Add(c.Project.ID))
		return s, nil
	}
	if !c.Principal.Limited() {
		return s, nil
	}
	projects, err := c.Projects()
	ids := make([]string, len(projects))
	for i, p := range projects {
		ids[i] = p.ID
	}
	s.add("project_id IN " + db.List(&s.args, ids))
	return s, err
}

// maxDays is a century: beyond it a number of days is a slip.
const maxDays = 36_500

// lastDays returns the first and the last of so many days that end today.
func lastDays(c *op.Call, days int) (first, last int64, err error) {
	if days < 0 || days > maxDays {
		return 0, 0, afterword.Errorf(afterword.Invalid, "days is %d, but must be from 1 to %d", days, maxDays)
	}
	last = project.Day(c.Now)
	return last - int64(days) + 1, last, nil
}

func (s *selection) startedWithin(first, last int64) {
	s.add("started_at >= " + s.args.Add(db.Time(project.Midnight(first))) + " AND started_at < " + s.args.Add(db.Time(project.Midnight(last+1))))
}

func selectRuns(c *op.Call, request afterword.ListRunsRequest) (*selection, error) {
	s, err := selectProjects(c, request.AllProjects)
	first, last, badDays := lastDays(c, request.Days)
	if err := cmp.Or(err, badDays, suggest.OneOf("status", cmp.Or(request.Status, afterword.RunRunning), statuses()...)); err != nil {
		return nil, err
	}
	if request.Days > 0 {
		s.startedWithin(first, last)
	}
	if request.Status != "" {
		s.add("status = " + s.args.Add(string(request.Status)))
	}
	if request.TaskType != "" {
		s.add("task_type = " + s.args.Add(TidyType(request.TaskType)))
	}
	if request.Session != "" {
		s.add("id IN (SELECT id FROM runs WHERE session <> '' AND session = " + s.args.Add(request.Session) + ")")
	}
	s.ofPullRequest(request)
	return s, s.after(request.After)
}

func (s *selection) ofPullRequest(request afterword.ListRunsRequest) {
	var matches []string
	if request.PRURL != "" {
		matches = append(matches, "lower(pr_url) = "+s.args.Add(strings.ToLower(tidyURL(request.PRURL))))
	}
	if request.Branch != "" {
		matches = append(matches, "branch = "+s.args.Add(request.Branch))
	}
	if commits := slices.DeleteFunc(request.Commits, func(commit string) bool { return commit == "" }); len(commits) > 0 {
		matches = append(matches, "commit_sha IN "+db.List(&s.args, commits))
	}
	if len(matches) > 0 {
		s.add("(" + strings.Join(matches, " OR ") + ")")
	}
}

func (s *selection) after(cursor string) error {
	if cursor == "" {
		return nil
	}
	if parts := strings.SplitN(cursor, ".", 3); len(parts) == 3 {
		started, badTime := strconv.ParseInt(parts[0], 10, 64)
		if num, badNum := strconv.ParseInt(parts[1], 10, 64); badTime == nil && badNum == nil {
			s.add("(started_at, num, id) < (" + s.args.Add(started) + ", " + s.args.Add(num) + ", " + s.args.Add(parts[2]) + ")")
			return nil
		}
	}
	return afterword.Errorf(afterword.Invalid, "after is %.80q, but must be the next of an earlier response", cursor)
}
