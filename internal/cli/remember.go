package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

func (a *app) rememberCommand() *cobra.Command {
	var draft afterword.Draft
	command := &cobra.Command{
		Use: "remember TEXT", Short: "Store a note", Args: arguments("TEXT"), SuggestFor: []string{"add", "save", "note"},
		Long: `Store a note. Write one fact that makes sense alone; "-" reads it from standard input.

A constraint or preference with no file or trigger is in every brief. Any other note
is briefed when it bears on the task.`,
		Example: `  afterword remember "Never deploy on Fridays" --kind constraint
  afterword remember "Round money only through RoundCents" --file src/money.ts#RoundCents
  afterword remember "The API listens on port 8200" --key api-port
  afterword remember "It wipes shared staging data" --when-command "prisma migrate reset*" --block`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.connected(func(ctx context.Context, args []string) error { return a.remember(ctx, args[0], draft) }),
	}
	flags := command.Flags()
	kindFlag(command, &draft.Kind, "`KIND` of note: finding (the default), decision, preference, constraint, context, pattern, pitfall or learning")
	flags.StringVar((*string)(&draft.Scope), "scope", "", "`SCOPE` that sees it: project (the default), org or global")
	complete(command, "scope", among("project", "org", "global"))
	flags.StringVar(&draft.Key, "key", "", "`NAME` of a fact that changes; new text under it supersedes the old")
	flags.StringArrayVar(&draft.Tags, "tag", nil, "add a `TAG` (repeatable)")
	flags.StringArrayVar(&draft.Files, "file", nil, "anchor it to a `PATH` or PATH#Symbol (repeatable)")
	flags.StringVar(&draft.Quote, "quote", "", "the exact `WORDS` that it rests on")
	flags.StringVar(&draft.Ref, "ref", "", "where it came from, such as a `URL`")
	flags.StringVar(&draft.WhenCommand, "when-command", "", "show it to an agent before a command that matches this `GLOB`")
	flags.StringVar(&draft.WhenFile, "when-file", "", "show it to an agent before it edits a file that matches this `GLOB`")
	flags.BoolVar(&draft.Block, "block", false, "deny that command or edit, with the note as the reason")
	a.workerFlag(command)
	return command
}

func (a *app) remember(ctx context.Context, text string, draft afterword.Draft) (err error) {
	if draft.Text, err = a.text(text); err != nil {
		return err
	}
	if draft.Files, err = a.workspace.Anchors(draft.Files); err != nil {
		return err
	}
	response, err := a.client.Remember(ctx, draft)
	if err != nil {
		return err
	}
	a.warnMasked(response.Masked)
	return a.print(response, func(p *printer) {
		switch note := response.Note; {
		case !response.Created:
			p.outcome("Already known as", note)
		case note.Replaces != "":
			p.outcome("Remembered", note)
			p.linef("It supersedes %s.", p.cyan(oneLine(note.Replaces)))
		default:
			p.outcome("Remembered", note)
		}
		if len(response.Similar) > 0 {
			p.linef("\nSimilar, and left as they are (`afterword retire ID` drops one that is out of date):")
			p.notes(response.Similar)
		}
	})
}
