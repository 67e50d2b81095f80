package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// session is what one tool call acts on.
type session struct {
	client *afterword.Client
	// workspace is nil on a server, which sees no checkout.
	workspace *workspace.Workspace
	// agentSession is the agent's own id for its session, if it put one in the environment.
	agentSession string
}

// asAgent marks the caller as an agent, and joins the run that the hooks opened for its session.
func (s session) asAgent(ctx context.Context, meta sdk.Meta) session {
	caller := s.client.Caller()
	caller.Channel = wire.ChannelMCP
	inRequest, _ := meta["sessionId"].(string) // Codex
	if id := cmp.Or(inRequest, s.agentSession); caller.Run == "" && id != "" {
		// A store that cannot answer this will fail the call itself, with the better message.
		found, _ := s.client.ListRuns(ctx, afterword.ListRunsRequest{Session: id, Status: afterword.RunRunning, Limit: 1})
		if len(found.Runs) > 0 {
			caller.Run = found.Runs[0].ID
		}
	}
	s.client = s.client.As(caller)
	return s
}

// anchors spells paths from the repository's root; agents often give absolute ones.
func (s session) anchors(typed []string) ([]string, error) {
	if s.workspace == nil {
		return typed, nil
	}
	return s.workspace.Anchors(typed)
}

func (s session) marked(ctx context.Context, notes ...afterword.Note) []afterword.Note {
	if s.workspace == nil {
		return notes
	}
	return s.workspace.Marked(ctx, notes)
}
