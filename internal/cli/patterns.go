package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

func (a *app) patternsCommand() *cobra.Command {
	list := a.patternsQuery(&cobra.Command{
		Use: "list", Short: "List patterns and pitfalls, the surest first", Args: noArguments,
		Example: "  afterword patterns list --type naming\n  afterword patterns list --anti",
	})
	search := a.patternsQuery(&cobra.Command{
		Use: "search QUERY", Short: "Search patterns and pitfalls", Example: `  afterword patterns search "flaky login test"`,
		Args: someWords("QUERY"),
	})
	stats := &cobra.Command{
		Use: "stats", Short: "Count patterns and pitfalls", Args: noArguments,
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			counts, err := wire.CountPatterns(ctx, a.client)
			if err != nil {
				return err
			}
			return a.print(counts, func(p *printer) { p.patternStats(counts) })
		}),
	}
	return parent("patterns", "Browse what worked and what to avoid", list, search, stats)
}

// patternsQuery gives a command the flags and the action that list and search share.
func (a *app) patternsQuery(command *cobra.Command) *cobra.Command {
	var request wire.PatternsRequest
	command.RunE = a.connected(func(ctx context.Context, args []string) (err error) {
		if request.Query, err = a.words(args); err != nil {
			return err
		}
		if len(args) > 0 && strings.TrimSpace(request.Query) == "" {
			return afterword.Errorf(afterword.Invalid, "the query is empty: give some words, or use `afterword patterns list`")
		}
		response, err := wire.Patterns(ctx, a.client, request)
		if err != nil {
			return err
		}
		return a.print(response, func(p *printer) { p.patterns(response, request) })
	})
	command.Flags().StringVar(&request.Type, "type", "", "only this `TYPE`: code, structure, naming, workflow, error, general, or a failure's category")
	command.Flags().BoolVar(&request.Anti, "anti", false, "only pitfalls")
	command.Flags().IntVar(&request.Limit, "limit", 50, "show at most `N`")
	return command
}

func (p *printer) patterns(response afterword.ListResponse, request wire.PatternsRequest) {
	if len(response.Notes) == 0 {
		if request.Query != "" || request.Type != "" {
			p.linef("No pattern or pitfall matches.")
		} else {
			p.linef("None yet. `afterword learn git`, `learn ci` and `learn review` find them.")
		}
		return
	}
	var rows [][]string
	for _, note := range response.Notes {
		text := shorten(note.Text, 240)
		if note.Fix != "" {
			text += " Fix: " + note.Fix
		}
		if note.Stale != "" {
			text += " (stale: " + note.Stale + ")"
		}
		rows = append(rows, []string{
			note.ID, string(note.Kind), cmp.Or(note.Category, note.Type, "general"), fmt.Sprintf("%.2f", note.Confidence), strconv.Itoa(note.Occurrences), text,
		})
	}
	p.table([]column{{title: "ID", paint: p.cyan}, {title: "KIND"}, {title: "TYPE"}, {title: "CONF", right: true}, {title: "SEEN", right: true}, {title: "TEXT"}}, rows)
	if more := response.Total - len(response.Notes); more > 0 {
		p.linef("%s", p.dim(fmt.Sprintf("%d more: add --limit %d", more, response.Total)))
	}
}

func (p *printer) patternStats(counts wire.PatternStats) {
	p.linef("%s and %s", plural(counts.Patterns, "pattern"), plural(counts.Pitfalls, "pitfall"))
	if counts.Total == 0 {
		return
	}
	failures := tally(counts.ByCategory)
	if failures != "" {
		failures += fmt.Sprintf("; %d with a fix", counts.WithFix)
	}
	p.fields("types", tally(counts.ByType), "sources", tally(counts.ByChannel), "failures", failures,
		"confidence", fmt.Sprintf("%.2f on average", counts.MeanConfidence))
}

// tally spells counts, the largest first: "naming 4, code 1".
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for i, name := range names {
		names[i] = name + " " + grouped(int64(counts[name]))
	}
	return strings.Join(names, ", ")
}
