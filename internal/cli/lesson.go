package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func (a *app) lessonsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "lessons", Short: "List the current lessons, dead ends first", Args: noArguments,
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			response, err := a.client.ListLessons(ctx)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				if p.lessons(response.Notes); len(response.Notes) == 0 {
					p.linef("No lessons yet. Stopping a campaign writes them, and so does `afterword lesson`.")
				}
			})
		}),
	}
}

func (a *app) lessonCommand() *cobra.Command {
	var request afterword.AddLessonRequest
	command := &cobra.Command{
		Use: "lesson FAMILY BODY --status STATUS", Short: "Write the conclusion on a family of ideas", Args: arguments("FAMILY", "BODY"),
		Example: `  afterword lesson "text transform" "Lower-casing costs more than it saves (idea#2)" --status dead --effect 8147 --metric bytes`,
	}
	effect := optionalNumber(command, "effect", "the best change that was measured, as a signed `NUMBER`")
	command.RunE = a.connected(func(ctx context.Context, args []string) (err error) {
		request.Family, request.Effect = args[0], effect()
		if request.Body, err = a.text(args[1]); err != nil {
			return err
		}
		response, err := a.client.AddLesson(ctx, request)
		if err != nil {
			return err
		}
		a.warnMasked(response.Masked)
		a.warnOutranked(response)
		return a.print(response, func(p *printer) { p.outcome("The current lesson is", response.Note) })
	})
	command.Flags().StringVar(&request.Status, "status", "", "`dead|promising|untested`")
	command.Flags().StringVar(&request.Metric, "metric", "", "`NAME` of what the effect measures")
	_ = command.MarkFlagRequired("status")
	complete(command, "status", among("dead", "promising", "untested"))
	a.campaignFlag(command, &request.Campaign)
	return command
}

func (a *app) warnOutranked(response afterword.LessonResponse) {
	if response.Outranked {
		a.warn(fmt.Sprintf("not written: an untested lesson never replaces a measured one; `afterword retire %s` first if that one is wrong", response.Note.ID))
	}
}

func (p *printer) lessons(notes []afterword.Note) {
	var rows [][]string
	for _, note := range notes {
		effect := "-"
		if note.Lesson.Effect != nil {
			effect = brief.Signed(*note.Lesson.Effect) + " " + note.Lesson.Metric
		}
		rows = append(rows, []string{note.ID, note.Lesson.Status, effect, note.Lesson.Family + ": " + note.Text})
	}
	if len(rows) > 0 {
		p.table([]column{{title: "ID", paint: p.cyan}, {title: "STATUS"}, {title: "EFFECT", right: true}, {title: "FAMILY AND WHY"}}, rows)
	}
}
