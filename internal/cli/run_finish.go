package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
)

type finishOptions struct {
	request afterword.FinishRunRequest
	from    []string
	tokens  afterword.Tokens
	cost    *float64
	// events are the steps in the files that were read.
	events []transcript.Event
}

func (a *app) runFinishCommand() *cobra.Command {
	var options finishOptions
	var cost float64
	command := &cobra.Command{
		Use: "finish ID --status completed|failed", Short: "Close a run, with its verdict, changes and cost",
		Long: `Close a run. Its changes are measured from git. A verdict moves the confidence of the notes that it
used or that matched its task; the statuses "ended" and "abandoned" give none. Finishing it again adds
details, such as a pull request, and counts nothing twice.`,
		Example: `  afterword run finish r_k3f5a2b7c4d --status completed --from result.json --used n_b7c4dk3f5a2
  afterword run finish r_k3f5a2b7c4d --status failed --tokens-in 52000 --tokens-out 1800 --cost 0.31`,
		ValidArgsFunction: a.completeRuns(afterword.RunRunning),
		Args: func(command *cobra.Command, args []string) error {
			if len(options.request.Used) > 0 {
				args = args[:min(len(args), 1)] // --used A B
			}
			if err := arguments("ID")(command, args); err != nil || options.request.Status != "" {
				return err
			}
			return errors.New("--status is missing: give completed or failed, or ended if nothing verified the work")
		},
	}
	command.RunE = a.connected(func(ctx context.Context, args []string) error {
		options.request.ID, options.request.Used = args[0], append(options.request.Used, args[1:]...)
		if math.IsNaN(cost) || math.IsInf(cost, 0) {
			return afterword.Errorf(afterword.Invalid, "--cost is %v, but must be a number of US dollars", cost)
		}
		if command.Flags().Changed("cost") {
			options.cost = &cost
		}
		return a.finishRun(ctx, options)
	})
	flags := command.Flags()
	flags.StringVar((*string)(&options.request.Status), "status", "", "`STATUS`: completed, failed, ended or abandoned")
	complete(command, "status", among("completed", "failed", "ended", "abandoned"))
	flags.StringArrayVar(&options.from, "from", nil, "read usage and cited notes from an agent's headless output or transcript in `FILE` (repeatable)")
	flags.Int64Var(&options.tokens.Input, "tokens-in", 0, "`N` input tokens, without the cached ones")
	flags.Int64Var(&options.tokens.Output, "tokens-out", 0, "`N` output tokens, with reasoning")
	flags.Int64Var(&options.tokens.CacheRead, "tokens-cache-read", 0, "`N` tokens read from the cache")
	flags.Int64Var(&options.tokens.CacheWrite, "tokens-cache-write", 0, "`N` tokens written to the cache")
	flags.Float64Var(&cost, "cost", 0, "the cost in `USD` (default: the agent's own figure, else an estimate)")
	flags.StringVar(&options.request.Model, "model", "", "the model's `NAME`")
	flags.StringVar(&options.request.PRURL, "pr", "", "the pull request's `URL`")
	flags.StringSliceVar(&options.request.Used, "used", nil, "the `ID` of a note that the work relied on (repeatable)")
	return command
}

func (a *app) finishRun(ctx context.Context, options finishOptions) error {
	before, err := a.client.ShowRun(ctx, afterword.ShowRunRequest{ID: options.request.ID})
	if err != nil {
		return err
	}
	model := cmp.Or(options.request.Model, before.Run.Model)
	for _, name := range options.from {
		if err := a.readAgentOutput(name, model, &options); err != nil {
			return err
		}
	}
	if err := options.addStatedUsage(a.workspace.Config.Prices, model); err != nil {
		return err
	}
	run, err := a.tracker().Finish(ctx, options.request)
	if err != nil {
		return err
	}
	learner := a.learner()
	if err := learner.AfterRun(ctx, run, options.events); err != nil {
		a.warn("the run is recorded, but learning from it failed: " + err.Error())
	}
	return a.print(afterword.RunResponse{Run: run}, func(p *printer) {
		facts := []string{span(run.DurationMS), changeCounts(run.FilesChanged, run.LinesAdded, run.LinesRemoved), tokenCounts(run.Tokens, compact), runCost(run)}
		facts = slices.DeleteFunc(append([]string{p.runStatus(string(run.Status))}, facts...), func(fact string) bool { return fact == "" })
		p.linef("Finished %s: %s", p.cyan(oneLine(run.ID)), strings.Join(facts, " · "))
		for _, note := range learner.Report.Notes {
			p.outcome("Learned", note)
		}
	})
}

// readAgentOutput adds a file's usage and citations to the report. The work is done, so a half-written file only earns a warning.
func (a *app) readAgentOutput(name, model string, options *finishOptions) error {
	session, err := a.transcript(name)
	switch {
	case errors.Is(err, transcript.ErrIncomplete):
		a.warn(name + " is empty or half-written, so no usage was read; finish the run again with --from to add it")
		return nil
	case errors.Is(err, transcript.ErrUnrecognized):
		return afterword.Errorf(afterword.Invalid, "%v: use `claude -p --output-format json`, `codex exec --json` or `gemini -o json`, or give --tokens-in and --tokens-out", err)
	case errors.Is(err, fs.ErrNotExist):
		return err
	case err != nil:
		return afterword.Errorf(afterword.Invalid, "--from needs a file that can be read: %v", err)
	}
	usage := a.tracker().Usage(session, model)
	if session.Skipped > 0 {
		a.warn(fmt.Sprintf("skipped %s of %s that did not hold whole JSON", plural(session.Skipped, "line"), name))
	}
	if session.Unreadable > 0 {
		a.warn(fmt.Sprintf("left out %s of %s that held no number; --tokens-in and --tokens-out correct the totals", plural(session.Unreadable, "token count"), name))
	}
	if len(usage) == 0 {
		a.warn(name + " reports no usage")
	}
	options.events = append(options.events, session.Events...)
	report := &options.request.RunReport
	report.Agent, report.Usage, report.Cited = session.Agent, append(report.Usage, usage...), report.Cited+track.Citations(session)
	return nil
}

// addStatedUsage adds the figures given as flags. They take the place of those of a file.
func (o *finishOptions) addStatedUsage(prices track.Prices, model string) error {
	if o.tokens == (afterword.Tokens{}) && o.cost == nil {
		return nil
	}
	if len(o.request.Usage) > 1 {
		return afterword.Errorf(afterword.Invalid, "--cost and --tokens-… can correct one session, but --from gave several")
	}
	if len(o.request.Usage) == 0 {
		o.request.Usage = []afterword.Usage{{Model: model}}
	}
	usage, stated := &o.request.Usage[0], o.tokens
	usage.Tokens = afterword.Tokens{
		Input: cmp.Or(stated.Input, usage.Input), Output: cmp.Or(stated.Output, usage.Output),
		CacheRead: cmp.Or(stated.CacheRead, usage.CacheRead), CacheWrite: cmp.Or(stated.CacheWrite, usage.CacheWrite),
	}
	if o.cost != nil {
		usage.CostUSD, usage.CostEstimated = o.cost, false
	} else if usage.CostUSD == nil || usage.CostEstimated {
		usage.CostUSD = prices.Estimate(usage.Model, usage.Tokens)
		usage.CostEstimated = usage.CostUSD != nil
	}
	return nil
}
