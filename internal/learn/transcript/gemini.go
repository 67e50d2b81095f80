package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword"
)

// gemini reads Gemini CLI's chat files and its headless output.
type gemini struct {
	s         *Session
	responses map[string]response
	part      string
	reply     strings.Builder // the stream sends an answer in pieces
}

func newGemini(s *Session) *gemini {
	s.Agent = Gemini
	return &gemini{s: s, responses: map[string]response{}}
}

func (g *gemini) row(row gjson.Result, at time.Time) {
	s, id, kind := g.s, row.Get("id").Str, row.Get("type").Str
	s.ID = cmp.Or(s.ID, row.Get("sessionId").Str, row.Get("session_id").Str)
	if kind == "message" && row.Get("role").Str == "assistant" {
		g.reply.WriteString(row.Get("content").Str)
		return
	}
	g.endReply()
	switch kind {
	case "user", "message":
		// displayContent is what was typed, before @file references were expanded.
		text := StripHookContext(cmp.Or(textOf(row.Get("displayContent")), textOf(row.Get("content"))))
		s.say(Prompt, id, withoutBlocks(text, "session_context"), at)
	case "gemini":
		g.message(row, at)
	case "init":
		s.Model = row.Get("model").Str
	case "tool_use":
		g.toolCall(row.Get("tool_id").Str, row.Get("tool_name").Str, row.Get("parameters"), at)
	case "tool_result":
		if e := s.event(row.Get("tool_id").Str); e != nil {
			e.Output = row.Get("output").Str
		}
		if row.Get("status").Str == "error" {
			s.drop(row.Get("tool_id").Str)
		}
	case "result", "":
		g.result(row, at)
	}
}

func (g *gemini) endReply() {
	g.s.say(Reply, "", g.reply.String(), g.s.Ended)
	g.reply.Reset()
}

func (g *gemini) message(row gjson.Result, at time.Time) {
	id, tokens := row.Get("id").Str, row.Get("tokens")
	if cached := g.s.count(tokens, "cached"); tokens.IsObject() {
		g.responses[id] = response{row.Get("model").Str, afterword.Tokens{
			Input:     g.s.count(tokens, "input") - cached,
			Output:    g.s.count(tokens, "output") + g.s.count(tokens, "thoughts"),
			CacheRead: cached,
		}}
	}
	g.s.say(Reply, id, textOf(row.Get("content")), at)
	for _, call := range row.Get("toolCalls").Array() {
		id := call.Get("id").Str
		g.toolCall(id, call.Get("name").Str, call.Get("args"), at)
		if e := g.s.event(id); call.Get("status").Str != "success" {
			g.s.drop(id)
		} else if e != nil && e.Kind == Command {
			e.Output, e.ExitCode = GeminiShellResult(call.Get("result.0.functionResponse.response.output").Str)
		}
	}
}

func (g *gemini) toolCall(id, name string, args gjson.Result, at time.Time) {
	switch name {
	case "run_shell_command":
		g.s.record(Event{Kind: Command, ID: id, Time: at, Text: args.Get("command").Str, ExitCode: UnknownExit})
	case "replace", "write_file":
		g.s.record(Event{Kind: Edit, ID: id, Time: at, Paths: []string{args.Get("file_path").Str}})
	}
}

// result reads the closing object of headless output, or an older chat file, which is one object too.
func (g *gemini) result(row gjson.Result, at time.Time) {
	for _, message := range row.Get("messages").Array() {
		g.row(message, timeOf(message))
	}
	g.s.say(Reply, "", row.Get("response").Str, at)
	g.s.Failure = cmp.Or(row.Get("error.message").Str, g.s.Failure)
	stats := row.Get("stats")
	if !stats.IsObject() {
		return
	}
	// Stats cover one invocation. Their latencies tell two invocations apart, and one read twice is one.
	digest := sha256.Sum256([]byte(stats.Get("@ugly").Raw + row.Get("timestamp").Str + row.Get("response").Str))
	g.part = hex.EncodeToString(digest[:8])
	models := stats.Get("models").Map()
	if len(models) == 0 {
		models = map[string]gjson.Result{g.s.Model: stats}
	}
	for model, counts := range models {
		g.responses[g.part+model] = response{model, g.stats(counts)}
	}
}

func (g *gemini) stats(counts gjson.Result) afterword.Tokens {
	if tokens := counts.Get("tokens"); tokens.IsObject() {
		cached := g.s.count(tokens, "cached")
		return afterword.Tokens{
			Input:     max(g.s.count(tokens, "input"), g.s.count(tokens, "prompt")-cached),
			Output:    g.s.count(tokens, "candidates") + g.s.count(tokens, "thoughts"),
			CacheRead: cached,
		}
	}
	// The stream's output_tokens leaves out thoughts, but its total has them.
	prompt, cached := g.s.count(counts, "input_tokens"), g.s.count(counts, "cached")
	return afterword.Tokens{
		Input:     prompt - cached,
		Output:    max(g.s.count(counts, "output_tokens"), g.s.count(counts, "total_tokens")-prompt),
		CacheRead: cached,
	}
}

func (g *gemini) spend() Spend {
	g.endReply()
	return Spend{Part: g.part, Uncosted: sum(g.responses)}
}

// StripHookContext removes what hooks injected from a prompt or a tool result of Gemini CLI.
func StripHookContext(text string) string { return withoutBlocks(text, "hook_context") }

// GeminiShellResult takes apart what Gemini CLI tells its model about a shell command.
func GeminiShellResult(llmContent string) (output string, exitCode int) {
	text := strings.TrimSuffix(strings.TrimPrefix(StripHookContext(llmContent), "<untrusted_context>"), "</untrusted_context>")
	output, ran := strings.CutPrefix(strings.TrimSpace(text), "Output: ")
	if !ran {
		return output, UnknownExit
	}
	// The client's own lines follow the output, which may hold lines like them, so read them backwards, each once.
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		end := strings.LastIndexByte(output, '\n')
		value, found := strings.CutPrefix(output[end+1:], label)
		if end < 0 || !found {
			continue
		}
		output = output[:end]
		if code, err := strconv.Atoi(value); label == "Exit Code: " && err == nil {
			exitCode = code
		} else if label == "Signal: " {
			exitCode = UnknownExit
		}
	}
	if output == "(empty)" {
		output = ""
	}
	return output, exitCode
}
