package learning

import (
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/edits"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// A remark is one comment or one review's summary. A summary yields a note for each of its items.
type remark struct{ ref, author string }

// learnReviews stores reviewers' words. What was edited since it was learned replaces its note.
func learnReviews(c *op.Call, request wire.LearnRequest) (wire.LearnResponse, error) {
	c = c.ForProject() // a review is the project's, whoever reads it
	response := wire.LearnResponse{Results: []wire.Learned{}, Masked: c.Masked()}
	if err := markEdits(c, request.Findings); err != nil {
		return response, err
	}
	for _, finding := range request.Findings {
		finding.Channel = wire.ChannelReview
		learned, err := note.Learn(c, finding)
		if err != nil {
			return response, err
		}
		response.Results = append(response.Results, learned)
	}
	return response, nil
}

// markEdits names, in each finding that is an edit, the note that it replaces.
func markEdits(c *op.Call, findings []wire.Finding) error {
	says, said := map[remark][]*wire.Finding{}, map[remark][]*note.Record{}
	for i, finding := range findings {
		if r := (remark{finding.Ref, finding.Author}); r.hasOwnLink() {
			says[r] = append(says[r], &findings[i])
		}
	}
	known, err := note.Select(c, `shelf = $1 AND channel = $2 AND state IN ('active', 'proposed') ORDER BY num`, note.ProjectShelf(c.Project.ID), wire.ChannelReview)
	for _, record := range known {
		r := remark{record.Source.Ref, record.Source.Actor}
		said[r] = append(said[r], record)
	}
	for r := range says {
		replaceEdited(says[r], said[r])
	}
	return err
}

// hasOwnLink is false for a remark that only has the link of its pull request, which it shares with others.
func (r remark) hasOwnLink() bool {
	return slices.ContainsFunc([]string{"#discussion_r", "#pullrequestreview-", "#issuecomment-", "#PRR_"}, func(fragment string) bool {
		return strings.Contains(r.ref, fragment)
	})
}

// replaceEdited pairs what only the remark's new form says with what only its old form said: like with like, and the rest in order.
func replaceEdited(says []*wire.Finding, said []*note.Record) {
	inNew, inOld := map[string]bool{}, map[string]bool{}
	for _, finding := range says {
		inNew[note.Fold(finding.Text)] = true
	}
	for _, record := range said {
		inOld[note.Fold(record.Text)] = true
	}
	says = slices.DeleteFunc(says, func(f *wire.Finding) bool { return inOld[note.Fold(f.Text)] })
	// Words that another review has repeated are no longer this remark's to take back.
	said = slices.DeleteFunc(said, func(r *note.Record) bool { return inNew[note.Fold(r.Text)] || r.Occurrences > 1 })

	var added, removed []string
	for _, finding := range says {
		added = append(added, finding.Text)
	}
	for _, record := range said {
		removed = append(removed, record.Text)
	}
	alike, taken := edits.Pair(added, removed), make([]bool, len(said))
	for _, at := range alike {
		taken[at] = true
	}
	for i, finding := range says {
		at, paired := alike[i]
		if !paired {
			at = slices.Index(taken, false)
		}
		if at >= 0 {
			taken[at], finding.Replaces, finding.Reason = true, said[at].ID, "the reviewer edited the comment"
		}
	}
}
