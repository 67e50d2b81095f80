package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/tables"
	"github.com/afterword/afterword/internal/query"
)

func (a *app) sqlCommand() *cobra.Command {
	var limits query.Limits
	command := &cobra.Command{
		Use: "sql STATEMENT", Short: "Query the project's memory, or insert a lesson, in SQLite's SQL", Args: arguments("STATEMENT"),
		Long: "Run one SELECT, or one INSERT INTO lessons, on a copy of what you may see. The tables:\n\n  " + strings.Join(tables.Outline(), "\n  "),
		Example: `  afterword sql "SELECT family, status, effect FROM lessons"
  afterword sql "INSERT INTO lessons (campaign_id, family, status, body) VALUES (1, 'context mixing', 'dead', 'Too slow')"`,
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if limits.Rows < 1 || limits.Time <= 0 {
				return afterword.Errorf(afterword.Invalid, "--limit and --timeout must be positive")
			}
			statement, err := a.text(args[0])
			if err != nil {
				return err
			}
			result, err := query.Run(ctx, a.client, statement, limits)
			if err != nil {
				return err
			}
			a.warnMasked(result.Masked)
			for _, lesson := range result.Lessons {
				a.warnOutranked(lesson)
			}
			if result.Truncated {
				a.warn("the result was cut after " + plural(len(result.Rows), "row") + "; narrow the query, or raise --limit")
			}
			return a.print(result, func(p *printer) { p.result(result) })
		}),
	}
	command.Flags().IntVar(&limits.Rows, "limit", 1000, "return at most `N` rows")
	command.Flags().DurationVar(&limits.Time, "timeout", 5*time.Second, "stop a query after this `DURATION`")
	a.workerFlag(command)
	return command
}

func (p *printer) result(result query.Result) {
	columns, rows := make([]column, len(result.Columns)), make([][]string, len(result.Rows))
	for i, name := range result.Columns {
		columns[i].title = oneLine(name)
	}
	for i, row := range result.Rows {
		rows[i] = brief.Each(row, func(value any) string {
			if number, ok := value.(float64); ok {
				return brief.Number(number)
			} else if value == nil {
				return "NULL"
			}
			return fmt.Sprint(value)
		})
	}
	p.table(columns, rows)
}
