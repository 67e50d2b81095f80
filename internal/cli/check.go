package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "check", Short: "List the notes whose files or symbols are gone", Args: noArguments, SuggestFor: []string{"stale"},
		Long: `Check the anchors of every active note against this working tree, following renames and moves.
No note is changed, and the result is kept for the dashboard.`,
		Example: "  afterword check\n  afterword check --json | jq -e '.notes == []'",
		RunE:    a.connected(func(ctx context.Context, _ []string) error { return a.checkAnchors(ctx) }),
	}
	a.workerFlag(command)
	return command
}

type checkResponse struct {
	Notes   []*afterword.Note `json:"notes"` // the stale ones
	Checked int               `json:"checked"`
}

func (a *app) checkAnchors(ctx context.Context) error {
	if a.project != "" && !a.workspace.InRepository {
		return afterword.Errorf(afterword.Invalid, "check needs the project's working tree: run it there, or add -C DIR")
	}
	notes, err := a.anchoredNotes(ctx)
	if err != nil {
		return err
	}
	a.workspace.CheckAnchors(ctx, notes, a.progress("Checking notes"))
	response := checkResponse{Checked: len(notes)}
	response.Notes = slices.DeleteFunc(notes, func(note *afterword.Note) bool { return note.Stale == "" })
	if response.Checked > 0 {
		a.reportAnchors(ctx, response)
	}
	return a.print(response, func(p *printer) { p.checked(response) })
}

// anchoredNotes returns them newest first.
func (a *app) anchoredNotes(ctx context.Context) ([]*afterword.Note, error) {
	notes := []*afterword.Note{}
	for request := (wire.AnchoredRequest{}); ; {
		page, err := wire.Anchored(ctx, a.client, request)
		if err != nil {
			return nil, err
		}
		for i := range page.Notes {
			notes = append(notes, &page.Notes[i])
		}
		if request.After = page.Next; page.Next == "" {
			slices.SortStableFunc(notes, func(a, b *afterword.Note) int { return b.CreatedAt.Compare(a.CreatedAt) })
			return notes, nil
		}
	}
}

// reportAnchors does not fail the check: someone who may only read still gets the answer.
func (a *app) reportAnchors(ctx context.Context, response checkResponse) {
	report := wire.AnchorReport{Checked: response.Checked, Stale: map[string]string{}}
	for _, note := range response.Notes {
		report.Stale[note.ID] = note.Stale
	}
	if err := wire.ReportAnchors(ctx, a.client, report); err != nil && afterword.ErrorCode(err) != afterword.Forbidden {
		a.warn("the result was not kept for the dashboard: " + err.Error())
	}
}

func (p *printer) checked(response checkResponse) {
	switch {
	case response.Checked == 0:
		p.linef("No note has an anchor. `afterword remember TEXT --file PATH#Symbol` gives one.")
	case len(response.Notes) == 0:
		p.linef("Checked %s; none is stale.", plural(response.Checked, "anchored note"))
	default:
		var rows [][]string
		for _, note := range response.Notes {
			rows = append(rows, []string{note.ID, shorten(note.Text, 300)}, []string{"", "stale: " + note.Stale})
		}
		p.table([]column{{paint: p.cyan}, {}}, rows)
		p.linef("\nChecked %s; %s stale. Use `afterword supersede ID TEXT` or `afterword retire ID`, unless the code is on another branch.",
			plural(response.Checked, "anchored note"), grouped(int64(len(response.Notes))))
	}
}
