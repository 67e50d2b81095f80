package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/afterword/afterword"
)

// metricsTitle says what the figures cover, and reports whether there are any.
func (p *printer) metricsTitle(project string, days int, t afterword.Totals) bool {
	scope, period := cmp.Or(oneLine(project), "All projects"), "all time"
	if days > 0 {
		period = "last " + plural(days, "day") + " (UTC)"
	}
	p.linef("%s\n", p.bold(scope+", "+period))
	if t.Runs == 0 {
		p.linef("No runs. %s", howRunsArise)
	}
	return t.Runs > 0
}

func (p *printer) summary(t afterword.Totals, failures *afterword.FailureCounts) {
	var success, duration, briefs, recurrence string
	if failures != nil && failures.New+failures.Recurred > 0 {
		recurrence = fmt.Sprintf("%s new, %s seen again, %s of those with a known fix", grouped(failures.New), grouped(failures.Recurred), grouped(failures.RecurredAfterFix))
	}
	if t.SuccessRate != nil {
		success = fmt.Sprintf("%s of the %s with a verdict", percent(t.SuccessRate), plural(int(t.Completed+t.Failed), "run"))
	}
	if t.DurationMS > 0 {
		duration = span(t.DurationMS) + ", " + cmp.Or(span(t.MeanDurationMS), "0ms") + " a run"
	}
	if t.RunsBriefed > 0 {
		briefs = fmt.Sprintf("%s tokens added to %s, %s a run", compact(t.BriefTokens), plural(int(t.RunsBriefed), "run"), grouped(t.BriefTokens/t.RunsBriefed))
	}
	outcomes := counted(grouped, []int64{t.Completed, t.Failed, t.Ended, t.Abandoned, t.Running}, "completed", "failed", "ended unverified", "abandoned", "running")
	p.fields(
		"Runs", grouped(t.Runs)+": "+outcomes, "Success", success, "Time", duration, "Tokens", tokenCounts(t.Tokens, compact), "Cost", costInWords(t),
		"Changes", changeCounts(t.FilesChanged, t.LinesAdded, t.LinesRemoved), "Pull requests", counted(grouped, []int64{t.PullRequests}, "opened"),
		"Briefs", briefs, "Failures", recurrence,
	)
}

func costInWords(t afterword.Totals) string {
	if t.RunsWithoutCost == t.Runs {
		return "unknown"
	}
	words := money(t.CostUSD)
	if t.CostEstimatedUSD > 0 && t.CostEstimatedUSD == t.CostUSD {
		words += ", estimated"
	} else if t.CostEstimatedUSD > 0 {
		words += ", of which " + money(t.CostEstimatedUSD) + " estimated"
	}
	if t.RunsWithoutCost > 0 {
		words += "; unknown for " + plural(int(t.RunsWithoutCost), "run")
	}
	return words
}

// trend draws the recent days, a column a day.
func (p *printer) trend(daily afterword.MetricsResponse) {
	var rows [][]string
	chart := func(label string, of func(afterword.Group) float64, spell func(float64) string) {
		values := make([]float64, len(daily.Groups))
		for i, day := range daily.Groups {
			values[i] = of(day)
		}
		if most := slices.Max(values); most > 0 {
			rows = append(rows, []string{label, sparkline(values), "peak " + spell(most)})
		}
	}
	count := func(value float64) string { return compact(int64(value)) }
	chart("Runs", func(day afterword.Group) float64 { return float64(day.Runs) }, count)
	chart("Failed", func(day afterword.Group) float64 { return float64(day.Failed) }, count)
	chart("Tokens", func(day afterword.Group) float64 { return float64(day.Input + day.Output) }, count)
	chart("Cost", func(day afterword.Group) float64 { return day.CostUSD }, money)
	if len(rows) > 0 && len(daily.Groups) > 1 {
		p.linef("\n%s", p.bold("By day, "+daily.Groups[0].Name+" to "+daily.Groups[len(daily.Groups)-1].Name))
		p.table([]column{{paint: p.dim}, {paint: p.cyan}, {paint: p.dim}}, rows)
	}
}

func (p *printer) groups(title string, response afterword.MetricsResponse) {
	// The days before the first run say nothing.
	groups := response.Groups[slices.IndexFunc(response.Groups, func(group afterword.Group) bool { return group.Runs > 0 }):]
	most := slices.MaxFunc(groups, func(a, b afterword.Group) int { return cmp.Compare(a.Runs, b.Runs) }).Runs
	var rows [][]string
	for _, group := range groups {
		rows = append(rows, groupRow(cmp.Or(group.Name, "(none)"), group.Totals, outcomeBar(group.Totals, most)))
	}
	if len(groups) > 1 {
		rows = append(rows, groupRow("Total", response.Totals, ""))
	}
	p.table([]column{
		{title: title}, {title: "RUNS", right: true}, {title: "SUCCESS", right: true}, {title: "MEAN TIME", right: true},
		{title: "IN", right: true}, {title: "OUT", right: true}, {title: "COST", right: true}, {paint: p.outcomes},
	}, rows)
	p.linef("\n%s", p.outcomes(cellCompleted+" completed  "+cellFailed+" failed  "+cellOther+" no verdict  ~ estimated  + some costs unknown"))
}

func groupRow(name string, t afterword.Totals, bar string) []string {
	if t.Runs == 0 {
		return []string{name, "0", "", "", "", "", "", ""}
	}
	cost := runCost(afterword.Run{CostUSD: &t.CostUSD, CostEstimated: t.CostEstimatedUSD > 0})
	if t.RunsWithoutCost == t.Runs {
		cost = "unknown"
	} else if t.RunsWithoutCost > 0 {
		cost += "+"
	}
	return []string{name, grouped(t.Runs), percent(t.SuccessRate), span(t.MeanDurationMS), compact(t.Input), compact(t.Output), cost, bar}
}
