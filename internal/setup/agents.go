package setup

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Agent is a coding agent that setup knows.
type Agent struct {
	// Name is the word after `setup` and `hook`, and Title the product's name.
	Name, Title string
	// Approval is what the person must still do in the agent, which setup cannot do for them.
	Approval func(user bool) []string

	files  func(Site) []file
	events []event
	// server is the MCP entry of an agent with JSON settings.
	server func(program string) any
	// obstacles finds what would keep installed hooks from running.
	obstacles func(Site, []placedHook) []string
}

// event is a hook to install. Its timeout is in the agent's own unit.
type event struct {
	name, matcher string
	timeout       int
}

// file is a settings file and what belongs in it.
type file struct {
	path                      string
	hooks, server, permission bool
}

func (f file) holds() string {
	switch {
	case f.hooks && f.server:
		return "hooks and the MCP server"
	case f.hooks && f.permission:
		return "hooks, and permission for the MCP tools"
	case f.hooks:
		return "hooks"
	}
	return "the MCP server"
}

func (f file) isTOML() bool { return strings.HasSuffix(f.path, ".toml") }

// Agents returns every agent that setup knows.
func Agents() []Agent { return []Agent{claude(), codex(), gemini(), cursor()} }

// Find returns the agent of that name.
func Find(name string) (Agent, bool) {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "-code"), "-cli")
	for _, agent := range Agents() {
		if agent.Name == name {
			return agent, true
		}
	}
	return Agent{}, false
}

// HasHooks reports whether the agent gets hooks as well as the MCP server.
func (a Agent) HasHooks() bool { return len(a.events) > 0 }

// folder is an agent's folder in the project, or the user's, which moved overrides.
func (s Site) folder(name, moved string) string {
	if s.User {
		return cmp.Or(moved, filepath.Join(s.UserHome, name))
	}
	return filepath.Join(s.Root, name)
}

type server struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	Trust   bool              `json:"trust,omitempty"`
}

func claude() Agent {
	const tools = "Bash|Edit|Write|MultiEdit|NotebookEdit"
	return Agent{
		Name: "claude", Title: "Claude Code",
		events: []event{
			{"SessionStart", "", 10}, {"SubagentStart", "", 10}, {"UserPromptSubmit", "", 10},
			{"PreToolUse", tools, 10}, {"PostToolUse", tools, 10}, {"PostToolUseFailure", "Bash", 10},
			{"Stop", "", 10}, {"SessionEnd", "", 10},
		},
		files: func(s Site) []file {
			moved, servers := s.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(s.Root, ".mcp.json")
			if s.User {
				servers = filepath.Join(cmp.Or(moved, s.UserHome), ".claude.json")
			}
			return []file{
				{path: filepath.Join(s.folder(".claude", moved), "settings.json"), hooks: true, permission: true},
				{path: servers, server: true},
			}
		},
		server:    func(program string) any { return server{Type: "stdio", Command: program, Args: []string{"mcp"}} },
		obstacles: claudeObstacles,
		Approval: func(user bool) []string {
			if user {
				return nil
			}
			return []string{"When Claude Code asks, trust this folder and approve the MCP server afterword. Until then `claude -p` needs --allowedTools mcp__afterword."}
		},
	}
}

func codex() Agent {
	const tools = "Bash|apply_patch"
	return Agent{
		Name: "codex", Title: "Codex",
		events: []event{
			{"SessionStart", "", 10}, {"SubagentStart", "", 10}, {"UserPromptSubmit", "", 10},
			{"PreToolUse", tools, 10}, {"PostToolUse", tools, 10},
			{"Stop", "", 10}, {"SessionEnd", "", 3}, // Codex allows no more at the end
		},
		files: func(s Site) []file {
			folder := s.folder(".codex", s.Getenv("CODEX_HOME"))
			return []file{{path: filepath.Join(folder, "hooks.json"), hooks: true}, {path: filepath.Join(folder, "config.toml"), server: true}}
		},
		obstacles: codexObstacles,
		Approval: func(user bool) []string {
			steps := []string{"In Codex, open /hooks and approve Afterword's hooks. Until then Codex skips them without a word."}
			if user {
				return steps
			}
			return append([]string{"When Codex asks, trust this project."}, steps...)
		},
	}
}

func gemini() Agent {
	const tools = "run_shell_command|write_file|replace"
	return Agent{
		Name: "gemini", Title: "Gemini CLI",
		events: []event{
			{"SessionStart", "", 10_000}, {"BeforeAgent", "", 10_000},
			{"BeforeTool", tools, 10_000}, {"AfterTool", tools, 10_000},
			{"AfterAgent", "", 10_000}, {"SessionEnd", "", 10_000},
		},
		files: func(s Site) []file {
			folder := s.folder(".gemini", filepath.Join(cmp.Or(s.Getenv("GEMINI_CLI_HOME"), s.UserHome), ".gemini"))
			return []file{{path: filepath.Join(folder, "settings.json"), hooks: true, server: true}}
		},
		// Gemini withholds variables named like secrets unless asked, and headless it offers no tools without trust.
		server: func(program string) any {
			return server{Command: program, Args: []string{"mcp"}, Env: map[string]string{"AFTERWORD_TOKEN": "$AFTERWORD_TOKEN"}, Trust: true}
		},
		obstacles: geminiObstacles,
		Approval: func(bool) []string {
			return []string{"When Gemini CLI asks, trust the folder. Headless, set GEMINI_CLI_TRUST_WORKSPACE=true: --skip-trust leaves project hooks out."}
		},
	}
}

func cursor() Agent {
	return Agent{
		Name: "cursor", Title: "Cursor",
		files: func(s Site) []file {
			return []file{{path: filepath.Join(s.folder(".cursor", ""), "mcp.json"), server: true}}
		},
		server:    func(program string) any { return server{Command: program, Args: []string{"mcp"}} },
		obstacles: func(Site, []placedHook) []string { return nil },
		Approval: func(bool) []string {
			return []string{"In Cursor's MCP settings, switch on the server afterword."}
		},
	}
}

// Snippet is what to put in AGENTS.md for an agent that has neither hooks nor MCP.
const Snippet = "## Memory\n\n" +
	"- Before a task, run `afterword brief \"THE TASK\"` and read what it prints.\n" +
	"- When a command fails, look its error up: `afterword recall \"THE ERROR\"`.\n" +
	"- When you learn what the next run would need, run `afterword remember \"ONE FACT\" --kind finding`\n" +
	"  (or `decision`, `pitfall`). For a rule that the user states, use `--kind constraint --quote \"THEIR WORDS\"`.\n" +
	"- When a note is wrong, run `afterword supersede ID \"WHAT IS TRUE\"`.\n"
