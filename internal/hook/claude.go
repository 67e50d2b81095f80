package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func claude() dialect {
	return dialect{moment: claudeMoment, tool: claudeTool, deny: denyToolUse, loads: claudeLoads, projectVariable: "CLAUDE_PROJECT_DIR"}
}

// claudeLoads has AGENTS.md only where there is no CLAUDE.md, and the files that CLAUDE.md imports with @.
func claudeLoads(root string) []string {
	files := []string{"CLAUDE.md", "CLAUDE.local.md"}
	for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md"} {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(path) // if it cannot be read, it imports nothing
		for word := range strings.FieldsSeq(string(text)) {
			if imported, ok := strings.CutPrefix(word, "@"); ok && strings.HasSuffix(imported, ".md") {
				files = append(files, filepath.ToSlash(filepath.Join(filepath.Dir(name), imported)))
			}
		}
		return files
	}
	return append(files, "AGENTS.md")
}

func claudeMoment(name string) moment {
	switch name {
	case "SessionStart":
		return started
	case "SubagentStart":
		return subagentStarted
	case "UserPromptSubmit":
		return prompted
	case "PreToolUse":
		return beforeTool
	case "PostToolUse", "PostToolUseFailure":
		return afterTool
	case "Stop", "StopFailure":
		return stopped
	case "SessionEnd":
		return ended
	}
	return ignored
}

func claudeTool(p payload, input toolInput) toolCall {
	switch p.Tool {
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return toolCall{paths: []string{cmp.Or(input.File, input.Notebook)}}
	case "Bash":
	default:
		return toolCall{}
	}
	if failure, failed := p.Error.(string); failed {
		first, output, _ := strings.Cut(failure, "\n")
		exit, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code "))
		if err != nil {
			exit, output = 1, failure
		}
		return toolCall{command: input.Command, output: output, exit: exit, interrupted: p.IsInterrupt}
	}
	var response struct {
		Stdout, Stderr   string
		Interrupted      bool
		BackgroundTaskID string
	}
	_ = json.Unmarshal(p.Response, &response) // absent before the tool runs
	return toolCall{
		command: input.Command, output: strings.TrimSpace(response.Stdout + "\n" + response.Stderr),
		interrupted: response.Interrupted || response.BackgroundTaskID != "",
	}
}

func denyToolUse(reason string) reply {
	return specificOutput(map[string]string{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason})
}
