package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

func (a *app) restoreCommand() *cobra.Command {
	return a.noteCommand("restore", "Bring a retired note back", "Restored", afterword.StateRetired, (*afterword.Client).Restore)
}

func (a *app) acceptCommand() *cobra.Command {
	return a.noteCommand("accept", "Make a proposed note active", "Accepted", afterword.StateProposed, (*afterword.Client).Accept)
}

// noteCommand makes a command that takes the id of a note in some state, and nothing else.
func (a *app) noteCommand(name, short, done string, from afterword.State,
	operation func(*afterword.Client, context.Context, afterword.NoteRequest) (afterword.NoteResponse, error),
) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Args: arguments("ID"), ValidArgsFunction: a.completeNotes(from),
		Example: "  afterword " + name + " n_k3f5a2b7c4d",
		RunE: a.connected(func(ctx context.Context, args []string) error {
			return a.printOutcome(done)(operation(a.client, ctx, afterword.NoteRequest{ID: args[0]}))
		}),
	}
}

func (a *app) printOutcome(verb string) func(afterword.NoteResponse, error) error {
	return func(response afterword.NoteResponse, err error) error {
		if err != nil {
			return err
		}
		a.warnMasked(response.Masked)
		return a.print(response, func(p *printer) { p.outcome(verb, response.Note) })
	}
}

func (a *app) supersedeCommand() *cobra.Command {
	var request afterword.SupersedeRequest
	command := &cobra.Command{
		Use: "supersede ID TEXT", Short: "Replace a note with new text, and keep its history", SuggestFor: []string{"edit", "update", "replace"},
		Example: `  afterword supersede n_k3f5a2b7c4d "The API listens on port 8200" --reason "8100 clashed"`,
		Args:    arguments("ID", "TEXT"), ValidArgsFunction: a.completeNotes(afterword.StateActive),
		RunE: a.connected(func(ctx context.Context, args []string) (err error) {
			request.ID = args[0]
			if request.Text, err = a.text(args[1]); err != nil {
				return err
			}
			if request.Files, err = a.workspace.Anchors(request.Files); err != nil {
				return err
			}
			return a.printOutcome("Superseded " + oneLine(request.ID) + " by")(a.client.Supersede(ctx, request))
		}),
	}
	command.Flags().StringVar(&request.Reason, "reason", "", "`WHY` it changed")
	command.Flags().StringVar(&request.Quote, "quote", "", "the exact `WORDS` that the new text rests on")
	command.Flags().StringArrayVar(&request.Files, "file", nil, "anchor it to this `PATH` in place of the old ones (repeatable)")
	return command
}

func (a *app) retireCommand() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use: "retire ID", Short: "Take a note out of use", SuggestFor: []string{"delete", "remove", "forget", "rm", "reject"},
		Long:    "Take a note out of use. No learner or import brings it back; `restore` does.",
		Example: `  afterword retire n_k3f5a2b7c4d --reason "the service is gone"`,
		Args:    arguments("ID"), ValidArgsFunction: a.completeNotes(afterword.StateActive),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			return a.printOutcome("Retired")(a.client.Retire(ctx, afterword.RetireRequest{ID: args[0], Reason: reason}))
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "`WHY` it no longer matters")
	return command
}

func (a *app) feedbackCommand() *cobra.Command {
	return &cobra.Command{
		Use: "feedback ID helpful|harmful", Short: "Say whether a note helped",
		Long:    "Say whether a note helped: +0.20 or -0.40 confidence. It counts once for a run, or else once a day for each person.",
		Example: "  afterword feedback n_k3f5a2b7c4d helpful",
		Args:    arguments("ID", "helpful or harmful"), ValidArgsFunction: a.completeNotes(afterword.StateActive, "helpful", "harmful"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			response, err := a.client.Feedback(ctx, afterword.FeedbackRequest{ID: args[0], Verdict: args[1]})
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				p.linef("%s now has confidence %.2f.", p.cyan(oneLine(response.Note.ID)), response.Note.Confidence)
			})
		}),
	}
}

func (a *app) pruneCommand() *cobra.Command {
	var request afterword.PruneRequest
	command := &cobra.Command{
		Use: "prune", Short: "Retire the notes that have faded", Args: noArguments, Example: "  afterword prune --dry-run",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			response, err := a.client.Prune(ctx, request)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				p.notes(response.Notes)
				verb := "Retired"
				if request.DryRun {
					verb = "Would retire"
				}
				p.linef("%s %s with confidence below %g.", verb, plural(len(response.Notes), "note"), a.workspace.Config.PruneThreshold)
			})
		}),
	}
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "only list them")
	return command
}

func (a *app) purgeCommand() *cobra.Command {
	var confirmed bool
	command := &cobra.Command{
		Use: "purge ID --yes", Short: "Erase something for good",
		Long: `Erase a note and its copies from the database's file, log and indexes. It cannot be undone;
to stop using a note, retire it. ID may also be a run's id, journal#N, message#N or document:PATH.`,
		Example: "  afterword purge n_k3f5a2b7c4d --yes\n  afterword purge 'journal#12' --yes",
		Args:    arguments("ID"), ValidArgsFunction: a.completeNotes("all"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if !confirmed {
				return afterword.Errorf(afterword.Invalid, "purge cannot be undone: add --yes to go ahead, or use `afterword retire`, which can")
			}
			response, err := a.client.Purge(ctx, afterword.PurgeRequest{ID: args[0]})
			if err != nil {
				return err
			}
			for _, backup := range response.Backups {
				a.warn("the backup " + backup + " may still hold it")
			}
			for _, warning := range response.Warnings {
				a.warn(warning)
			}
			return a.print(response, func(p *printer) { p.linef("Purged %s.", oneLine(strings.Join(response.Purged, ", "))) })
		}),
	}
	command.Flags().BoolVar(&confirmed, "yes", false, "confirm that it is to be erased")
	return command
}
