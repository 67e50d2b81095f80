package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
)

func (a *app) journalCommand() *cobra.Command {
	var request afterword.ReadJournalRequest
	command := &cobra.Command{
		Use: "journal [TEXT]", Short: "Add a line to the journal, or read it", Args: arguments("[TEXT]"),
		Long:    "Add a line of at most 280 bytes to the journal, which no one can change. With no text, print the newest lines.",
		Example: "  afterword journal \"baseline measured; idea#2 is next\"\n  afterword journal --limit 200",
		RunE: a.connected(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				return a.readJournal(ctx, request)
			}
			text, err := a.text(args[0])
			if err != nil {
				return err
			}
			response, err := a.client.AppendJournal(ctx, afterword.AppendJournalRequest{Campaign: request.Campaign, Text: text})
			if err != nil {
				return err
			}
			a.warnMasked(response.Masked)
			return a.print(response, func(p *printer) { p.linef("%s", p.cyan(fmt.Sprint("journal#", response.Entry.ID))) })
		}),
	}
	command.Flags().IntVar(&request.Limit, "limit", 50, "print the newest `N` lines")
	command.Flags().Int64Var(&request.Before, "before", 0, "print only lines before journal#`N`")
	a.campaignFlag(command, &request.Campaign)
	return command
}

func (a *app) readJournal(ctx context.Context, request afterword.ReadJournalRequest) error {
	response, err := a.client.ReadJournal(ctx, request)
	if err != nil {
		return err
	}
	return a.print(response, func(p *printer) {
		var rows [][]string
		for _, entry := range response.Entries {
			rows = append(rows, []string{fmt.Sprint("journal#", entry.ID), entry.CreatedAt.Format(minuteLayout), entry.CreatedBy, cmp.Or(entry.Text, "[purged]")})
		}
		p.table([]column{{paint: p.cyan}, {paint: p.dim}, {paint: p.dim}, {}}, rows)
		if response.Total == 0 {
			p.linef("This journal is empty. `afterword journal TEXT` adds a line, and --campaign reads a stopped campaign's.")
		} else if response.Total > len(rows) {
			p.linef("%s", p.dim(fmt.Sprintf("%d of %s; --limit shows more.", len(rows), plural(response.Total, "line"))))
		}
	})
}

func (a *app) inboxCommand() *cobra.Command {
	var campaign string
	command := &cobra.Command{
		Use: "inbox", Short: "List, send and acknowledge messages for the orchestrator", Args: noArguments,
		Example: "  afterword inbox send \"Try a larger dictionary\" --priority 1\n  afterword inbox\n  afterword inbox ack 1",
		RunE:    a.connected(func(ctx context.Context, _ []string) error { return a.readInbox(ctx, campaign) }),
	}
	a.campaignFlag(command, &campaign)
	command.AddCommand(a.inboxSendCommand(&campaign), &cobra.Command{
		Use: "ack N", Short: "Close a message", Args: arguments("N"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			number, err := numberOf("message", args[0])
			if err != nil {
				return err
			}
			return a.printMessage("Acknowledged ")(a.client.AckMessage(ctx, afterword.AckMessageRequest{ID: number}))
		}),
	})
	return command
}

func (a *app) inboxSendCommand(campaign *string) *cobra.Command {
	var priority int
	command := &cobra.Command{
		Use: "send TEXT", Short: "Leave a message, which every wake shows until it is acknowledged", Args: arguments("TEXT"),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			text, err := a.text(args[0])
			if err != nil {
				return err
			}
			return a.printMessage("")(a.client.SendMessage(ctx, afterword.SendMessageRequest{Campaign: *campaign, Text: text, Priority: &priority}))
		}),
	}
	command.Flags().IntVar(&priority, "priority", 2, "`0-4`, where 0 is urgent")
	return command
}

func (a *app) printMessage(prefix string) func(afterword.MessageResponse, error) error {
	return func(response afterword.MessageResponse, err error) error {
		if err != nil {
			return err
		}
		a.warnMasked(response.Masked)
		return a.print(response, func(p *printer) { p.linef("%s%s", prefix, p.cyan(fmt.Sprint("message#", response.Message.ID))) })
	}
}

func (a *app) readInbox(ctx context.Context, campaign string) error {
	response, err := a.client.ReadInbox(ctx, afterword.CampaignRequest{Campaign: campaign})
	if err != nil {
		return err
	}
	return a.print(response, func(p *printer) {
		var rows [][]string
		for _, m := range response.Messages {
			rows = append(rows, []string{fmt.Sprint("p", m.Priority), fmt.Sprint("message#", m.ID), m.CreatedAt.Format(minuteLayout), m.CreatedBy, m.Text})
		}
		if p.table([]column{{paint: p.bold}, {paint: p.cyan}, {paint: p.dim}, {paint: p.dim}, {}}, rows); len(rows) == 0 {
			p.linef("No open messages.")
		}
	})
}
