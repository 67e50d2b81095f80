package run

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/failure"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/suggest"
)

func metrics(c *op.Call, request afterword.MetricsRequest) (response afterword.MetricsResponse, err error) {
	s, err := selectProjects(c, request.AllProjects)
	first, last, badDays := lastDays(c, request.Days)
	badSplit := suggest.OneOf("split", cmp.Or(request.By, "day"), "day", "project", "task_type", "agent", "model")
	if err := cmp.Or(err, badDays, badSplit); err != nil {
		return response, err
	}
	var groups map[string]sums
	if key, kept := map[string]string{"": "''", "day": "day", "project": "project_id"}[request.By]; kept {
		if request.Days > 0 {
			s.add("day BETWEEN " + s.args.Add(first) + " AND " + s.args.Add(last))
		}
		groups, err = sumDays(c, s, key)
	} else {
		if request.Days > 0 {
			s.startedWithin(first, last)
		}
		groups, err = sumRuns(c, s, request.By)
	}
	if err != nil {
		return response, err
	}
	var all sums
	for _, group := range groups {
		all.add(group, 1)
	}
	response.Totals = all.totals()
	switch request.By {
	case "":
		response.Failures, err = countFailures(c, request, first)
	case "day":
		response.Groups = byDay(groups, first, last)
	default:
		response.Groups, err = busiestFirst(c, groups, request.By == "project")
	}
	return response, err
}

// sumDays adds up the kept totals, which costs a row a day and not a row a run.
func sumDays(c *op.Call, s *selection, key string) (map[string]sums, error) {
	query := "SELECT " + key + ", " + eachSumColumn("CAST(sum(#) AS BIGINT)") + " FROM run_totals WHERE runs > 0 AND " + s.where() + " GROUP BY 1"
	groups := map[string]sums{}
	err := c.Each(func(row db.Row) error {
		var name string
		var group sums
		err := group.scan(row, &name)
		groups[name] = group
		return err
	}, query, s.args...)
	return groups, err
}

func sumRuns(c *op.Call, s *selection, by string) (map[string]sums, error) {
	groups := map[string]sums{}
	err := c.Each(func(row db.Row) error {
		r, err := scanRecord(row)
		name := map[string]string{"task_type": r.TaskType, "agent": r.Agent, "model": r.Model}[by]
		r.counted.add(groups[name], 1)
		groups[name] = *r.counted
		return err
	}, "SELECT "+recordColumns+" FROM runs WHERE "+s.where(), s.args...)
	return groups, err
}

func countFailures(c *op.Call, request afterword.MetricsRequest, firstDay int64) (_ *afterword.FailureCounts, err error) {
	var since time.Time
	if request.Days > 0 {
		since = project.Midnight(firstDay)
	}
	projects := []project.Project{c.Project}
	if request.AllProjects {
		if projects, err = c.Projects(); err != nil {
			return nil, err
		}
	}
	var sum afterword.FailureCounts
	for _, p := range projects {
		counts, err := failure.Count(c.In(p), since)
		if err != nil {
			return nil, err
		}
		sum.New, sum.Recurred, sum.RecurredAfterFix = sum.New+counts.Failures, sum.Recurred+counts.Recurrences, sum.RecurredAfterFix+counts.AfterFix
	}
	return &sum, nil
}

// byDay lists the days that have runs, and every day from first to last.
func byDay(groups map[string]sums, first, last int64) []afterword.Group {
	days := map[int64]sums{}
	for day := first; day <= last; day++ {
		days[day] = sums{}
	}
	for key, group := range groups {
		day, _ := strconv.ParseInt(key, 10, 64) // the database spelled it
		days[day] = group
	}
	var list []afterword.Group
	for _, day := range slices.Sorted(maps.Keys(days)) {
		list = append(list, afterword.Group{Name: project.Midnight(day).Format(time.DateOnly), Totals: days[day].totals()})
	}
	return list
}

func busiestFirst(c *op.Call, groups map[string]sums, areProjects bool) (list []afterword.Group, err error) {
	names := map[string]string{}
	if areProjects {
		projects, err := c.Projects()
		if err != nil {
			return nil, err
		}
		for _, p := range projects {
			names[p.ID] = p.Name
		}
	}
	for key, group := range groups {
		list = append(list, afterword.Group{Name: cmp.Or(names[key], key), Totals: group.totals()})
	}
	slices.SortFunc(list, func(a, b afterword.Group) int {
		return cmp.Or(cmp.Compare(b.Runs, a.Runs), cmp.Compare(a.Name, b.Name))
	})
	return list, nil
}
