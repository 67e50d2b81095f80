package setup

import (
	"bytes"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/afterword/afterword/internal/shell"
)

// toolPermission lets Claude Code call the server's tools without asking each time.
const toolPermission = "mcp__" + serverName

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// hookCommand must not change between releases: Codex asks for approval again when it does.
func (s Site) hookCommand(agent Agent) string {
	command := shell.Quote(filepath.ToSlash(s.Program)) + " hook " + agent.Name
	if runtime.GOOS == "windows" && agent.Name != "claude" { // PowerShell has no `true`, and needs & before a quoted path
		if strings.HasPrefix(command, "'") {
			return "& " + command
		}
		return command
	}
	return command + " || true" // Gemini blocks the prompt when the program is missing
}

// hookProgram returns the program of a hook command, if that command is Afterword's.
func (s Site) hookProgram(agent Agent, command string) (string, bool) {
	for _, c := range shell.Commands(strings.TrimPrefix(command, "& ")) {
		if c = c.Unwrapped(); len(c) >= 3 && slices.Equal(c[len(c)-2:], []string{"hook", agent.Name}) &&
			(strings.Contains(strings.ToLower(c.Program()), serverName) || c[0] == filepath.ToSlash(s.Program)) {
			return c[0], true
		}
	}
	return "", false
}

// placedHook is one of Afterword's hooks in a settings file.
type placedHook struct {
	path, event, program string
	group, handler       int
	command              *hujson.Value
	// shared says that the user put other commands on its line, which is then theirs to change.
	shared bool
}

func (s Site) placedHooks(agent Agent, d *document, event string) []placedHook {
	var placed []placedHook
	for g, group := range children(lookup(&d.root, "hooks", event)) {
		for h, handler := range children(lookup(group, "hooks")) {
			command := lookup(handler, "command")
			if program, ours := s.hookProgram(agent, text(command)); ours {
				shared := len(shell.Work(strings.TrimPrefix(text(command), "& "))) > 1
				placed = append(placed, placedHook{event: event, program: program, group: g, handler: h, command: command, shared: shared})
			}
		}
	}
	return placed
}

// installer fills a document, and notes the parts that removal must keep.
type installer struct {
	*document
	kept []string
}

func (s Site) install(agent Agent, f file, before []byte) (after []byte, kept []string, err error) {
	if f.isTOML() {
		if before != nil && len(bytes.TrimSpace(before)) == 0 {
			kept = []string{""}
		}
		after, err = installTOML(before, s.Program)
		return after, kept, err
	}
	d, err := parseDocument(before)
	if err != nil {
		return nil, nil, err
	}
	in := &installer{document: d}
	if before != nil && len(children(&d.root)) == 0 {
		in.kept = []string{""}
	}
	if f.permission && permission(d) != nil && len(s.placedHooks(agent, d, agent.events[0].name)) == 0 {
		in.kept = append(in.kept, toolPermission)
	}
	if f.hooks {
		err = s.addHooks(in, agent)
	}
	if f.server && err == nil {
		err = s.addServer(in, agent)
	}
	if f.permission && err == nil && permission(d) == nil {
		err = in.appendTo([]string{"permissions", "allow"}, "", toolPermission)
	}
	return d.bytes(), in.kept, err
}

// addHooks only appends: Codex keys its approvals by position.
func (s Site) addHooks(in *installer, agent Agent) error {
	for _, e := range agent.events {
		placed := s.placedHooks(agent, in.document, e.name)
		for _, hook := range placed {
			if !hook.shared && hook.program != filepath.ToSlash(s.Program) {
				hook.command.Value = hujson.String(s.hookCommand(agent))
			}
		}
		if len(placed) > 0 {
			continue
		}
		group := hookGroup{e.matcher, []hookHandler{{"command", s.hookCommand(agent), e.timeout}}}
		if err := in.appendTo([]string{"hooks", e.name}, "", group); err != nil {
			return err
		}
	}
	return nil
}

// addServer keeps whatever the user added to an entry that is already there.
func (s Site) addServer(in *installer, agent Agent) error {
	entry := lookup(&in.root, "mcpServers", serverName)
	if entry == nil {
		return in.appendTo([]string{"mcpServers"}, serverName, agent.server(s.Program))
	}
	if command := lookup(entry, "command"); command != nil && text(command) != s.Program && len(children(lookup(entry, "args"))) == 1 {
		command.Value = hujson.String(s.Program)
	}
	return nil
}

// appendTo adds content to the object at path, or without a name to the array there, making what is missing.
func (in *installer) appendTo(path []string, name string, content any) error {
	container := &in.root
	for depth, key := range path {
		var blank any = struct{}{}
		kind, word := hujson.Kind('{'), "an object"
		if name == "" && depth == len(path)-1 {
			blank, kind, word = []any{}, '[', "a list"
		}
		next, place := lookup(container, key), strings.Join(path[:depth+1], ".")
		switch {
		case next == nil:
			if err := in.add(container, depth, key, blank); err != nil {
				return err
			}
			next = lookup(container, key)
		case next.Value.Kind() != kind:
			return fmt.Errorf("%q should be %s", place, word)
		case len(children(next)) == 0:
			in.kept = append(in.kept, place)
		}
		container = next
	}
	return in.add(container, len(path), name, content)
}

func permission(d *document) *hujson.Value {
	for _, rule := range children(lookup(&d.root, "permissions", "allow")) {
		if text(rule) == toolPermission {
			return rule
		}
	}
	return nil
}
