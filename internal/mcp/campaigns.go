package mcp

import (
	"context"
	"fmt"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func campaignTools() []tool {
	campaign := parameter{name: "campaign", about: "Its name, if several are active"}
	return []tool{{
		name: "wake", readOnly: true, run: taking(wake),
		description: "Resume a long campaign after losing context: its journal, open messages, progress, lessons and standing rules.",
		parameters:  []parameter{campaign, {name: "budget", kind: "integer", about: "Size in tokens; default 2000"}},
	}, {
		name: "journal", run: taking(journal),
		description: "Append a line for your future self after each step of long work: what was tried, the result, what is next. It cannot be changed.",
		parameters:  []parameter{{name: "text", required: true, about: "One line of at most 280 bytes"}, campaign},
	}, {
		name: "lesson", run: taking(lesson),
		description: "Record the conclusion on a family of ideas, so that no one tries a dead end again. It replaces the family's older lesson.",
		parameters: []parameter{
			{name: "family", required: true, about: "A short name for the kind of idea"},
			{name: "status", required: true, choices: []string{"dead", "promising", "untested"}},
			{name: "body", required: true, about: "Why, with the evidence"},
			{name: "effect", kind: "number", about: "The best signed change measured; needs metric"},
			{name: "metric"}, campaign,
		},
	}, {
		name: "inbox", run: taking(inbox),
		description: "Messages for the campaign's orchestrator. Give text to send one, ack to close one that is dealt with, or neither to list the open ones.",
		parameters: []parameter{
			{name: "text"},
			{name: "priority", kind: "integer", about: "0 (urgent) to 4; default 2"},
			{name: "ack", kind: "integer", about: "A message's number"}, campaign,
		},
	}, {
		name: "handoff", run: taking(handoff),
		description: "Before delegating a task, copy the notes that bear on it into that worker's empty notebook. Returns them for the worker's prompt.",
		parameters:  []parameter{{name: "worker", required: true, about: "The worker's name"}, {name: "task", required: true}},
	}}
}

func wake(ctx context.Context, s session, request afterword.WakeRequest) (string, error) {
	response, err := s.client.Wake(ctx, request)
	return response.Text, err
}

func journal(ctx context.Context, s session, request afterword.AppendJournalRequest) (string, error) {
	response, err := s.client.AppendJournal(ctx, request)
	return fmt.Sprintf("journal#%d\n", response.Entry.ID) + maskedNotice(response.Masked), err
}

func lesson(ctx context.Context, s session, request afterword.AddLessonRequest) (string, error) {
	response, err := s.client.AddLesson(ctx, request)
	if err != nil {
		return "", err
	}
	if response.Outranked {
		return "Not written: an untested lesson never replaces a measured one. This stands:\n" + brief.Entry(response.Note), nil
	}
	return s.written(ctx, "Recorded", response.Note, response.Masked), nil
}

type inboxArguments struct {
	afterword.SendMessageRequest
	Ack int64 `json:"ack"`
}

func inbox(ctx context.Context, s session, arguments inboxArguments) (string, error) {
	switch {
	case arguments.Text != "" && arguments.Ack != 0:
		return "", afterword.Errorf(afterword.Invalid, "give text or ack, in two calls if you need both")
	case arguments.Text != "":
		response, err := s.client.SendMessage(ctx, arguments.SendMessageRequest)
		return fmt.Sprintf("Sent message#%d.\n", response.Message.ID) + maskedNotice(response.Masked), err
	case arguments.Ack != 0:
		response, err := s.client.AckMessage(ctx, afterword.AckMessageRequest{ID: arguments.Ack})
		return fmt.Sprintf("Closed message#%d.", response.Message.ID), err
	}
	response, err := s.client.ReadInbox(ctx, afterword.CampaignRequest{Campaign: arguments.Campaign})
	var open []string
	for _, m := range response.Messages {
		open = append(open, fmt.Sprintf("- p%d message#%d, by %s: %s\n", m.Priority, m.ID, brief.Line(m.CreatedBy), brief.Block(m.Text)))
	}
	return fmt.Sprintf("Open messages: %d\n", len(open)) + fit(open), err
}

func handoff(ctx context.Context, s session, request afterword.HandoffRequest) (string, error) {
	response, err := s.client.Handoff(ctx, request)
	if response.Existing > 0 {
		return fmt.Sprintf("Nothing was copied: that notebook is not empty (notes in it: %d).", response.Existing), err
	}
	return fmt.Sprintf("Notes copied to the notebook of %s: %d\n", brief.Line(request.Worker), response.Seeded) + fit(entries(s.marked(ctx, response.Notes...))), err
}
