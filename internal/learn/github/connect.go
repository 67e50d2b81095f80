// Package github reads pull requests, reviews and failed workflow runs from GitHub's REST API.
//
// Start with [Connect]. A token goes only to a host that the user chose: a repository's remote arrives
// with a clone, so naming a host there earns it nothing.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

const publicHost = "github.com"

// Repo names a repository on a host.
type Repo struct{ Host, Owner, Name string }

func (r Repo) String() string { return r.Host + "/" + r.Owner + "/" + r.Name }

// ParseRepo reads HOST/OWNER/NAME, or OWNER/NAME on defaultHost (github.com if that is empty).
func ParseRepo(text, defaultHost string) (Repo, error) {
	parts := regexp.MustCompile(`^(?:([\w.-]+(?::\d+)?)/)?([\w-][\w.-]*)/(\.?[\w-][\w.-]*)$`).FindStringSubmatch(text)
	if parts == nil {
		return Repo{}, fmt.Errorf("%q is not a GitHub repository: write OWNER/NAME or HOST/OWNER/NAME", text)
	}
	host := strings.ToLower(cmp.Or(parts[1], defaultHost, publicHost))
	if name, _, _ := strings.Cut(host, ":"); name == "ssh.github.com" || name == "www.github.com" {
		host = publicHost
	}
	return Repo{host, parts[2], parts[3]}, nil
}

// Environment is where the user's choices of host and token come from.
type Environment struct {
	Getenv func(name string) string
	// Login returns the token that the user stored for a host, or "". See [GHLogin].
	Login func(ctx context.Context, host string) string
}

// Connect returns a client for repo. It sends no request.
func Connect(ctx context.Context, repo Repo, env Environment) (*Client, error) {
	api, chosen := apiOf(repo.Host, env.Getenv)
	base, err := url.Parse(strings.TrimRight(api, "/"))
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		return nil, fmt.Errorf("GitHub's API address %q is not an http(s) URL: check GITHUB_API_URL", api)
	}
	host := strings.TrimPrefix(base.Host, "api.")
	token := ""
	if chosen {
		token = environmentToken(host, env.Getenv)
	}
	if token == "" {
		token = env.Login(ctx, host)
	}
	c := &Client{Repo: repo, base: base, host: host, token: token, sleep: sleep, writers: map[string]bool{}}
	c.http = &http.Client{CheckRedirect: c.checkRedirect, Timeout: requestTimeout}
	return c, nil
}

// apiOf returns the API that serves host, and whether the user's environment vouches for it.
func apiOf(host string, getenv func(string) string) (api string, chosen bool) {
	// A workflow sets these two, and a token, for its own server, which need not be this repository's.
	api, server := getenv("GITHUB_API_URL"), getenv("GITHUB_SERVER_URL")
	ours := server == "" || strings.HasSuffix(strings.ToLower(strings.TrimRight(server, "/")), "://"+host)
	if api != "" && ours {
		return api, true
	}
	chosen = host == publicHost && ours || strings.EqualFold(getenv("GH_HOST"), host)
	if host == publicHost || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host, chosen
	}
	return "https://" + host + "/api/v3", chosen
}

func environmentToken(host string, getenv func(string) string) string {
	token := cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))
	if host == publicHost || strings.HasSuffix(host, ".ghe.com") {
		return strings.TrimSpace(token)
	}
	if getenv("GITHUB_API_URL") == "" {
		token = "" // as for gh, these two are github.com's, except in a workflow
	}
	return strings.TrimSpace(cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), getenv("GITHUB_ENTERPRISE_TOKEN"), token))
}

// GHLogin asks gh for the token that `gh auth login` stored for host.
func GHLogin(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname="+host)
	cmd.Env = withoutTokens(os.Environ())
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// withoutTokens drops the variables whose value gh would hand out for any host at all.
func withoutTokens(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.Contains([]string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, name)
	})
}
