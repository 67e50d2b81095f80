package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword/internal/learn/transcript"
)

// maxEvent is the size of the largest event that is read.
const maxEvent = 32 << 20

// moment is what an event means, whatever its agent calls it.
type moment int

const (
	ignored moment = iota
	started
	subagentStarted
	prompted
	beforeTool
	afterTool
	stopped
	ended
)

// event is one hook call of any agent.
type event struct {
	agent, name string
	moment      moment

	session, subagent      string
	dir, transcript, model string

	// forgot reports a start after which the model no longer has what it was told.
	forgot, compacted bool
	prompt            string
	tool              toolCall
}

// toolCall is a shell command or an edit.
type toolCall struct {
	id      string
	command string
	// paths are the files that it edits, absolute.
	paths []string

	output string
	// exit is transcript.UnknownExit if the agent does not say.
	exit        int
	interrupted bool
}

// payload has the fields that the agents send. Those that vary by tool are decoded later.
type payload struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Subagent   string `json:"agent_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Model      any    `json:"model"`
	Timestamp  string `json:"timestamp"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`

	Tool        string          `json:"tool_name"`
	ToolID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       any             `json:"error"`
	IsInterrupt bool            `json:"is_interrupt"`
}

type toolInput struct {
	Command    string `json:"command"`
	File       string `json:"file_path"`
	Notebook   string `json:"notebook_path"`
	Background bool   `json:"run_in_background"`
	Detached   bool   `json:"is_background"`
}

// dialect is how one agent speaks.
type dialect struct {
	moment func(name string) moment
	tool   func(p payload, input toolInput) toolCall
	deny   func(reason string) reply
	// dropsEarlyContext reports that what is injected before a tool never reaches the model.
	dropsEarlyContext bool
	// forgetsOnResume reports that a resumed session has lost what was injected.
	forgetsOnResume bool
	// loads returns the instruction files that the agent reads by itself in a repository.
	loads func(root string) []string
	// projectVariable names the folder that the agent was started in.
	projectVariable string
}

func dialectOf(agent string) (dialect, error) {
	switch agent {
	case transcript.Claude:
		return claude(), nil
	case transcript.Codex:
		return codex(), nil
	case transcript.Gemini:
		return gemini(), nil
	}
	return dialect{}, fmt.Errorf("unknown agent %q: use claude, codex or gemini", agent)
}

func (d dialect) decode(agent string, input io.Reader) (event, error) {
	var p payload
	buffered := bufio.NewReader(io.LimitReader(input, maxEvent))
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' { // PowerShell's pipes add one
		_ = buffered.UnreadRune()
	}
	if err := json.NewDecoder(buffered).Decode(&p); errors.Is(err, io.EOF) {
		return event{}, errors.New("no event on standard input")
	} else if err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s is a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
		}
		return event{}, fmt.Errorf("cannot read the event as a JSON object of at most 32 MiB: %w", err)
	}
	if p.Name == "" {
		return event{}, errors.New("the event has no hook_event_name")
	}
	e := event{
		agent: agent, name: p.Name, moment: d.moment(p.Name),
		session: p.Session, subagent: p.Subagent, dir: p.Dir, transcript: p.Transcript,
		forgot:    p.Source == "compact" || p.Source == "clear" || p.Source == "resume" && d.forgetsOnResume,
		compacted: p.Source == "compact",
		prompt:    strings.TrimSpace(transcript.StripHookContext(p.Prompt)),
	}
	e.model, _ = p.Model.(string)
	if e.moment != ignored && e.session == "" {
		return e, errors.New("the event has no session_id")
	}
	if e.moment == beforeTool || e.moment == afterTool {
		if e.tool = d.readTool(p); e.tool.command == "" && len(e.tool.paths) == 0 {
			e.moment = ignored
		}
	}
	return e, nil
}

func (d dialect) readTool(p payload) toolCall {
	var input toolInput
	_ = json.Unmarshal(p.Input, &input) // other tools may give these names other types
	call := d.tool(p, input)
	call.id = cmp.Or(p.ToolID, p.Timestamp)
	call.interrupted = call.interrupted || input.Background || input.Detached // it has no outcome yet
	for i, path := range call.paths {
		if !filepath.IsAbs(path) {
			call.paths[i] = filepath.Join(p.Dir, path)
		}
	}
	return call
}
