package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn"
)

const maxReview = 64 << 20

func (a *app) learnCommand() *cobra.Command {
	return parent("learn", "Turn failures, reviews and history into notes",
		a.learnCICommand(),
		a.learnReviewCommand(),
		a.learnGitHubCommand(),
		a.learnSelfReviewCommand(),
		a.learnGitCommand(),
		a.learnRunCommand(),
		a.learnTranscriptCommand(),
	)
}

// learner returns a learner for the connected project.
func (a *app) learner() *learn.Learner {
	return &learn.Learner{Client: a.client, Workspace: a.workspace, Warn: a.warn, Progress: a.progress}
}

// learning completes a subcommand of learn with the flags and the output that they share.
// What was learned before a failure is still printed.
func (a *app) learning(command *cobra.Command, run func(ctx context.Context, learner *learn.Learner, args []string) error) *cobra.Command {
	dryRun := command.Flags().Bool("dry-run", false, "show what would be learned, and store nothing")
	ref := command.Flags().String("ref", "", "the `URL` or name of the source, for notes that have no link of their own")
	command.RunE = a.connected(func(ctx context.Context, args []string) error {
		learner := a.learner()
		learner.DryRun, learner.Ref, learner.Report.Notes = *dryRun, *ref, []afterword.Note{}
		err := run(ctx, learner, args)
		if err != nil && len(learner.Report.Notes) == 0 {
			return err
		}
		a.warnMasked(learner.Report.Masked)
		return errors.Join(err, a.print(learner.Report, func(p *printer) { p.learned(learner.Report, *dryRun) }))
	})
	return command
}

func (p *printer) learned(report learn.Report, dryRun bool) {
	p.notes(report.Notes)
	summary := []string{plural(report.Added, "new note")}
	if known := len(report.Notes) - report.Added; known > 0 {
		summary = append(summary, grouped(int64(known))+" already known")
	}
	if len(report.Strengthened) > 0 {
		summary = append(summary, plural(len(report.Strengthened), "note")+" strengthened by approval")
	}
	p.linef("%s.", strings.Join(summary, "; "))
	if report.Skipped > 0 {
		var reasons []string
		for _, why := range slices.Sorted(maps.Keys(report.SkippedBecause)) {
			reasons = append(reasons, fmt.Sprintf("%s: %d", why, report.SkippedBecause[why]))
		}
		p.linef("%s", p.dim("Skipped "+plural(report.Skipped, "remark")+" ("+strings.Join(reasons, "; ")+")."))
	}
	for _, note := range report.Retired {
		p.linef("Retired %s, as %s: %s", p.cyan(note.ID), oneLine(note.Reason), shorten(note.Text, 100))
	}
	if dryRun {
		p.linef("This was a dry run: nothing was stored.")
	} else if slices.ContainsFunc(report.Notes, func(note afterword.Note) bool { return note.State == afterword.StateProposed }) {
		p.linef("A proposed note stays out of briefs until `afterword accept ID`.")
	}
}

// inputName says in a message where a file argument came from.
func inputName(arg string) string {
	if arg == "-" {
		return "standard input"
	}
	return arg
}

func (a *app) learnSelfReviewCommand() *cobra.Command {
	return a.learning(&cobra.Command{
		Use: "self-review FILE", Short: "Learn the findings of an agent's or a linter's review", Args: arguments("FILE"),
		Long:    `Learn each finding of a review in text, Markdown or SARIF as a pitfall, anchored to the files that it names. "-" reads standard input.`,
		Example: "  afterword learn self-review review.md\n  ruff check --output-format sarif | afterword learn self-review -",
	}, func(ctx context.Context, learner *learn.Learner, args []string) error {
		text, err := a.file(args[0], maxReview)
		if err != nil {
			return err
		}
		return learner.SelfReview(ctx, inputName(args[0]), text)
	})
}

func (a *app) learnGitCommand() *cobra.Command {
	return a.learning(&cobra.Command{
		Use: "git", Short: "Mine the repository's history for conventions", Args: noArguments,
		Long: `Mine the latest 1,000 commits and the files that they added for conventions: where files go, what they are called,
what changes together, and how errors are handled. A convention needs 5 cases, 80% of which agree.`,
		Example: "  afterword learn git --dry-run",
	}, func(ctx context.Context, learner *learn.Learner, _ []string) error { return learner.History(ctx) })
}
