package workspace

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// upstream reads the repository's remote, which is either hosted, or another repository on this machine, or neither.
func (r repository) upstream() (hosted string, local repository, isLocal bool) {
	urls, includes := readRemotes(readLine(filepath.Join(r.commonDir, "config")))
	name := chooseRemote(slices.Collect(maps.Keys(urls)))
	if name != "origin" && includes {
		names, _ := r.ask("remote")
		name = chooseRemote(append(strings.Fields(names), slices.Collect(maps.Keys(urls))...))
	}
	if name == "" {
		return "", repository{}, false
	}
	address := urls[name]
	if local, ok := r.localRemote(address); ok {
		return "", local, true
	}
	// A host with no dot may be a shorthand that the user's git configuration expands.
	if host, _, _ := strings.Cut(NormalizeRemote(address), "/"); !strings.Contains(host, ".") {
		if expanded, err := r.ask("remote", "get-url", "--", name); err == nil {
			address = expanded
		}
	}
	local, isLocal = r.localRemote(address)
	return NormalizeRemote(address), local, isLocal
}

func chooseRemote(names []string) string {
	switch {
	case slices.Contains(names, "origin"):
		return "origin"
	case len(names) > 0:
		return slices.Min(names)
	}
	return ""
}

// localRemote opens the repository that a path or a file URL names.
func (r repository) localRemote(address string) (repository, bool) {
	if address == "" || NormalizeRemote(address) != "" {
		return repository{}, false
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		address = parsed.Path
		if filepath.VolumeName(strings.TrimPrefix(address, "/")) != "" { // file:///C:/work
			address = address[1:]
		}
	}
	for _, suffix := range []string{"", ".git"} {
		path, err := resolve(join(r.main().root, address) + suffix)
		if err != nil {
			continue
		}
		if repo, ok := workingTreeAt(path); ok {
			return repo, true
		}
		if repo, ok := repositoryAt(path, path); ok {
			return repo, true
		}
	}
	return repository{}, false
}

// NormalizeRemote reduces any spelling of a hosted repository's address to host/owner/name in lower case, without
// scheme, credentials, default port or ".git". It returns "" for a local path.
func NormalizeRemote(address string) string {
	host, path := splitAddress(strings.ToLower(strings.TrimSpace(address)))
	path = strings.Join(strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), "/")
	path = strings.TrimSuffix(strings.TrimSuffix(path, ".git"), "/")
	if host == "" || path == "" {
		return ""
	}
	// Some services have a second name for SSH.
	switch host {
	case "ssh.github.com", "www.github.com":
		host = "github.com"
	case "altssh.gitlab.com", "altssh.bitbucket.org":
		host = strings.TrimPrefix(host, "altssh.")
	case "ssh.dev.azure.com", "dev.azure.com":
		host, path = "dev.azure.com", strings.Replace(strings.TrimPrefix(path, "v3/"), "/_git/", "/", 1)
	}
	return host + "/" + path
}

// splitAddress reads a URL or git's short form, [user@]host:path.
func splitAddress(address string) (host, path string) {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		if user, after, ok := strings.Cut(address, "@"); ok && !strings.ContainsAny(user, `/\`) && strings.Contains(after, ":") {
			address = after
		}
		host, path, _ = strings.Cut(address, ":")
		if len(host) == 1 || strings.ContainsAny(host, `/\`) { // a drive, or a path with a colon in it
			return "", ""
		}
		return host, path
	}
	if scheme == "file" {
		return "", ""
	}
	// The last @, because a password may hold a slash, and no part of it may be stored.
	host, path, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
	path, _, _ = strings.Cut(path, "?")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = strings.ToLower(unescaped)
	}
	for _, port := range []string{":22", ":80", ":443", ":9418", ":"} {
		host = strings.TrimSuffix(host, port)
	}
	return host, path
}

// readRemotes returns the first URL of each remote in a git configuration, and whether it includes other files.
func readRemotes(config string) (urls map[string]string, includes bool) {
	urls = map[string]string{}
	remote := ""
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			var header string
			header, line, _ = strings.Cut(line[1:], "]")
			section, name, _ := strings.Cut(header, " ")
			includes = includes || strings.HasPrefix(strings.ToLower(section), "include")
			if remote = ""; strings.EqualFold(section, "remote") {
				remote = configValue(name)
			}
		}
		key, value, _ := strings.Cut(line, "=")
		if remote != "" && urls[remote] == "" && strings.EqualFold(strings.TrimSpace(key), "url") {
			urls[remote] = configValue(value)
		}
	}
	return urls, includes
}

// configValue removes the quotes, escapes and comment from a value in a git configuration.
func configValue(raw string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(raw) && (quoted || raw[i] != '#' && raw[i] != ';'); i++ {
		switch {
		case raw[i] == '"':
			quoted = !quoted
		case raw[i] == '\\' && i+1 < len(raw):
			i++
			value = append(value, raw[i])
		default:
			value = append(value, raw[i])
		}
	}
	return strings.TrimSpace(string(value))
}
