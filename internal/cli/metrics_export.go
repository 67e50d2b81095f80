package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/suggest"
)

func (a *app) metricsExportCommand() *cobra.Command {
	var days int
	var format string
	command := &cobra.Command{
		Use: "export", Short: "Print a row for each run, as CSV or JSON", Args: noArguments,
		Example: "  afterword metrics export > runs.csv\n  afterword metrics export --format json --days 7",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			if err := suggest.OneOf("format", format, "csv", "json"); err != nil {
				return err
			}
			runs, err := a.allRuns(ctx, days)
			if err != nil {
				return err
			}
			if a.json = a.json || format == "json"; a.json {
				return a.print(afterword.ListRunsResponse{Runs: runs}, nil)
			}
			return writeRunsCSV(a.stdout, runs)
		}),
	}
	command.Flags().StringVar(&format, "format", "csv", "`FORMAT`: csv or json")
	complete(command, "format", among("csv", "json"))
	daysFlag(command, &days, 0)
	return command
}

func (a *app) allRuns(ctx context.Context, days int) ([]afterword.Run, error) {
	all, err := a.metrics(ctx, days, "")
	if err != nil {
		return nil, err
	}
	runs, progress := []afterword.Run{}, a.progress("Reading runs")
	request := afterword.ListRunsRequest{Days: days, AllProjects: a.project == "", Limit: 10_000}
	for {
		page, err := a.client.ListRuns(ctx, request)
		if err != nil {
			return nil, err
		}
		runs = append(runs, page.Runs...)
		progress(len(runs), int(all.Totals.Runs))
		if request.After = page.Next; page.Next == "" {
			return runs, nil
		}
	}
}

func writeRunsCSV(to io.Writer, runs []afterword.Run) error {
	sheet := csv.NewWriter(to)
	// Flush keeps the first error of each Write.
	_ = sheet.Write(strings.Fields(`id project task task_id task_type status actor agent model started_at finished_at duration_ms
		tokens_input tokens_output tokens_cache_read tokens_cache_write cost_usd cost_estimated
		files_changed lines_added lines_removed commit branch pr_url notes_shown notes_used brief_tokens`))
	for _, r := range runs {
		cells := []any{r.ID, r.Project, r.Task, r.TaskID, r.TaskType, r.Status, r.Actor, r.Agent, r.Model, r.StartedAt, r.FinishedAt, r.DurationMS,
			r.Input, r.Output, r.CacheRead, r.CacheWrite, r.CostUSD, r.CostEstimated,
			r.FilesChanged, r.LinesAdded, r.LinesRemoved, r.Commit, r.Branch, r.PRURL, len(r.Shown), len(r.Used), r.BriefTokens}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = csvCell(cell)
		}
		_ = sheet.Write(row)
	}
	sheet.Flush()
	return sheet.Error()
}

// csvCell leaves what is unknown empty.
func csvCell(value any) string {
	switch value := value.(type) {
	case string:
		return inertCell(brief.Printable(value))
	case time.Time:
		if value.IsZero() {
			return ""
		}
		return value.Format(time.RFC3339)
	case *float64:
		if value == nil {
			return ""
		}
		return strconv.FormatFloat(*value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// inertCell keeps a spreadsheet from reading text as a formula, also where it trims leading space first.
func inertCell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
