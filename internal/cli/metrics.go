package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

// trendDays is how far back the charts of a summary go.
const trendDays = 30

func (a *app) metricsCommand() *cobra.Command {
	summary := a.metricsSummaryCommand()
	command := parent("metrics", "Show what agents did and cost", summary, a.metricsProjectsCommand(), a.metricsDailyCommand(), a.metricsByCommand(), a.metricsExportCommand())
	command.Long = "Show what agents did and cost, in every project of the store unless --project names one. Days are UTC days."
	command.RunE = summary.RunE
	command.Flags().AddFlagSet(summary.Flags())
	return command
}

func daysFlag(command *cobra.Command, days *int, fallback int) {
	command.Flags().IntVar(days, "days", fallback, "only the last `N` days, today included")
}

func (a *app) metrics(ctx context.Context, days int, by string) (afterword.MetricsResponse, error) {
	a.tracker().Reap(ctx)
	return a.client.Metrics(ctx, afterword.MetricsRequest{Days: days, By: by, AllProjects: a.project == ""})
}

func (a *app) metricsSummaryCommand() *cobra.Command {
	var days int
	command := &cobra.Command{
		Use: "summary", Short: "Add up all runs", Args: noArguments, Example: "  afterword metrics summary\n  afterword metrics summary --days 7",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			response, err := a.metrics(ctx, days, "")
			var trend afterword.MetricsResponse
			if err == nil && !a.json {
				trend, err = a.metrics(ctx, min(cmp.Or(days, trendDays), trendDays), "day")
			}
			if err != nil {
				return err
			}
			summary := struct {
				afterword.Totals
				Failures *afterword.FailureCounts `json:"failures"`
			}{response.Totals, response.Failures}
			return a.print(summary, func(p *printer) {
				if p.metricsTitle(a.project, days, response.Totals) {
					p.summary(response.Totals, response.Failures)
					p.trend(trend)
				}
			})
		}),
	}
	daysFlag(command, &days, 0)
	return command
}

func (a *app) metricsProjectsCommand() *cobra.Command {
	type row struct {
		Project string `json:"project"`
		afterword.Totals
	}
	var days int
	command := &cobra.Command{
		Use: "projects", Short: "Add up runs by project", Args: noArguments, Example: "  afterword metrics projects --days 30",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			return a.printGroups(ctx, days, "project", "projects", func(group afterword.Group) any { return row{group.Name, group.Totals} })
		}),
	}
	daysFlag(command, &days, 0)
	return command
}

func (a *app) metricsDailyCommand() *cobra.Command {
	type row struct {
		Day string `json:"day"`
		afterword.Totals
	}
	var days int
	command := &cobra.Command{
		Use: "daily", Short: "Add up runs by day", Args: noArguments, Example: "  afterword metrics daily --days 14",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			return a.printGroups(ctx, days, "day", "days", func(group afterword.Group) any { return row{group.Name, group.Totals} })
		}),
	}
	daysFlag(command, &days, trendDays)
	return command
}

func (a *app) metricsByCommand() *cobra.Command {
	var days int
	splits := []string{"task-type", "agent", "model"}
	command := &cobra.Command{
		Use: "by task-type|agent|model", Short: "Add up runs by task type, agent or model", Args: arguments("task-type, agent or model"),
		Example: "  afterword metrics by model --days 30", ValidArgsFunction: among(splits...),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if err := suggest.OneOf("split", args[0], splits...); err != nil {
				return err
			}
			return a.printGroups(ctx, days, strings.ReplaceAll(args[0], "-", "_"), "groups", func(group afterword.Group) any { return group })
		}),
	}
	daysFlag(command, &days, 0)
	return command
}

// printGroups prints split totals. In JSON they are a list under the key, each as row spells it.
func (a *app) printGroups(ctx context.Context, days int, by, key string, row func(afterword.Group) any) error {
	response, err := a.metrics(ctx, days, by)
	if err != nil {
		return err
	}
	rows := make([]any, len(response.Groups))
	for i, group := range response.Groups {
		rows[i] = row(group)
	}
	return a.print(map[string]any{key: rows}, func(p *printer) {
		if p.metricsTitle(a.project, days, response.Totals) {
			p.groups(strings.ToUpper(strings.ReplaceAll(by, "_", " ")), response)
		}
	})
}

// metricsTitle says what the figures cover, and reports whether there are any.
func (p *printer) metricsTitle(project string, days int, t afterword.Totals) bool {
	scope, period := cmp.Or(oneLine(project), "All projects"), "all time"
	if days > 0 {
		period = "last " + plural(days, "day") + " (UTC)"
	}
	p.linef("%s\n", p.bold(scope+", "+period))
	if t.Runs == 0 {
		p.linef("No runs. Hooks and `afterword loop` record them, and so does `afterword run start TASK`.")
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
