package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/shell"
)

// codex reads Codex's rollout files and the output of `codex exec --json`.
type codex struct {
	s         *Session
	responses map[string]response
	total     afterword.Tokens // the running total, for files that lack a record per response
}

func newCodex(s *Session) *codex {
	s.Agent = Codex
	return &codex{s: s, responses: map[string]response{}}
}

func (c *codex) row(row gjson.Result, at time.Time) {
	s, payload := c.s, row.Get("payload")
	switch row.Get("type").Str {
	case "thread.started":
		s.ID = row.Get("thread_id").Str
		clear(s.byID) // each invocation numbers its items from zero
	case "item.completed":
		c.item(row.Get("item"), at)
	case "turn.completed":
		c.total, s.Failure = c.tokens(row.Get("usage")), ""
	case "turn.failed":
		s.Failure = row.Get("error.message").Str
	case "session_meta":
		s.ID = cmp.Or(s.ID, payload.Get("id").Str)
		s.Dir = cmp.Or(s.Dir, payload.Get("cwd").Str)
		s.Branch = cmp.Or(s.Branch, payload.Get("git.branch").Str)
	case "turn_context":
		s.Model = cmp.Or(payload.Get("model").Str, s.Model)
	case "token_usage_record":
		c.responses[payload.Get("response_id").Str] = response{cmp.Or(payload.Get("model").Str, s.Model), c.tokens(payload.Get("usage"))}
	case "event_msg":
		c.message(payload, at)
	case "response_item":
		c.toolCall(payload, at)
	}
}

func (c *codex) message(payload gjson.Result, at time.Time) {
	switch payload.Get("type").Str {
	case "item_completed":
		c.item(payload.Get("item"), at)
	case "user_message":
		c.s.say(Prompt, "", payload.Get("message").Str, at)
	case "agent_message":
		c.s.say(Reply, "", payload.Get("message").Str, at)
	case "token_count":
		if total := payload.Get("info.total_token_usage"); total.IsObject() {
			c.total = c.tokens(total)
		}
	}
}

// item reads a finished step, which rollouts name in CamelCase and headless output in snake_case.
func (c *codex) item(item gjson.Result, at time.Time) {
	switch item.Get("type").Str {
	case "UserMessage":
		c.s.say(Prompt, "", textOf(item.Get("content")), at)
	case "AgentMessage", "agent_message":
		c.s.say(Reply, "", cmp.Or(item.Get("text").Str, textOf(item.Get("content"))), at)
	case "CommandExecution", "command_execution":
		c.s.record(codexCommand(item, at))
	case "FileChange", "file_change":
		e := Event{Kind: Edit, ID: item.Get("id").Str, Time: at}
		if status := item.Get("status").Str; status != "failed" && status != "declined" {
			e.Paths = changedPaths(item.Get("changes"))
		}
		c.s.record(e)
	}
}

func changedPaths(changes gjson.Result) (paths []string) {
	if changes.IsObject() {
		return slices.Sorted(maps.Keys(changes.Map()))
	}
	for _, change := range changes.Array() {
		paths = append(paths, change.Get("path").Str)
	}
	return paths
}

func codexCommand(item gjson.Result, at time.Time) Event {
	e := Event{
		Kind: Command, ID: item.Get("id").Str, Time: at, ExitCode: UnknownExit,
		Text: commandLine(item.Get("command")), Output: item.Get("aggregated_output").Str,
	}
	if code := item.Get("exit_code"); code.Type == gjson.Number {
		e.ExitCode = int(code.Int())
	}
	return e
}

// commandLine returns what the agent typed, without the `bash -lc` that Codex wraps around it.
func commandLine(command gjson.Result) string {
	var words []string
	if command.IsArray() {
		for _, word := range command.Array() {
			words = append(words, word.Str)
		}
	} else {
		words = shell.Words(command.Str)
	}
	if n := len(words); n >= 3 && (strings.HasSuffix(words[0], "sh") || strings.HasSuffix(words[0], ".exe")) &&
		slices.Contains([]string{"-lc", "-c", "-Command"}, words[n-2]) {
		return words[n-1]
	}
	return cmp.Or(command.Str, strings.Join(words, " "))
}

// toolCall reads the model's raw calls and their results, the only record of tools in older rollouts.
func (c *codex) toolCall(payload gjson.Result, at time.Time) {
	id := payload.Get("call_id").Str
	arguments := gjson.Parse(payload.Get("arguments").Str)
	switch payload.Get("name").Str {
	case "exec_command", "shell", "shell_command":
		line := cmp.Or(arguments.Get("cmd").Str, commandLine(arguments.Get("command")))
		c.s.record(Event{Kind: Command, ID: id, Time: at, Text: line, ExitCode: UnknownExit})
	case "apply_patch":
		c.s.record(Event{Kind: Edit, ID: id, Time: at, Paths: PatchPaths(cmp.Or(payload.Get("input").Str, arguments.Get("input").Str))})
	}
	if e := c.s.event(id); e != nil && e.Kind == Command && e.ExitCode == UnknownExit && payload.Get("output").Exists() {
		e.Output, e.ExitCode = codexResult(payload.Get("output").Str)
	}
}

func codexResult(text string) (output string, exitCode int) {
	if code := gjson.Get(text, "metadata.exit_code"); strings.HasPrefix(text, "{") && code.Exists() {
		return gjson.Get(text, "output").Str, int(code.Int())
	}
	header, output, _ := strings.Cut(text, "Output:\n")
	for line := range strings.Lines(header) {
		number := strings.TrimPrefix(strings.TrimPrefix(line, "Process exited with code "), "Exit code: ")
		if code, err := strconv.Atoi(strings.TrimSpace(number)); err == nil {
			return output, code
		}
	}
	return output, UnknownExit
}

func (c *codex) tokens(usage gjson.Result) afterword.Tokens {
	cached := c.s.count(usage, "cached_input_tokens")
	return afterword.Tokens{
		Input:      c.s.count(usage, "input_tokens") - cached,
		Output:     c.s.count(usage, "output_tokens"),
		CacheRead:  cached,
		CacheWrite: c.s.count(usage, "cache_write_input_tokens"),
	}
}

func (c *codex) spend() Spend {
	spend := Spend{Uncosted: sum(c.responses)}
	if c.total.TotalTokens() > spend.Tokens().TotalTokens() {
		spend.Uncosted = ByModel{}
		spend.Uncosted.add(c.s.Model, c.total)
	}
	return spend
}
