package hook

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword/internal/learn/transcript"
)

func decodeAs(agent, input string) (event, error) {
	d, err := dialectOf(agent)
	if err != nil {
		return event{}, err
	}
	return d.decode(agent, strings.NewReader(input))
}

// The events are cut down from those of Claude Code 2.1.358, Codex 0.177.3 and Gemini CLI 0.72.0.
func TestToolEvents(t *testing.T) {
	t.Parallel()
	edited := []string{filepath.Join("shop", "a.txt")}
	for _, c := range []struct {
		agent, fields string
		want          toolCall
	}{
		{
			"claude", `"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"t","error":"Exit code 3\nboom"`,
			toolCall{id: "t", command: "make", output: "boom", exit: 3},
		},
		{
			"claude", `"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make"},"error":"stopped","is_interrupt":true`,
			toolCall{command: "make", output: "stopped", exit: 1, interrupted: true},
		},
		{
			"claude", `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make","run_in_background":true},"tool_response":{"stdout":"a","stderr":"b"}`,
			toolCall{command: "make", output: "a\nb", interrupted: true},
		},
		{"claude", `"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"a.txt"}`, toolCall{paths: edited}},
		{"claude", `"hook_event_name":"PostToolUse","tool_name":"mcp__x__y","tool_input":{"command":[1]},"tool_response":"text"`, toolCall{}},
		{
			"codex", `"hook_event_name":"PostToolUse","transcript_path":null,"tool_name":"Bash","tool_input":{"command":"make"},"tool_response":"ok\n"`,
			toolCall{command: "make", output: "ok\n", exit: transcript.UnknownExit},
		},
		{
			"codex", `"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: a.txt\n+b\n*** End Patch"}`,
			toolCall{paths: edited},
		},
		{
			"gemini", `"hook_event_name":"AfterTool","timestamp":"now","tool_name":"run_shell_command","tool_input":{"command":"make"},` +
				`"tool_response":{"llmContent":"<untrusted_context>\nOutput: boom\nExit Code: 3\nProcess Group PGID: 76\n</untrusted_context>"}`,
			toolCall{id: "now", command: "make", output: "boom", exit: 3},
		},
		{"gemini", `"hook_event_name":"BeforeTool","tool_name":"replace","tool_input":{"file_path":"a.txt"}`, toolCall{paths: edited}},
	} {
		got, err := decodeAs(c.agent, "\ufeff"+`{"session_id":"s","cwd":"shop",`+c.fields+`}`)
		if diff := cmp.Diff(c.want, got.tool, cmp.AllowUnexported(toolCall{})); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", c.fields, err, diff)
		}
	}
}

func TestGeminisPromptLosesOurOwnContext(t *testing.T) {
	t.Parallel()
	got, err := decodeAs("gemini", `{"session_id":"s","hook_event_name":"BeforeAgent","prompt":"<hook_context>Never deploy</hook_context>\n\nfix it\n"}`)
	if got.prompt != "fix it" || err != nil {
		t.Errorf("got %q, %v", got.prompt, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"a"},"error":"Exit code 1"}`)
	f.Add(`{"session_id":"s","hook_event_name":"AfterTool","tool_name":"write_file","tool_input":{"file_path":"a"}}`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, agent := range []string{"claude", "codex", "gemini"} {
			if got, err := decodeAs(agent, input); err == nil && got.moment != ignored && got.session == "" {
				t.Errorf("%s accepted an event of no session", agent)
			}
		}
	})
}
