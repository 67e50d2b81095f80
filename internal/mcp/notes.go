package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
)

func noteTools() []tool {
	id := parameter{name: "id", required: true, about: "A note's id, such as n_k3f5a2b7c4d"}
	files := parameter{name: "files", kind: "array", about: "Paths or path#Symbol that it is about; it is marked stale when they go"}
	quote := parameter{name: "quote", about: "The user's exact words. Without them a constraint or preference waits for approval"}
	kinds := []string{"finding", "decision", "pitfall", "constraint", "preference", "context", "pattern", "learning"}
	return []tool{{
		name: "brief", readOnly: true, upFront: true, run: taking(briefFor),
		description: "Get the project's standing rules and the few notes that bear on a task. Call it before you start.",
		parameters: []parameter{
			{name: "task", about: "The task in a sentence or two"},
			{name: "budget", kind: "integer", about: "Size in tokens; default 2000"},
		},
	}, {
		name: "recall", readOnly: true, upFront: true, run: taking(recall),
		description: "Search what earlier work learned: decisions, pitfalls, fixes and documents. Best match first.",
		parameters: []parameter{
			{name: "query", required: true, about: "Plain text: a question, a pasted error, a path"},
			{name: "kind", choices: append(slices.Clone(kinds), "lesson")},
			{name: "limit", kind: "integer", about: "Default 10"},
			{name: "all", kind: "boolean", about: "Include proposed, superseded and retired notes"},
		},
	}, {
		name: "remember", upFront: true, run: taking(remember),
		description: "Store one lasting fact for later sessions: a user's rule, a decision and its reason, or a trap and its fix. Not progress reports.",
		parameters: []parameter{
			{name: "text", required: true, about: "One fact that makes sense alone, naming the exact command, file or error"},
			{name: "kind", choices: kinds, about: "Default finding. Constraints and preferences are in every brief"},
			quote, files,
			{name: "tags", kind: "array"},
			{name: "key", about: "Names a fact that changes, such as api-port; new text under it replaces the old"},
			{name: "ref", about: "A URL or ticket that it came from"},
			{name: "scope", choices: []string{"project", "org", "global"}, about: "Default project; the others wait for approval"},
			{name: "when_command", about: "Show it before a shell command that matches this glob"},
			{name: "when_file", about: "Show it before editing a file that matches this glob"},
			{name: "block", unlisted: true},
		},
	}, {
		name: "supersede", run: taking(supersede),
		description: "Replace a note whose fact has changed or was wrong. The old one stays as history.",
		parameters:  []parameter{id, {name: "text", required: true, about: "The whole new text"}, {name: "reason"}, quote, files},
	}, {
		name: "retire", run: taking(retire),
		description: "Take a note that no longer applies out of briefs. The user can restore it.",
		parameters:  []parameter{id, {name: "reason"}},
	}, {
		name: "feedback", run: taking(feedback),
		description: "Say that a note helped or misled you, which raises or lowers its confidence.",
		parameters:  []parameter{id, {name: "verdict", required: true, choices: []string{"helpful", "harmful"}}},
	}}
}

func briefFor(ctx context.Context, s session, request afterword.BriefRequest) (string, error) {
	response, err := s.client.Brief(ctx, request)
	if response.Text == "" && response.Omitted > 0 {
		return "Notes apply, but none fits the budget; raise it.", err
	}
	return cmp.Or(response.Text, "Nothing in memory applies to this task."), err
}

func recall(ctx context.Context, s session, request afterword.RecallRequest) (string, error) {
	response, err := s.client.Recall(ctx, request)
	notes := brief.Each(response.Notes, func(match afterword.Match) string { return brief.Entry(match.Note) })
	return cmp.Or(fit(notes, brief.Each(response.Passages, brief.PassageEntry)), "Nothing found."), err
}

func remember(ctx context.Context, s session, draft afterword.Draft) (text string, err error) {
	if draft.Files, err = s.anchors(draft.Files); err != nil {
		return "", err
	}
	response, err := s.client.Remember(ctx, draft)
	if err != nil {
		return "", err
	}
	verb := "Remembered"
	if !response.Created {
		verb = "Already known"
	}
	text = s.written(ctx, verb, response.Note, response.Masked)
	if len(response.Similar) > 0 {
		text += "Similar notes, left as they are; retire one that this makes wrong:\n" + fit(entries(response.Similar))
	}
	return text, nil
}

func supersede(ctx context.Context, s session, request afterword.SupersedeRequest) (text string, err error) {
	if request.Files, err = s.anchors(request.Files); err != nil {
		return "", err
	}
	response, err := s.client.Supersede(ctx, request)
	if err != nil {
		return "", err
	}
	return s.written(ctx, "Remembered", response.Note, response.Masked), nil
}

func retire(ctx context.Context, s session, request afterword.RetireRequest) (string, error) {
	response, err := s.client.Retire(ctx, request)
	return "Retired:\n" + brief.Entry(response.Note) + maskedNotice(response.Masked), err
}

func feedback(ctx context.Context, s session, request afterword.FeedbackRequest) (string, error) {
	response, err := s.client.Feedback(ctx, request)
	return fmt.Sprintf("Recorded. The confidence of %s is %.2f.", brief.Line(response.Note.ID), response.Note.Confidence), err
}
