package transcript_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
)

const claudeTranscript = `{"type":"queue-operation","sessionId":"s1","content":"fix it"}
{"type":"attachment","sessionId":"s1","attachment":{"type":"hook_additional_context","content":["a brief"]}}
{"type":"user","sessionId":"s1","cwd":"/shop","gitBranch":"main","timestamp":"2026-12-25T08:00:00Z","message":{"content":"fix it\n"}}
{"type":"assistant","message":{"id":"m1","model":"opus","content":[],"usage":{"input_tokens":100,"output_tokens":1}}}
{"type":"assistant","message":{"id":"m1","model":"opus","content":[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"sh test.sh"}}],"usage":{"input_tokens":100,"output_tokens":5,"cache_read_input_tokens":30,"cache_creation_input_tokens":20}}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":"Exit code 3\nFAIL"}]}}
{"type":"assistant","message":{"id":"m2","model":"opus","content":[{"type":"tool_use","id":"t2","name":"Edit","input":{"file_path":"cart.go"}},{"type":"tool_use","id":"t3","name":"Write","input":{"file_path":"denied.go"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t3","is_error":true,"content":"denied"}]}}
{"type":"user","isCompactSummary":true,"message":{"content":"a summary"}}
{"type":"user","message":{"content":"<command-name>/compact</command-name>"}}
{"type":"assistant","timestamp":"2026-12-25T08:01:00Z","message":{"id":"m3","model":"opus","content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":200,"output_tokens":5}}}
`

const claudeTotals = `{"type":"cost-state","sessionId":"s1","totalCostUSD":0.5,"modelUsage":{"opus":{"inputTokens":1000,"outputTokens":40}}}
`

const codexRollout = `{"timestamp":"2026-12-25T08:00:00Z","type":"session_meta","payload":{"id":"s1","cwd":"/shop"}}
{"type":"turn_context","payload":{"model":"gpt"}}
{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"text":"a brief"}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"text":"fix it"}]}}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"sh test.sh\"}","call_id":"t1"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"t1","command":["/bin/bash","-lc","sh test.sh"],"aggregated_output":"FAIL","exit_code":3}}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"t1","output":"Process exited with code 3\nOutput:\nFAIL"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"t2","input":"*** Begin Patch\n*** Update File: cart.go\n"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":330,"cached_input_tokens":30,"output_tokens":10}}}}
{"type":"event_msg","payload":{"type":"token_count","info":null}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"Done."}]}}}
`

const codexHeadless = `{"type":"thread.started","thread_id":"s1"}
{"type":"item.completed","item":{"id":"t1","type":"command_execution","command":"/bin/bash -lc 'sh test.sh'","aggregated_output":"FAIL","exit_code":3}}
{"type":"item.completed","item":{"id":"t2","type":"file_change","changes":[{"path":"cart.go"}],"status":"completed"}}
{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}
{"type":"turn.completed","usage":{"input_tokens":330,"cached_input_tokens":30,"output_tokens":10,"reasoning_output_tokens":4}}
`

const geminiChat = `{"sessionId":"s1","projectHash":"h"}
{"id":"u0","type":"user","content":[{"text":"<session_context>folders</session_context>"}]}
{"id":"u1","type":"user","content":[{"text":"<hook_context>a brief</hook_context>\n\nfix it"},{"text":"<hook_context>more</hook_context>"}]}
{"id":"g1","type":"gemini","model":"flash","tokens":{"input":330,"cached":30,"output":6,"thoughts":4}}
{"id":"g1","type":"gemini","model":"flash","tokens":{"input":330,"cached":30,"output":6,"thoughts":4},"toolCalls":[{"id":"t1","name":"run_shell_command","args":{"command":"sh test.sh"},"status":"success","result":[{"functionResponse":{"response":{"output":"<untrusted_context>\nOutput: FAIL\nExit Code: 3\nProcess Group PGID: 76\n</untrusted_context>\n\n<hook_context>a brief</hook_context>"}}}]},{"id":"t2","name":"replace","args":{"file_path":"cart.go"},"status":"success"}]}
{"$set":{"lastUpdated":"2026-12-25T08:50:52.740Z"}}
{"id":"g2","type":"gemini","content":"Done."}
`

const geminiHeadless = `Loaded cached credentials.
{
  "session_id": "s1",
  "response": "Done.",
  "stats": {
    "models": {
      "router": {"tokens": {"input": 100, "prompt": 100}},
      "flash": {"tokens": {"input": 200, "prompt": 230, "cached": 30, "candidates": 6, "thoughts": 4}}
    }
  }
}`

const geminiStream = `{"type":"init","session_id":"s1","model":"flash"}
{"type":"message","role":"assistant","content":"Do","delta":true}
{"type":"message","role":"assistant","content":"ne.","delta":true}
{"type":"result","status":"success","stats":{"total_tokens":340,"input_tokens":330,"output_tokens":6,"cached":30}}
`

const claudeResult = `{"type":"result","session_id":"s1","result":"Done.","total_cost_usd":0.5,"usage":{"input_tokens":1},"modelUsage":{"opus":{"inputTokens":300,"outputTokens":10,"cacheReadInputTokens":30}}}`

func read(t *testing.T, text string) *transcript.Session {
	t.Helper()
	s, err := transcript.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryFormatTellsTheSameStory(t *testing.T) {
	t.Parallel()
	story := []transcript.Event{
		{Kind: transcript.Prompt, Text: "fix it"},
		{Kind: transcript.Command, Text: "sh test.sh", Output: "FAIL", ExitCode: 3},
		{Kind: transcript.Edit, Paths: []string{"cart.go"}},
		{Kind: transcript.Reply, Text: "Done."},
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, c := range map[string]struct {
		text, agent, model string
		events             int
		cacheWrite         int64
		partial            bool
	}{
		"claude transcript": {claudeTranscript, "claude", "opus", 4, 20, false},
		"claude result":     {claudeResult, "claude", "opus", 1, 0, false},
		"claude verbose":    {"[" + claudeResult + "]", "claude", "opus", 1, 0, false},
		"codex rollout":     {codexRollout, "codex", "gpt", 4, 0, false},
		"codex headless":    {codexHeadless, "codex", "", 3, 0, false},
		"gemini chat":       {geminiChat, "gemini", "flash", 4, 0, false},
		"gemini headless":   {geminiHeadless, "gemini", "flash", 1, 0, true},
		"gemini stream":     {geminiStream, "gemini", "flash", 1, 0, true},
	} {
		redirected, _ := utf16.NewEncoder().String(strings.ReplaceAll(c.text, "\n", "\r\n"))
		for _, text := range []string{c.text, redirected, "\ufeff" + c.text, redirected[2:], strings.ReplaceAll(c.text, "\n", "\r")} {
			s := read(t, text)
			if s.Agent != c.agent || s.ID != "s1" || s.Model != c.model || s.FinalText != "Done." || (s.Spend.Part != "") != c.partial {
				t.Errorf("%s: %+v", name, s)
			}
			if got, want := s.Spend.Tokens(), (afterword.Tokens{Input: 300, Output: 10, CacheRead: 30, CacheWrite: c.cacheWrite}); got != want {
				t.Errorf("%s: tokens %+v, want %+v", name, got, want)
			}
			if diff := cmp.Diff(story[len(story)-c.events:], s.Events, cmpopts.IgnoreFields(transcript.Event{}, "ID", "Time")); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

func TestClaudesTotalsCoverWhatCameBeforeThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	response := func(id, at string) string {
		return `{"type":"assistant","timestamp":"2026-12-25T` + at + `Z","message":{"id":"` + id + `","model":"haiku","usage":{"input_tokens":7}}}` + "\n"
	}
	write(t, filepath.Join(dir, "s1", "subagents", "agent-a.jsonl"), response("early", "08:00:30")+response("late", "09:00:01"))
	for text, want := range map[string]transcript.Spend{
		claudeTranscript: {Uncosted: transcript.ByModel{"opus": {Input: 300, Output: 10, CacheRead: 30, CacheWrite: 20}, "haiku": {Input: 14}}},
		claudeTranscript + claudeTotals + response("m3", "08:01:00") + response("resumed", "09:00:00"): {
			Costed: transcript.ByModel{"opus": {Input: 1000, Output: 40}}, CostUSD: 0.5, Uncosted: transcript.ByModel{"haiku": {Input: 14}},
		},
	} {
		s, err := transcript.ReadFile(write(t, filepath.Join(dir, "s1.jsonl"), text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, s.Spend); diff != "" {
			t.Error(diff)
		}
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileCutAnywhereNeverCountsMore(t *testing.T) {
	t.Parallel()
	for _, text := range []string{claudeTranscript, codexRollout, geminiChat} {
		whole := read(t, text).Spend.Tokens().TotalTokens()
		for cut := strings.Index(text, "\n"); cut < len(text); cut += 7 {
			s := read(t, text[:cut])
			if halfALine := text[cut] != '\n' && text[cut-1] != '\n'; s.Spend.Tokens().TotalTokens() > whole || (s.Skipped == 1) != halfALine {
				t.Fatalf("cut at %d: %+v", cut, s)
			}
		}
	}
}

func TestALineOverTheLimitIsSkippedAndTheRestIsRead(t *testing.T) {
	t.Parallel()
	const limit, opening, closing = 64 << 20, `{"type":"padding","text":"`, `"}`
	padding := strings.Repeat("x", limit)
	for skipped := range 2 {
		long := padding[len(opening+closing)-skipped:]
		s, err := transcript.Read(io.MultiReader(strings.NewReader(opening), strings.NewReader(long), strings.NewReader(closing+"\n"+claudeResult)))
		if err != nil || s.Skipped != skipped || s.FinalText != "Done." {
			t.Errorf("%d over the limit: got %+v, %v", skipped, s, err)
		}
	}
}

func TestWindows1252IsDecoded(t *testing.T) {
	t.Parallel()
	if s := read(t, strings.Replace(claudeResult, "Done.", "Caf\xe9", 1)); s.FinalText != "Café" {
		t.Errorf("got %q", s.FinalText)
	}
}

func TestOtherOutputIsNotRecognized(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "LESSON: flush first\n", `{"type":"user","name":"a"}`, "[1, 2]", claudeResult[:60], "\x00\xff"} {
		if _, err := transcript.Read(strings.NewReader(text)); !errors.Is(err, transcript.ErrUnrecognized) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAMissingCostIsNotZero(t *testing.T) {
	t.Parallel()
	if spend := read(t, strings.Replace(claudeResult, "0.5", "null", 1)).Spend; len(spend.Costed) > 0 || spend.Tokens().Input != 300 {
		t.Errorf("got %+v", spend)
	}
}

func TestAnAgentsOwnErrorIsNotItsAnswer(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		`{"type":"result","session_id":"s","is_error":true,"result":"refused","total_cost_usd":0}`,
		`{"type":"thread.started"}` + "\n" + `{"type":"turn.failed","error":{"message":"refused"}}`,
		`{"session_id":"s","error":{"message":"refused"}}`,
	} {
		if s := read(t, text); s.Failure != "refused" || s.FinalText != "" {
			t.Errorf("%s: %+v", text, s)
		}
	}
}

func TestCodexsShellQuotingIsUndone(t *testing.T) {
	t.Parallel()
	s := read(t, strings.Replace(codexHeadless, `'sh test.sh'`, `\"echo 'a' \\\"b\\\" \"'$HOME'`, 1))
	if got, want := s.Events[0].Text, `echo 'a' "b" $HOME`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFindCommandLooksPastALongLine(t *testing.T) {
	t.Parallel()
	path := write(t, filepath.Join(t.TempDir(), "rollout.jsonl"), codexRollout+strings.Repeat("x", 200_000))
	if e, ok := transcript.FindCommand(path, "t1"); !ok || e.ExitCode != 3 || e.Text != "sh test.sh" {
		t.Errorf("got %+v, %v", e, ok)
	}
	if _, ok := transcript.FindCommand(path, "t2"); ok {
		t.Error("found a command that is not there")
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{claudeTranscript + claudeTotals, claudeResult, codexRollout, codexHeadless, geminiChat, geminiHeadless, geminiStream} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := transcript.Read(strings.NewReader(text))
		if err == nil && (s.Agent == "" || s.Spend.CostUSD < 0) {
			t.Errorf("%+v", s)
		}
	})
}

func TestACountThatIsNoNumberIsReported(t *testing.T) {
	for count, want := range map[string]int{`7`: 0, `"7"`: 0, `7.0`: 0, `null`: 1, `"n/a"`: 1, `-7`: 1, `1e99`: 1} {
		s, err := transcript.Read(strings.NewReader(`{"type":"turn.completed","usage":{"cached_input_tokens":null,"input_tokens":` + count + `}}`))
		if err != nil || s.Unreadable != want || s.Spend.Tokens().Input != int64(7*(1-want)) {
			t.Errorf("%s: got %+v, %v", count, s, err)
		}
	}
}

func TestAppendedOutputsKeepEachSessionsUsage(t *testing.T) {
	const claude = `{"type":"result","session_id":"s2","total_cost_usd":1,"result":"Again.","usage":{"input_tokens":9}}` + "\n"
	s, err := transcript.Read(strings.NewReader(codexHeadless + claude + strings.Replace(claude, "s2", "s3", 1)))
	if err != nil || s.ID != "s3" || len(s.Others) != 2 {
		t.Fatalf("got %+v, %v", s, err)
	}
	for _, each := range append(s.Others, s) {
		if each.Spend.Tokens().TotalTokens() == 0 {
			t.Errorf("%s lost its usage", each.ID)
		}
	}
	if s.Events[0].Text != "sh test.sh" {
		t.Errorf("the first session's events are lost: %+v", s.Events)
	}
}
