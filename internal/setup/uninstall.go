package setup

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// uninstall returns nil if nothing but Afterword's entries was in the file.
func (s Site) uninstall(agent Agent, f file, before []byte, kept []string) ([]byte, error) {
	remove, blank := func(data []byte) ([]byte, error) { return s.uninstallJSON(agent, data, kept) }, "{}"
	if f.isTOML() {
		remove, blank = uninstallTOML, ""
	}
	after, err := remove(before)
	if err == nil && !bytes.Equal(after, before) && string(bytes.TrimSpace(after)) == blank && !slices.Contains(kept, "") {
		return nil, nil
	}
	return after, err
}

func (s Site) uninstallJSON(agent Agent, before []byte, kept []string) ([]byte, error) {
	d, err := parseDocument(before)
	if err != nil {
		return nil, err
	}
	untouched := d.bytes()
	for _, e := range agent.events {
		for _, hook := range slices.Backward(s.placedHooks(agent, d, e.name)) {
			if hook.shared {
				continue
			}
			group := children(lookup(&d.root, "hooks", e.name))[hook.group]
			if handlers := lookup(group, "hooks"); len(children(handlers)) > 1 {
				drop(handlers, children(handlers)[hook.handler])
			} else {
				d.dropAndPrune([]string{"hooks", e.name}, group, kept)
			}
		}
	}
	d.dropAndPrune([]string{"mcpServers"}, lookup(&d.root, "mcpServers", serverName), kept)
	if !slices.Contains(kept, toolPermission) {
		d.dropAndPrune([]string{"permissions", "allow"}, permission(d), kept)
	}
	if bytes.Equal(untouched, d.bytes()) {
		return before, nil
	}
	return d.bytes(), nil
}

// dropAndPrune removes a child of the container at path, and then each container that this empties.
func (d *document) dropAndPrune(path []string, child *hujson.Value, kept []string) {
	if child == nil {
		return
	}
	container := lookup(&d.root, path...)
	drop(container, child)
	if len(path) > 0 && len(children(container)) == 0 && len(*closingExtra(container)) == 0 && !slices.Contains(kept, strings.Join(path, ".")) {
		d.dropAndPrune(path[:len(path)-1], container, kept)
	}
}
