package learning

import (
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// learnReviews stores reviewers' words. A comment that was edited since it was learned replaces its note.
func learnReviews(c *op.Call, request wire.LearnRequest) (wire.LearnResponse, error) {
	if request.DryRun {
		c.Discard()
	}
	response := wire.LearnResponse{Results: []wire.Learned{}, Masked: c.Masked()}
	known, err := note.Select(c, `shelf = $1 AND channel = $2 AND state IN ('active', 'proposed')`, note.ProjectShelf(c.Project.ID), wire.ChannelReview)
	if err != nil {
		return response, err
	}
	for _, finding := range request.Findings {
		finding.Channel = wire.ChannelReview
		if at := slices.IndexFunc(known, func(r *note.Record) bool { return isEditOf(finding, r) }); at >= 0 {
			finding.Replaces, finding.Reason = known[at].ID, "the reviewer edited the comment"
			known = slices.Delete(known, at, at+1)
		}
		learned, err := note.Learn(c, finding)
		if err != nil {
			return response, err
		}
		response.Results = append(response.Results, learned)
	}
	return response, nil
}

// isEditOf holds only for an inline comment, which has a link of its own and yields one note.
// Words that another review has repeated are no longer that comment's to take back.
func isEditOf(finding wire.Finding, r *note.Record) bool {
	return strings.Contains(finding.Ref, "#discussion_r") && finding.Ref == r.Source.Ref && finding.Author == r.Source.Actor &&
		r.Occurrences == 1 && note.Fold(finding.Text) != note.Fold(r.Text)
}
