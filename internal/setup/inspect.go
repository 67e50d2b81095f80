package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Wiring is how far an agent is set up at one site.
type Wiring struct {
	// Installed reports that at least one hook or the MCP server is there.
	Installed bool
	// Problems say what keeps it from working, each with its fix.
	Problems []string
}

// Inspect reads an agent's settings, and changes nothing.
func (s Site) Inspect(agent Agent) Wiring {
	var (
		hooks             []placedHook
		programs, missing []string
	)
	for _, f := range agent.files(s) {
		placed, program, err := s.inspectFile(agent, f)
		if err != nil {
			return Wiring{Problems: []string{fmt.Sprintf("%s: %v", f.path, err)}}
		}
		hooks = append(hooks, placed...)
		if program != "" {
			programs = append(programs, program)
		} else if f.server {
			missing = append(missing, "the MCP server")
		}
	}
	for _, e := range agent.events {
		if i := slices.IndexFunc(hooks, func(h placedHook) bool { return h.event == e.name }); i >= 0 {
			programs = append(programs, hooks[i].program)
		} else {
			missing = append(missing, "the "+e.name+" hook")
		}
	}
	if len(programs) == 0 {
		return Wiring{}
	}
	return Wiring{Installed: true, Problems: append(s.gaps(agent, programs, missing), agent.obstacles(s, hooks)...)}
}

func (s Site) gaps(agent Agent, programs, missing []string) []string {
	again := "run `afterword setup " + agent.Name + "`"
	if s.User {
		again = "run `afterword setup " + agent.Name + " --user`"
	}
	var problems []string
	if len(missing) > 0 {
		problems = append(problems, "the settings lack "+strings.Join(missing, ", ")+": "+again)
	}
	slices.Sort(programs)
	for _, program := range slices.Compact(programs) {
		if _, err := exec.LookPath(program); err != nil && !strings.ContainsAny(program, "$~") {
			problems = append(problems, "the settings start "+program+", which cannot be found: "+again)
		}
	}
	return problems
}

// inspectFile returns Afterword's hooks in a file, and the program or address of its MCP server.
func (s Site) inspectFile(agent Agent, f file) (hooks []placedHook, program string, err error) {
	data, err := s.read(f.path)
	if err != nil {
		return nil, "", err
	}
	if f.isTOML() {
		config, err := parseTOML(data)
		program, _ = subtable(config, "mcp_servers", serverName)["command"].(string)
		return nil, program, err
	}
	d, err := parseDocument(data)
	if err != nil {
		return nil, "", err
	}
	for _, e := range agent.events {
		for _, hook := range s.placedHooks(agent, d, e.name) {
			hook.path = f.path
			hooks = append(hooks, hook)
		}
	}
	return hooks, text(lookup(&d.root, "mcpServers", serverName, "command")), nil
}

// bothLevels returns the path of one of an agent's files for the project and for the user.
func (s Site) bothLevels(agent Agent, index int) (project, user string) {
	s.User = false
	project = agent.files(s)[index].path
	s.User = true
	return project, agent.files(s)[index].path
}

// switchedOff reports if the strongest of the files that has a setting gives it the value off.
func switchedOff(paths []string, off string, names ...string) []string {
	for _, path := range paths {
		data, _ := os.ReadFile(path) // an unreadable file sets nothing
		d, err := parseDocument(data)
		if err != nil {
			continue
		}
		if value := lookup(&d.root, names...); text(value) == off {
			return []string{fmt.Sprintf("%s turns all hooks off: remove %s", path, strings.Join(names, "."))}
		} else if value != nil {
			break
		}
	}
	return nil
}

func claudeObstacles(s Site, _ []placedHook) []string {
	project, user := s.bothLevels(claude(), 0)
	return switchedOff([]string{filepath.Join(filepath.Dir(project), "settings.local.json"), project, user}, "true", "disableAllHooks")
}

func geminiObstacles(s Site, _ []placedHook) []string {
	project, user := s.bothLevels(gemini(), 0)
	return switchedOff([]string{project, user}, "false", "hooksConfig", "enabled")
}

// codexObstacles looks for Codex's record of each approval. Whether its hash is still right only Codex knows.
func codexObstacles(s Site, hooks []placedHook) []string {
	_, path := s.bothLevels(codex(), 1)
	data, _ := os.ReadFile(path) // without the file nothing is approved
	config, err := parseTOML(data)
	if err != nil {
		return []string{fmt.Sprintf("%s: %v", path, err)}
	}
	var problems []string
	if !s.User && subtable(config, "projects", s.Root)["trust_level"] != "trusted" {
		problems = append(problems, "Codex does not trust this project, so it ignores .codex/: start Codex here and accept")
	}
	unapproved := 0
	for _, hook := range hooks {
		state := subtable(config, "hooks", "state", fmt.Sprintf("%s:%s:%d:%d", hook.path, snakeCase(hook.event), hook.group, hook.handler))
		if state["trusted_hash"] == nil || state["enabled"] == false {
			unapproved++
		}
	}
	if unapproved > 0 {
		problems = append(problems, fmt.Sprintf("%d of %d hooks are not approved, so Codex skips them: approve them in /hooks", unapproved, len(hooks)))
	}
	return problems
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
