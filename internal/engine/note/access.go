package note

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Sees reports whether the caller may get the note by its id. Whoever directs the workers may open their notebooks.
func Sees(c *op.Call, record *Record) bool {
	return slices.Contains(Shelves(c), record.Shelf) || c.Caller.Worker == "" && record.Worker != "" && record.ProjectID == c.Project.ID
}

// Briefable reports whether a note may be put into the caller's prompt.
func Briefable(c *op.Call, record *Record) bool {
	return record.State == afterword.StateActive && record.Confidence >= c.Settings.MinConfidence && !anothersPreference(c, record)
}

// anothersPreference is true only on a server, where the author of a note is known for sure.
func anothersPreference(c *op.Call, record *Record) bool {
	return c.Principal.Name != "" && record.Kind == afterword.KindPreference && record.Source.Actor != c.Principal.Name
}

// mayWrite refuses a note that would reach further than the caller's token does.
func mayWrite(c *op.Call, record *Record) error {
	if record.Scope == afterword.ScopeProject {
		return nil
	}
	act := "writing to the " + string(record.Scope) + " scope"
	if record.Scope == afterword.ScopeGlobal {
		if err := c.Principal.Require(op.RoleAdmin, act); err != nil {
			return err
		}
	}
	return c.Principal.RequireUnlimited(act)
}

// mayChange is mayWrite, and also keeps agents away from the notes that block them.
func mayChange(c *op.Call, record *Record) error {
	if record.Block {
		if err := RefuseAgents(c, "create, retire or replace a blocking note"); err != nil {
			return err
		}
	}
	return mayWrite(c, record)
}

// RefuseAgents keeps an act that needs a person's judgement from callers that come through MCP.
func RefuseAgents(c *op.Call, act string) error {
	if c.Caller.Channel != wire.ChannelMCP {
		return nil
	}
	return afterword.Errorf(afterword.Forbidden, "an agent cannot %s; ask the user to do it with the afterword command", act)
}
