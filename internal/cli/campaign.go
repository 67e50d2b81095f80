package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/docsync"
)

func (a *app) campaignCommand() *cobra.Command {
	campaign := parent("campaign", "Start, show and stop a long effort on this project",
		a.campaignStartCommand(), a.campaignListCommand(), a.campaignShowCommand(), a.campaignStopCommand())
	campaign.Example = "  afterword campaign start enwik8 --metric bytes --goal min\n  afterword campaign stop enwik8"
	return campaign
}

func (a *app) campaignFlag(command *cobra.Command, name *string) {
	command.PersistentFlags().StringVar(name, "campaign", "", "the campaign's `NAME` (default: the one started in this folder, or the only active one)")
	complete(command, "campaign", a.completeCampaigns)
}

// campaignArgument lets a command take its campaign as an argument or as a flag.
func (a *app) campaignArgument(command *cobra.Command, run func(ctx context.Context, campaign string) error) *cobra.Command {
	var flag string
	a.campaignFlag(command, &flag)
	command.Args, command.ValidArgsFunction = arguments("[NAME]"), a.completeCampaigns
	command.RunE = a.connected(func(ctx context.Context, args []string) error { return run(ctx, cmp.Or(strings.Join(args, ""), flag)) })
	return command
}

// numberOf reads "7" or "idea#7".
func numberOf(sort, typed string) (int64, error) {
	number, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimPrefix(typed, sort), "#"), 10, 64)
	if err != nil || number < 1 {
		return 0, afterword.Errorf(afterword.Invalid, "%.40q is not a number such as 7 or %s#7", typed, sort)
	}
	return number, nil
}

func (a *app) campaignStartCommand() *cobra.Command {
	var request afterword.StartCampaignRequest
	command := &cobra.Command{
		Use: "start NAME", Short: "Start a campaign in this folder", Args: arguments("NAME"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			request.Name = args[0]
			response, err := a.client.StartCampaign(ctx, request)
			if err != nil {
				return err
			}
			a.warnMasked(response.Masked)
			return a.print(response, func(p *printer) {
				p.linef("Started %s (%s). `afterword wake` shows what earlier campaigns learned.",
					oneLine(response.Campaign.Name), p.cyan(fmt.Sprint("campaign#", response.Campaign.ID)))
			})
		}),
	}
	command.Flags().StringVar(&request.Metric, "metric", "", "`NAME` of what candidates measure, such as bytes")
	command.Flags().StringVar(&request.Goal, "goal", "", "which way is better: `min|max`")
	complete(command, "goal", among("min", "max"))
	return command
}

func (a *app) campaignListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the project's campaigns", Args: noArguments,
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			response, err := a.client.ListCampaigns(ctx)
			if err != nil {
				return err
			}
			return a.print(response, func(p *printer) { p.campaigns(response.Campaigns) })
		}),
	}
}

func (p *printer) campaigns(campaigns []afterword.Campaign) {
	if len(campaigns) == 0 {
		p.linef("No campaigns yet. `afterword campaign start NAME` starts one.")
		return
	}
	var rows [][]string
	for _, k := range campaigns {
		head := "-"
		if k.Head != nil {
			head = measured(k.Head.Value)
		}
		rows = append(rows, []string{fmt.Sprint("campaign#", k.ID), k.Name, k.Status, fmt.Sprintf("%d of %d", k.Kept, k.Candidates), head, k.Goal + " " + k.Metric})
	}
	p.table([]column{{title: "ID", paint: p.cyan}, {title: "NAME"}, {title: "STATUS"}, {title: "KEPT"}, {title: "HEAD", right: true}, {title: "GOAL"}}, rows)
}

func measured(value *float64) string {
	if value == nil {
		return "-"
	}
	return brief.Number(*value)
}

func (a *app) campaignShowCommand() *cobra.Command {
	return a.campaignArgument(&cobra.Command{Use: "show [NAME]", Short: "Show a campaign's ideas and candidates"}, func(ctx context.Context, name string) error {
		response, err := a.client.ShowCampaign(ctx, afterword.CampaignRequest{Campaign: name})
		if err != nil {
			return err
		}
		return a.print(response, func(p *printer) {
			p.campaigns([]afterword.Campaign{response.Campaign})
			p.trials(response.Ideas, response.Candidates)
		})
	})
}

func (a *app) campaignStopCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "stop [NAME]", Short: "Stop a campaign, and write a lesson for each family of its ideas",
		Long: "Stop a campaign, copy in the configured documents, and write a lesson for each family of its ideas from the measurements.",
	}
	return a.campaignArgument(command, func(ctx context.Context, name string) error {
		request := afterword.CampaignRequest{Campaign: name}
		before, err := a.client.ShowCampaign(ctx, request)
		if err != nil {
			return err
		}
		// Documents go first: if they fail, stopping again does all of it.
		var synced docsync.Result
		if before.Campaign.Status == "active" {
			if synced, err = a.syncDocuments(ctx); err != nil {
				return err
			}
		}
		response, err := a.client.StopCampaign(ctx, request)
		if err != nil {
			return err
		}
		return a.print(response, func(p *printer) {
			if before.Campaign.Status != "active" {
				p.linef("%s had stopped already.", oneLine(response.Campaign.Name))
				return
			}
			p.linef("Stopped %s: wrote %s, and copied %s.", oneLine(response.Campaign.Name), plural(len(response.Lessons), "lesson"), plural(synced.Added, "document"))
			p.lessons(response.Lessons)
			if len(response.Retained) > 0 {
				p.linef("\nThese lessons still stand:")
				p.lessons(response.Retained)
			}
		})
	})
}

func (a *app) wakeCommand() *cobra.Command {
	var budget int
	command := &cobra.Command{
		Use: "wake [CAMPAIGN]", Short: "Print what an orchestrator needs after losing its context",
		Example: "  afterword wake\n  afterword wake enwik8 --budget 4000",
	}
	command.Flags().IntVar(&budget, "budget", 0, "size in `TOKENS` of four bytes (default 2000, or as configured)")
	return a.campaignArgument(command, func(ctx context.Context, name string) error {
		response, err := a.client.Wake(ctx, afterword.WakeRequest{Campaign: name, Budget: budget})
		if err != nil {
			return err
		}
		return a.print(response, func(p *printer) { fmt.Fprint(p.out, response.Text) })
	})
}
