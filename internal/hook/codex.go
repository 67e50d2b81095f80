package hook

import (
	"encoding/json"

	"github.com/afterword/afterword/internal/learn/transcript"
)

// Codex names its events, and denies a tool, as Claude Code does.
func codex() dialect {
	return dialect{
		moment: claudeMoment, tool: codexTool, deny: denyToolUse,
		loads: func(string) []string { return []string{"AGENTS.md", "AGENTS.override.md"} },
	}
}

func codexTool(p payload, input toolInput) toolCall {
	switch p.Tool {
	case "apply_patch":
		return toolCall{paths: transcript.PatchPaths(input.Command)}
	case "Bash":
	default:
		return toolCall{}
	}
	call := toolCall{command: input.Command, exit: transcript.UnknownExit}
	if json.Unmarshal(p.Response, &call.output) != nil {
		return call // it has not run yet
	}
	// Only the transcript has the exit code.
	if row, found := transcript.FindCommand(p.Transcript, p.ToolID); found {
		call.exit = row.ExitCode
	}
	return call
}
