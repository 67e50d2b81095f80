package session

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/wire"
)

func matchRules(c *op.Call, request wire.RulesRequest) (afterword.NotesResponse, error) {
	rules, err := rulesOn(c, request.Text, "")
	return afterword.NotesResponse{Notes: rules}, err
}

// rulesOn returns the standing notes on a text's subject, except the one with the id own. Words cannot tell whether
// "use double quotes" replaces "use single quotes", but the agent can.
func rulesOn(c *op.Call, text, own string) (rules []afterword.Note, err error) {
	const most = 2
	standing, _, err := note.Standing(c)
	standing = slices.DeleteFunc(standing, func(r *note.Record) bool { return r.ID == own })
	if len(standing) == 0 {
		return nil, err
	}
	matches, err := recall.Search(c, recall.Query{Text: text, Limit: most, Kinds: []afterword.Kind{afterword.KindConstraint, afterword.KindPreference}})
	for _, match := range matches {
		if match.Relevant && slices.ContainsFunc(standing, func(r *note.Record) bool { return r.ID == match.ID }) {
			rules = append(rules, match.Note)
		}
	}
	return rules, err
}

func contradictions(c *op.Call, _ wire.None) (response wire.ContradictionsResponse, err error) {
	_, conflicts, err := note.Standing(c)
	for _, conflict := range conflicts {
		response.Pairs = append(response.Pairs, wire.Contradiction{Newer: conflict.Newer.Note, Older: conflict.Older.Note})
	}
	return response, err
}
