package hook

import (
	"encoding/json"

	"github.com/afterword/afterword/internal/learn/transcript"
)

func gemini() dialect {
	return dialect{
		moment: geminiMoment, tool: geminiTool,
		deny:              func(reason string) reply { return reply{"decision": "deny", "reason": reason} },
		dropsEarlyContext: true, forgetsOnResume: true,
		loads:           func(string) []string { return []string{"GEMINI.md"} },
		projectVariable: "GEMINI_PROJECT_DIR",
	}
}

// geminiMoment leaves out PreCompress, which fires before every request and so signals nothing.
func geminiMoment(name string) moment {
	switch name {
	case "SessionStart":
		return started
	case "BeforeAgent":
		return prompted
	case "BeforeTool":
		return beforeTool
	case "AfterTool":
		return afterTool
	case "AfterAgent":
		return stopped
	case "SessionEnd":
		return ended
	}
	return ignored
}

func geminiTool(p payload, input toolInput) toolCall {
	switch p.Tool {
	case "write_file", "replace":
		return toolCall{paths: []string{input.File}}
	case "run_shell_command":
	default:
		return toolCall{}
	}
	var response struct{ LLMContent string }
	_ = json.Unmarshal(p.Response, &response) // absent before the tool runs
	output, exit := transcript.GeminiShellResult(response.LLMContent)
	return toolCall{command: input.Command, output: output, exit: exit, interrupted: exit == transcript.UnknownExit}
}
