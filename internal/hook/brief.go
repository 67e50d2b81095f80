package hook

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/filesync"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/wire"
)

const (
	// maxContext is under the 10,000 bytes at which Claude Code and Codex cut what a hook injects.
	maxContext = 9_900
	// maxPrompt is how much of a prompt is searched with, half from each end.
	maxPrompt = 32 << 10
)

// injection is text for the model, and the notes and passages in it.
type injection struct {
	text  string
	shown []wire.Shown
}

func (i injection) and(other injection) injection {
	return injection{strings.TrimSpace(strings.TrimSpace(i.text) + "\n\n" + other.text), append(i.shown, other.shown...)}
}

func (h *handler) window() wire.Window {
	return wire.Window{Session: h.event.session, Subagent: h.event.subagent, Emptied: h.event.forgot}
}

func (h *handler) budget() int { return min(brief.Bytes(h.Workspace.Config.Budget), maxContext) }

// loaded lists the agent's own instruction files, and what they link to.
func (h *handler) loaded() []string {
	files := h.dialect.loads(h.Workspace.Root)
	absolute := make([]string, len(files))
	for i, file := range files {
		absolute[i] = filepath.Join(h.Workspace.Root, file)
	}
	return append(files, h.Paths(absolute)...)
}

// halfOf returns a context with half of the time that is left, for work that the reply can do without.
func halfOf(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithTimeout(ctx, time.Until(deadline)/2)
}

// deliver injects first and records after, so that a store which cannot be written still briefs.
func (h *handler) deliver(ctx context.Context, out injection, event wire.SessionEvent) error {
	h.inject(out.text)
	event.Window, event.Shown, event.Bytes = h.window(), out.shown, len(out.text)
	recorded, err := h.Record(ctx, event)
	if recorded.Repeated {
		out.text = ""
	}
	h.inject(out.and(injection{text: announce(recorded.Statements, maxContext-len(out.text))}).text)
	return err
}

// brief returns what the window lacks: for a prompt, or without one the standing notes.
func (h *handler) brief(ctx context.Context, prompt string, maxBytes int) (injection, error) {
	chosen, err := wire.SessionBrief(ctx, h.Client, wire.SessionBriefRequest{Window: h.window(), Prompt: prompt, Loaded: h.loaded(), MaxBytes: maxBytes})
	if err != nil {
		return injection{}, err
	}
	var out injection
	response := chosen.Brief
	if chosen.Wake {
		out.shown = []wire.Shown{{ID: wire.TextID(response.Text), Why: afterword.WhyStanding}}
	} else {
		anchors, cancel := halfOf(ctx)
		defer cancel()
		response = connect.Relayout(anchors, h.Workspace, response, maxBytes)
	}
	for _, note := range response.Notes {
		out.shown = append(out.shown, wire.Shown{ID: note.ID, Why: note.Why})
	}
	for _, passage := range response.Passages {
		out.shown = append(out.shown, wire.Shown{ID: wire.PassageID(passage), Why: afterword.WhyTask})
	}
	if len(out.shown) > 0 || prompt == "" {
		out.text = response.Text
	}
	return out, nil
}

func (h *handler) start(ctx context.Context) error {
	baseline := make(chan string, 1)
	if h.Joined() || h.event.compacted {
		baseline <- ""
	} else {
		go func() { baseline <- h.Snapshot(ctx) }()
	}
	syncing, cancel := halfOf(ctx)
	defer cancel()
	synced := filesync.Syncer{Client: h.Client, Workspace: h.Workspace, Warn: func(string) {}}.Refresh(syncing)
	return cmp.Or(h.briefStanding(ctx, func() string { return <-baseline }), synced)
}

func (h *handler) briefStanding(ctx context.Context, baseline func() string) error {
	out, err := h.brief(ctx, "", h.budget())
	h.inject(out.text)
	if err != nil {
		h.tell(noMemory, err)
	}
	return cmp.Or(err, h.deliver(ctx, out, wire.SessionEvent{Run: afterword.StartRunRequest{Baseline: baseline()}}))
}

func (h *handler) prompt(ctx context.Context) error {
	own := session.OwnWords(h.event.prompt)
	event := wire.SessionEvent{Run: afterword.StartRunRequest{Task: session.Task(ends(own))}}
	byUser := h.event.subagent == "" && !h.Joined() // else an agent or a program wrote the prompt
	if byUser {
		event.Statements = session.Statements(own)
	}
	var out injection
	var unbriefed error
	if own != "" {
		room := maxContext - min(len(event.Statements)*announcementBytes, maxContext/2)
		out, unbriefed = h.brief(ctx, ends(own), min(h.budget(), room))
	}
	if byUser && unbriefed == nil && len(event.Statements) == 0 && session.TakesBack(ends(own)) {
		out, unbriefed = h.addWithdrawn(ctx, out, ends(own))
	}
	return cmp.Or(h.deliver(ctx, out, event), unbriefed)
}

// addWithdrawn adds the rules that a prompt may take back. The window has had them, but not as something to retire.
func (h *handler) addWithdrawn(ctx context.Context, out injection, prompt string) (injection, error) {
	rules, err := wire.MatchRules(ctx, h.Client, wire.RulesRequest{Text: prompt})
	before := len(out.shown)
	out = h.addList(out, withdrawnHeading, rules.Notes, whyWithdrawn)
	out.shown = append(out.shown, occasions(whyWithdrawn, out.shown[before:])...)
	return out, err
}

// ends shortens a long prompt to its start and its end, where the request is.
func ends(prompt string) string {
	if len(prompt) <= maxPrompt {
		return prompt
	}
	return strings.ToValidUTF8(prompt[:maxPrompt/2]+"\n"+prompt[len(prompt)-maxPrompt/2:], "")
}
