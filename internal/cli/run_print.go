package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

const howRunsArise = "Hooks and `afterword loop` record them, and so does `afterword run start TASK`."

func (s style) runStatus(status string) string {
	switch afterword.RunStatus(status) {
	case afterword.RunCompleted:
		return s.green(status)
	case afterword.RunFailed:
		return s.red(status)
	case afterword.RunRunning:
		return s.yellow(status)
	default:
		return s.dim(status)
	}
}

func (p *printer) runs(runs []afterword.Run, withProject bool) {
	if len(runs) == 0 {
		p.linef("No such runs. %s", howRunsArise)
		return
	}
	rows := make([][]string, len(runs))
	for i, run := range runs {
		task := shorten(run.Task, 100)
		if withProject {
			task = run.Project + ": " + task
		}
		rows[i] = []string{run.ID, string(run.Status), shorten(run.Agent, 20), run.StartedAt.Format(minuteLayout), span(run.DurationMS), runCost(run), task}
	}
	p.table([]column{
		{title: "ID", paint: p.cyan}, {title: "STATUS", paint: p.runStatus}, {title: "AGENT"}, {title: "STARTED (UTC)", paint: p.dim},
		{title: "TIME", right: true}, {title: "COST", right: true}, {title: "TASK"},
	}, rows)
}

func (p *printer) run(run afterword.Run) {
	p.linef("%s %s\n", p.cyan(oneLine(run.ID)), p.runStatus(oneLine(string(run.Status))))
	if run.Task != "" {
		p.linef("%s\n", brief.Printable(run.Task))
	}
	started, cost, briefs := run.StartedAt.Format(time.RFC3339), "unknown", ""
	if run.Actor != "" {
		started += " by " + run.Actor
	}
	if run.CostUSD != nil {
		if cost = money(*run.CostUSD); run.CostEstimated {
			cost += " (estimated)"
		}
	}
	if run.BriefTokens > 0 {
		briefs = plural(int(run.BriefTokens), "token")
	}
	const mostFiles = 20
	files := strings.Join(run.Files[:min(len(run.Files), mostFiles)], ", ")
	if len(run.Files) > mostFiles {
		files += fmt.Sprintf(" and %s more", grouped(run.FilesChanged-mostFiles))
	}
	p.fields(
		"Project", run.Project, "Task id", run.TaskID, "Task type", run.TaskType, "Started", started, "Took", span(run.DurationMS),
		"Agent", run.Agent, "Model", run.Model, "Session", run.Session, "Tokens", tokenCounts(run.Tokens, grouped), "Cost", cost, "Briefs", briefs,
		"Changes", changeCounts(run.FilesChanged, run.LinesAdded, run.LinesRemoved), "Files", files,
		"Branch", run.Branch, "Commit", run.Commit, "Pull request", run.PRURL,
	)
}

func (p *printer) runNotes(run afterword.Run, textOf func(id string) string) {
	var rows [][]string
	listed := map[string]bool{}
	add := func(role string, ids []string) {
		for _, id := range ids {
			if !listed[id] {
				listed[id], rows = true, append(rows, []string{id, role, shorten(textOf(id), 100)})
			}
		}
	}
	add("used", run.Used)
	add("shown", run.Shown)
	if len(rows) > 0 {
		p.linef("\n%s", p.bold("Notes"))
		p.table([]column{{paint: p.cyan}, {}, {}}, rows)
	}
}
