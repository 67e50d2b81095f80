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
