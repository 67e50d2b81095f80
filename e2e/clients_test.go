//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// client is how to run one agent, and how its model names each tool.
type client struct {
	name string
	// command returns the command line and the environment that point the client at the mock model.
	command func(modelURL string) (argv, env []string)
	shell   func(line string) call
	create  func(path, content string) call
	mcp     func(tool string, arguments object) call
}

func clients() []client { return []client{claude(), codex(), gemini()} }

func installed(path string) string {
	return filepath.Join(os.Getenv("AFTERWORD_E2E_CLIENTS"), "node_modules", path)
}

func claude() client {
	return client{
		name: "claude",
		command: func(modelURL string) ([]string, []string) {
			program := installed("@anthropic-ai/claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/claude")
			return []string{program, "-p", "--output-format", "json", "--allowedTools", "Bash,Write,Edit,Read,Agent"},
				[]string{
					"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=dummy",
					"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
				}
		},
		shell: func(line string) call { return call{name: "Bash", arguments: object{"command": line}} },
		create: func(path, content string) call {
			return call{name: "Write", arguments: object{"file_path": path, "content": content}}
		},
		mcp: func(tool string, arguments object) call {
			return call{name: "mcp__afterword__" + tool, arguments: arguments}
		},
	}
}

const codexConfig = `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false, unbounded_connection_retries = false }
model_providers.mock = { name = "mock", base_url = "http://127.0.0.1/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`

func codex() client {
	return client{
		name: "codex",
		command: func(modelURL string) ([]string, []string) {
			// The flag stands in for the approval that a person gives in /hooks.
			return []string{installed(".bin/codex"), "exec", "--json", "--dangerously-bypass-hook-trust", "-s", "workspace-write",
				"-c", "model_providers.mock.base_url='" + modelURL + "/v1'"}, []string{"MOCK_KEY=dummy"}
		},
		shell: func(line string) call { return call{name: "exec_command", arguments: object{"cmd": line}} },
		create: func(path, content string) call {
			// Codex hands this command to its apply_patch tool, which fires hooks of its own.
			patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.TrimSpace(content) + "\n*** End Patch"
			return call{name: "exec_command", arguments: object{"cmd": "apply_patch <<'EOF'\n" + patch + "\nEOF"}}
		},
		mcp: func(tool string, arguments object) call {
			return call{namespace: "mcp__afterword", name: tool, arguments: arguments}
		},
	}
}

const geminiSettings = `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
"telemetry": {"enabled": false}, "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`

func gemini() client {
	return client{
		name: "gemini",
		command: func(modelURL string) ([]string, []string) {
			return []string{installed(".bin/gemini"), "-m", "gemini-2.5-flash", "-o", "json", "--approval-mode", "yolo"},
				[]string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_CLI_TRUST_WORKSPACE=true"}
		},
		shell: func(line string) call { return call{name: "run_shell_command", arguments: object{"command": line}} },
		create: func(path, content string) call {
			return call{name: "write_file", arguments: object{"file_path": path, "content": content}}
		},
		mcp: func(tool string, arguments object) call {
			return call{name: "mcp_afterword_" + tool, arguments: arguments}
		},
	}
}
