package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

func (a *app) recallCommand() *cobra.Command {
	var request afterword.RecallRequest
	command := &cobra.Command{
		Use: "recall QUERY", Short: "Search notes and documents", SuggestFor: []string{"search", "find", "query"},
		Long:    `Search notes and documents. The query is plain text: a sentence, a path or a pasted error. "-" reads it from standard input.`,
		Example: "  afterword recall \"why are webhooks charged twice\"\n  go test ./... 2>&1 | afterword recall -",
		Args: func(command *cobra.Command, args []string) error {
			return arguments("QUERY")(command, args[:min(1, len(args))])
		},
		RunE: a.connected(func(ctx context.Context, args []string) (err error) {
			if request.Query, err = a.words(args); err != nil {
				return err
			}
			response, err := a.client.Recall(ctx, request)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) { p.recalled(response) })
		}),
	}
	kindFlag(command, &request.Kind, "only notes of this `KIND`")
	command.Flags().IntVar(&request.Limit, "limit", 10, "show at most `N` notes")
	command.Flags().BoolVar(&request.All, "all", false, "also search proposed, superseded and retired notes")
	command.Flags().BoolVar(&request.Explain, "explain", false, "show why each note was found")
	a.workerFlag(command)
	return command
}

func (p *printer) recalled(response afterword.RecallResponse) {
	notes := make([]afterword.Note, len(response.Notes))
	var explanations []string
	for i, match := range response.Notes {
		notes[i], explanations = match.Note, append(explanations, match.ID, match.Explanation)
	}
	p.notes(notes)
	if len(notes) > 0 && response.Notes[0].Explanation != "" {
		p.linef("\n%s", p.bold("Why"))
		p.fields(explanations...)
	}
	for i, passage := range response.Passages {
		if i > 0 || len(notes) > 0 {
			p.linef("")
		}
		p.linef("%s %s\n  %s", p.cyan(oneLine(passage.Path)), p.dim(fmt.Sprintf("version %d", passage.Version)), p.wrap(shorten(passage.Text, 600), 2))
	}
	if len(notes)+len(response.Passages) == 0 {
		p.linef("Nothing found.")
	}
}

func (a *app) briefCommand() *cobra.Command {
	var request afterword.BriefRequest
	command := &cobra.Command{
		Use: "brief [TASK]", Short: "Print what an agent should know before a task",
		Long: `Print the standing notes, and the few notes that bear on a task, as text for a prompt.
It prints nothing when nothing applies. "-" reads the task from standard input.`,
		Example: "  afterword brief \"fix the double charge after a webhook retry\"\n  afterword brief --budget 500 - < task.md",
		RunE: a.connected(func(ctx context.Context, args []string) (err error) {
			if request.Task, err = a.words(args); err != nil {
				return err
			}
			response, err := a.client.Brief(ctx, request)
			if err != nil {
				return err
			}
			if response.Text == "" && response.Omitted == 0 && !a.json && a.style.width > 0 {
				fmt.Fprintln(a.stderr, a.errStyle.dim("Nothing applies."))
			}
			return a.print(response, func(p *printer) { p.briefed(response) })
		}),
	}
	command.Flags().IntVar(&request.Budget, "budget", 0, "size in `TOKENS` of four bytes (default 2000, or as configured)")
	command.Flags().StringVar(&a.run, "run", "", "record what is shown in the run with this `ID`")
	command.Flags().StringVar(&request.TaskType, "task-type", "", "favour notes that did well in tasks of this `TYPE`")
	command.Flags().BoolVar(&request.Explain, "explain", false, "show why each note was chosen")
	a.workerFlag(command)
	return command
}

func (p *printer) briefed(response afterword.BriefResponse) {
	fmt.Fprint(p.out, response.Text)
	if len(response.Notes) == 0 || response.Notes[0].Explanation == "" {
		return
	}
	var explanations []string
	for _, note := range response.Notes {
		explanations = append(explanations, note.ID, note.Explanation)
	}
	p.linef("\n%s", p.bold("Why"))
	p.fields(explanations...)
}
