package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func (a *app) listCommand() *cobra.Command {
	var request afterword.ListRequest
	command := &cobra.Command{
		Use: "list", Short: "List notes, newest first", Args: noArguments, SuggestFor: []string{"ls", "notes"},
		Example: "  afterword list --kind constraint\n  afterword list --state proposed",
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			response, err := a.client.List(ctx, request)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				p.notes(response.Notes)
				switch {
				case response.Total == 0 && request.Kind == "" && request.Tag == "" && (request.State == afterword.StateActive || request.State == "all"):
					p.linef("No notes in this project. `afterword remember TEXT` stores one.")
				case response.Total == 0:
					p.linef("No such notes in this project.")
				case response.Total > len(response.Notes):
					p.linef("%s", p.dim(fmt.Sprintf("%d of %s; --limit shows more.", len(response.Notes), plural(response.Total, "note"))))
				}
			})
		}),
	}
	kindFlag(command, &request.Kind, "only notes of this `KIND`")
	command.Flags().StringVar((*string)(&request.State), "state", "active", "`STATE` to list: active, proposed, superseded, retired or all")
	complete(command, "state", among("active", "proposed", "superseded", "retired", "all"))
	command.Flags().StringVar(&request.Tag, "tag", "", "only notes with this `TAG`")
	command.Flags().IntVar(&request.Limit, "limit", 50, "list at most `N` notes")
	a.workerFlag(command)
	return command
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Show a note with its source, history and evidence", Args: arguments("ID"),
		Example: "  afterword show n_k3f5a2b7c4d", ValidArgsFunction: a.completeNotes("all"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			response, err := a.client.Show(ctx, afterword.NoteRequest{ID: args[0]})
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) { p.show(response) })
		}),
	}
}

// outcome says in a line what became of a note.
func (p *printer) outcome(verb string, note afterword.Note) {
	p.linef("%s %s (%s): %s", verb, p.cyan(oneLine(note.ID)), strings.Join(append([]string{string(note.Kind)}, marks(note)...), ", "), shorten(brief.Statement(note), 100))
}

// marks returns what sets a note apart from an ordinary active one.
func marks(note afterword.Note) []string {
	var marks []string
	if note.State != afterword.StateActive {
		marks = append(marks, string(note.State))
	}
	if note.Scope != afterword.ScopeProject {
		marks = append(marks, string(note.Scope))
	}
	if note.Worker != "" {
		marks = append(marks, "notebook of "+oneLine(note.Worker))
	}
	if trigger := brief.Trigger(note); trigger != "" {
		marks = append(marks, oneLine(trigger))
	}
	if note.Stale != "" {
		marks = append(marks, "stale: "+oneLine(note.Stale))
	}
	return marks
}

// notes prints a table of notes, and nothing for none.
func (p *printer) notes(notes []afterword.Note) {
	if len(notes) == 0 {
		return
	}
	rows := make([][]string, len(notes))
	for i, note := range notes {
		text := shorten(brief.Statement(note), 300)
		if marks := marks(note); len(marks) > 0 {
			text += " [" + strings.Join(marks, "; ") + "]"
		}
		rows[i] = []string{note.ID, string(note.Kind), fmt.Sprintf("%.2f", note.Confidence), note.CreatedAt.Format(time.DateOnly), text}
	}
	p.table([]column{{title: "ID", paint: p.cyan}, {title: "KIND"}, {title: "CONF", paint: p.dim}, {title: "DATE", paint: p.dim}, {title: "TEXT"}}, rows)
}

func (p *printer) show(response afterword.ShowResponse) {
	note, source := response.Note, response.Note.Source
	p.linef("%s %s\n", p.cyan(oneLine(note.ID)), p.bold(strings.Join(append([]string{string(note.Kind)}, marks(note)...), ", ")))
	p.linef("%s\n", brief.Printable(brief.Statement(note)))
	quote, excerpt := source.Quote, ""
	if strings.Contains(quote, "\n") {
		quote, excerpt = "", quote // a log's lines, which a field would run together
	}
	occurrences := ""
	if note.Occurrences > 1 {
		occurrences = plural(note.Occurrences, "time")
	}
	p.fields(
		"Confidence", fmt.Sprintf("%.2f", note.Confidence), "Occurred", occurrences, "Fix", note.Fix,
		"Written", note.CreatedAt.Format(time.RFC3339)+" by "+source.Actor+" ("+source.Channel+")",
		"Quote", quote, "Reference", source.Ref, "Memory file", source.File, "Run", source.Run, "Commit", source.Commit, "Branch", source.Branch,
		"Key", note.Key, "Tags", strings.Join(note.Tags, ", "), "Files", strings.Join(note.Files, ", "), "Tests", strings.Join(note.Tests, ", "),
		"Type", note.Type, "Category", note.Category,
		"Replaces", note.Replaces, "Replaced by", note.ReplacedBy, "Reason", note.Reason,
	)
	if excerpt != "" {
		p.linef("\n%s\n  %s", p.bold("Quote"), strings.ReplaceAll(brief.Printable(excerpt), "\n", "\n  "))
	}
	if len(response.History) > 1 {
		p.linef("\n%s", p.bold("History"))
		p.notes(response.History)
	}
	if len(response.Evidence) > 0 {
		p.linef("\n%s", p.bold("Evidence"))
		var rows [][]string
		for _, event := range response.Evidence {
			rows = append(rows, []string{
				event.At.Format(time.DateOnly), event.Kind, fmt.Sprintf("%+.2f", event.Change), fmt.Sprintf("to %.2f", event.Confidence), event.Source,
			})
		}
		p.table([]column{{paint: p.dim}, {}, {}, {}, {paint: p.dim}}, rows)
	}
}
