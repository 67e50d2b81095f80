package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

// trendDays is how far back the charts of a summary go.
const trendDays = 30

func (a *app) metricsCommand() *cobra.Command {
	summary := a.metricsSummaryCommand()
	command := parent("metrics", "Show what agents did and cost", summary,
		a.metricsSplitCommand("projects", "project", 0), a.metricsSplitCommand("daily", "day", trendDays), a.metricsByCommand(), a.metricsExportCommand())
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

// metricsSplitCommand adds up runs by project or by day, over the last days if that is not zero.
func (a *app) metricsSplitCommand(name, by string, days int) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: "Add up runs by " + by, Args: noArguments, Example: "  afterword metrics " + name + " --days 14",
		RunE: a.connected(func(ctx context.Context, _ []string) error { return a.printGroups(ctx, days, by) }),
	}
	daysFlag(command, &days, days)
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
			return a.printGroups(ctx, days, strings.ReplaceAll(args[0], "-", "_"))
		}),
	}
	daysFlag(command, &days, 0)
	return command
}

func (a *app) printGroups(ctx context.Context, days int, by string) error {
	response, err := a.metrics(ctx, days, by)
	if err != nil {
		return err
	}
	return a.print(groupsJSON(response.Groups, by), func(p *printer) {
		if p.metricsTitle(a.project, days, response.Totals) {
			p.groups(strings.ToUpper(strings.ReplaceAll(by, "_", " ")), response)
		}
	})
}

// groupsJSON names a project or a day for what it is, as in {"days": [{"day": …}]}.
func groupsJSON(groups []afterword.Group, by string) any {
	if by != "project" && by != "day" {
		return map[string]any{"groups": append([]afterword.Group{}, groups...)}
	}
	type row struct {
		Project string `json:"project,omitempty"`
		Day     string `json:"day,omitempty"`
		afterword.Totals
	}
	rows := make([]row, len(groups))
	for i, group := range groups {
		if rows[i].Totals = group.Totals; by == "day" {
			rows[i].Day = group.Name
		} else {
			rows[i].Project = group.Name
		}
	}
	return map[string]any{by + "s": rows}
}
