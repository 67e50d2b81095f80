package loop

import (
	"context"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/wire"
)

// briefing returns the brief of a try, and records it as shown. The goal and the last failure are
// asked for apart: in one query the failure's own pitfall matches so well that the goal's notes drop out.
func (r *runner) briefing(ctx context.Context) afterword.BriefResponse {
	briefed := r.briefOn(ctx, r.Goal)
	if r.last != nil && r.last.Summary != "" {
		briefed.Notes = slices.DeleteFunc(inTurn(briefed.Notes, r.briefOn(ctx, r.last.Summary).Notes), r.last.restatedBy)
		briefed = brief.Layout(briefed, brief.Bytes(r.Workspace.Config.Budget))
	}
	shown := wire.ShownRequest{Run: r.run.ID, Bytes: len(briefed.Text)}
	for _, note := range briefed.Notes {
		shown.Notes = append(shown.Notes, wire.Shown{ID: note.ID, Why: note.Why})
	}
	r.recordShown(ctx, shown)
	return briefed
}

// briefOn asks from outside the run, so that what is cut afterwards does not count as shown.
func (r *runner) briefOn(ctx context.Context, task string) afterword.BriefResponse {
	briefed, err := r.tracker.Client.Brief(ctx, afterword.BriefRequest{Task: task, TaskType: r.TaskType})
	r.tolerate("get the brief", err)
	return briefed
}

// inTurn merges two rankings, each note once, so that neither can crowd the other out of a budget.
func inTurn(a, b []afterword.Briefed) (merged []afterword.Briefed) {
	for i := range max(len(a), len(b)) {
		for _, list := range [][]afterword.Briefed{a, b} {
			if i < len(list) && !slices.ContainsFunc(merged, func(n afterword.Briefed) bool { return n.ID == list[i].ID }) {
				merged = append(merged, list[i])
			}
		}
	}
	return merged
}

func (r *runner) recordShown(ctx context.Context, shown wire.ShownRequest) {
	_, err := wire.RecordShown(ctx, r.Client, shown)
	r.tolerate("record what was shown", err)
}
