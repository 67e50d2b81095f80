//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/afterword/afterword"
)

// throughMCP starts an MCP server, and returns a function that remembers a text through it.
func throughMCP(s *sandbox) func(text string) {
	server := s.program("afterword", "mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return func(text string) {
		result, err := session.CallTool(s.t.Context(), &mcp.CallToolParams{Name: "remember", Arguments: map[string]string{"text": text}})
		if err != nil || result.IsError {
			s.t.Fatalf("%v: %+v", err, result)
		}
	}
}

func throughServe(s *sandbox) func(text string) {
	token := runJSON[struct{ Token string }](s, "token", "create", "ci", "--role", "write").Token
	address, _ := startServer(s)
	client, err := afterword.Dial(afterword.Remote{URL: address, Token: token}, afterword.Caller{Project: "git.example.com/acme/shop"})
	if err != nil {
		s.t.Fatal(err)
	}
	return func(text string) {
		if _, err := client.Remember(s.t.Context(), afterword.Draft{Text: text}); err != nil {
			s.t.Fatal(err)
		}
	}
}

func overwrite(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

func TestAStoreReplacedUnderAServerLosesNoLaterWrite(t *testing.T) {
	t.Parallel()
	for door, start := range map[string]func(*sandbox) func(string){"mcp": throughMCP, "serve": throughServe} {
		for how, replace := range map[string]func(from, to string) error{"renamed over": os.Rename, "overwritten": overwrite} {
			t.Run(door+", "+how, func(t *testing.T) {
				t.Parallel()
				s := newSandbox(t)
				remember, backup := start(s), filepath.Join(s.root, "copy.db")
				remember("in the backup")
				s.run("backup", backup)
				remember("given up " + strings.Repeat("with the old store ", 500))
				if err := replace(backup, filepath.Join(s.home, "afterword.db")); err != nil {
					t.Fatal(err)
				}
				remember("later")
				if stored := s.soundNotes(); !slices.Equal(stored, []string{"in the backup", "later"}) {
					t.Errorf("the store holds %.30q", stored)
				}
			})
		}
	}
}
