package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func (a *app) ideaCommand() *cobra.Command {
	return parent("idea", "Record something to try", a.ideaAddCommand())
}

func (a *app) candidateCommand() *cobra.Command {
	return parent("candidate", "Record a measured try", a.candidateAddCommand())
}

// optionalNumber declares a flag, and returns a function that gives its value, or nil if it was not set.
func optionalNumber(command *cobra.Command, name, usage string) func() *float64 {
	value := command.Flags().Float64(name, 0, usage)
	return func() *float64 {
		if command.Flags().Changed(name) {
			return value
		}
		return nil
	}
}

func (a *app) ideaAddCommand() *cobra.Command {
	var request afterword.AddIdeaRequest
	command := &cobra.Command{
		Use: "add TITLE --family FAMILY", Short: "Add an idea, and see the current lesson on its family", Args: arguments("TITLE"),
		Example: `  afterword idea add "LZMA at preset 9" --family "stronger generic compressor"`,
		RunE: a.connected(func(ctx context.Context, args []string) (err error) {
			if request.Title, err = a.text(args[0]); err != nil {
				return err
			}
			response, err := a.client.AddIdea(ctx, request)
			if err != nil {
				return err
			}
			a.warnMasked(response.Masked)
			return a.print(response, func(p *printer) {
				p.linef("%s", p.cyan(fmt.Sprint("idea#", response.Idea.ID)))
				if response.Lesson != nil {
					fmt.Fprintf(p.out, "%s\n%s", p.yellow("This family has a lesson:"), brief.Entry(*response.Lesson))
				}
			})
		}),
	}
	command.Flags().StringVar(&request.Family, "family", "", "the `FAMILY` of like ideas, on which a lesson is drawn")
	_ = command.MarkFlagRequired("family")
	a.campaignFlag(command, &request.Campaign)
	return command
}

func (a *app) candidateAddCommand() *cobra.Command {
	var request afterword.AddCandidateRequest
	var idea string
	command := &cobra.Command{
		Use: "add --verdict keep|discard|crash", Short: "Add a candidate; one with no idea is the baseline", Args: noArguments,
		Example: "  afterword candidate add --value 3688775 --verdict keep\n  afterword candidate add --idea 2 --verdict crash --comment \"out of memory\"",
	}
	value := optionalNumber(command, "value", "the `NUMBER` that was measured")
	command.RunE = a.connected(func(ctx context.Context, _ []string) (err error) {
		if request.Value = value(); idea != "" {
			if request.Idea, err = numberOf("idea", idea); err != nil {
				return err
			}
		}
		response, err := a.client.AddCandidate(ctx, request)
		if err != nil {
			return err
		}
		a.warnMasked(response.Masked)
		return a.print(response, func(p *printer) {
			change := ""
			if response.Change != nil {
				change = " (" + brief.Signed(*response.Change) + " from the head)"
			}
			p.linef("%s%s", p.cyan(fmt.Sprint("candidate#", response.Candidate.ID)), change)
		})
	})
	command.Flags().StringVar(&idea, "idea", "", "the `NUMBER` of the idea that it tries")
	command.Flags().StringVar(&request.Verdict, "verdict", "", "`keep|discard|crash`; the latest kept is the head")
	command.Flags().StringVar(&request.Comment, "comment", "", "a few `WORDS` on how it went, which its family's lesson may quote")
	_ = command.MarkFlagRequired("verdict")
	complete(command, "verdict", among("keep", "discard", "crash"))
	a.campaignFlag(command, &request.Campaign)
	return command
}

func (p *printer) trials(ideas []afterword.Idea, candidates []afterword.Candidate) {
	var ideaRows, candidateRows [][]string
	for _, idea := range ideas {
		ideaRows = append(ideaRows, []string{fmt.Sprint("idea#", idea.ID), shorten(idea.Family, 40), idea.Title})
	}
	for _, candidate := range candidates {
		idea := "baseline"
		if candidate.IdeaID != 0 {
			idea = fmt.Sprint("idea#", candidate.IdeaID)
		}
		candidateRows = append(candidateRows, []string{fmt.Sprint("candidate#", candidate.ID), idea, measured(candidate.Value), candidate.Verdict, candidate.Comment})
	}
	if len(ideas) > 0 {
		p.linef("")
		p.table([]column{{title: "IDEA", paint: p.cyan}, {title: "FAMILY"}, {title: "TITLE"}}, ideaRows)
	}
	if len(candidates) > 0 {
		p.linef("")
		p.table([]column{{title: "CANDIDATE", paint: p.cyan}, {title: "OF"}, {title: "VALUE", right: true}, {title: "VERDICT"}, {title: "COMMENT"}}, candidateRows)
	}
}
