package setup

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

const serverTable = "mcp_servers." + serverName

// Codex starts MCP servers with an almost empty environment, so ours are asked for by name.
const serverSettings = `args = ["mcp"]
env_vars = ["AFTERWORD_HOME", "AFTERWORD_STORE", "AFTERWORD_TOKEN", "AFTERWORD_ACTOR", "AFTERWORD_RUN", "AFTERWORD_WORKER", "AFTERWORD_MODEL"]
default_tools_approval_mode = "approve"`

type table = map[string]any

func parseTOML(data []byte) (table, error) {
	config := table{}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(string(data), byteOrderMark)), &config)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return nil, fmt.Errorf("not valid TOML: line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return config, err
}

// subtable follows names through tables, to nil if one is missing.
func subtable(t table, names ...string) table {
	for _, name := range names {
		t, _ = t[name].(table)
	}
	return t
}

func installTOML(before []byte, program string) ([]byte, error) {
	config, err := parseTOML(before)
	if err != nil {
		return nil, err
	}
	content, newline := string(before), lineEnd(before)
	command := "command = " + string(hujson.String(program)) // a JSON string is a TOML string too
	entry := subtable(config, "mcp_servers", serverName)
	if args, _ := entry["args"].([]any); entry != nil && (entry["command"] == program || len(args) != 1) {
		return before, nil
	}
	if entry != nil {
		lines := slices.Collect(strings.Lines(content))
		from, to := serverLines(lines)
		for i := from; i < to; i++ {
			if key, _, _ := strings.Cut(lines[i], "="); strings.TrimSpace(key) == "command" {
				lines[i] = command + newline
				break
			}
		}
		return checkedTOML(before, strings.Join(lines, ""), program)
	}
	block := strings.ReplaceAll("["+serverTable+"]\n"+command+"\n"+serverSettings, "\n", newline)
	switch {
	case content == "":
		content = block + newline
	case strings.HasSuffix(content, "\n"):
		content += newline + block + newline
	default:
		content += newline + newline + block
	}
	return checkedTOML(before, content, program)
}

func uninstallTOML(before []byte) ([]byte, error) {
	config, err := parseTOML(before)
	if err != nil || subtable(config, "mcp_servers", serverName) == nil {
		return before, err
	}
	lines := slices.Collect(strings.Lines(string(before)))
	for from, to := serverLines(lines); from < to; from, to = serverLines(lines) {
		if from > 0 && strings.TrimSpace(lines[from-1]) == "" {
			from--
		}
		if from > 0 && !strings.HasSuffix(lines[to-1], "\n") {
			lines[from-1] = strings.TrimRight(lines[from-1], "\r\n")
		}
		lines = slices.Delete(lines, from, to)
	}
	return checkedTOML(before, strings.Join(lines, ""), nil)
}

// serverLines finds the first table of the server, without the comments and blank lines at its end.
func serverLines(lines []string) (from, to int) {
	from = slices.IndexFunc(lines, func(line string) bool {
		header := strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(line)
		return strings.HasPrefix(header, "["+serverTable+"]") || strings.HasPrefix(header, "["+serverTable+".")
	})
	if from < 0 {
		return 0, 0
	}
	to = from + 1
	for i := to; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if strings.HasPrefix(line, "[") {
			break
		}
		if line != "" && line[0] != '#' {
			to = i + 1
		}
	}
	return from, to
}

// checkedTOML accepts an edit made line by line only if the parser agrees that it gave the server
// that command (nil: no server) and changed nothing else.
func checkedTOML(before []byte, after string, command any) ([]byte, error) {
	was, _ := parseTOML(before)
	now, err := parseTOML([]byte(after))
	done := err == nil && subtable(now, "mcp_servers", serverName)["command"] == command
	for _, config := range []table{was, now} {
		servers := subtable(config, "mcp_servers")
		if delete(servers, serverName); len(servers) == 0 {
			delete(config, "mcp_servers")
		}
	}
	if !done || !reflect.DeepEqual(was, now) {
		return nil, fmt.Errorf("mcp_servers is written in a form that cannot be edited safely: give each server a table of its own, as in [%s]", serverTable)
	}
	return append([]byte{}, after...), nil
}
