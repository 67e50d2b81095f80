// Package learning holds the rules for what reviews and history teach: edited comments, approvals, mined conventions and their
// promotion to an org, and the cursors that let a learner go on where it stopped.
package learning

import (
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the area's share of the engine.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("learn_conventions", "Bring the conventions mined from a project's history up to date.", learnConventions).AsHousekeeping(),
			op.Write("learn_reviews", "Store what reviewers asked for, in place of comments that they have since edited.", learnReviews),
			op.Write("approve", "Strengthen the notes that the runs of an approved pull request used.", approve).AsHousekeeping(),
			op.Read("get_cursor", "Return how far a learner has read a source.", getCursor),
			op.Write("advance_cursor", "Record how far a learner has read a source.", advanceCursor).AsHousekeeping(),
		},
		Records: []op.Record{op.RecordOf("cursor", exportCursors, checkCursor, storeCursor)},
		Forget: func(c *op.Call, id string) error {
			return c.Exec(`DELETE FROM cursors WHERE project_id = $1 AND name = $2`, c.Project.ID, wire.DistilledCursor(id))
		},
		Move: moveCursors,
	}
}
