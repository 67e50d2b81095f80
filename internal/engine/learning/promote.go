package learning

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// minProjects is how many of an org's projects must follow a convention for it to be the org's.
const minProjects = 3

// promote keeps an org's conventions equal to those that enough of its projects share.
func promote(c *op.Call, response *wire.ConventionsResponse) error {
	if c.Principal.Limited() || len(c.Orgs()) == 0 {
		return nil
	}
	org := c.Orgs()[0]
	if err := c.Lock(note.OrgShelf(org)); err != nil {
		return err
	}
	shared, err := sharedIn(c, org)
	if err != nil {
		return err
	}
	held, err := conventionsOn(c, note.OrgShelf(org))
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		example := shared[key][0]
		learned, err := hold(c, held[key], wire.Finding{Type: example.Type, Draft: afterword.Draft{
			Text:  fmt.Sprintf("%s (as in %d projects of this org).", ruleOf(example.Text), len(shared[key])),
			Scope: afterword.ScopeOrg, Key: key, Files: example.Files, Trigger: example.Trigger,
		}})
		if err != nil {
			return err
		}
		if learned.Outcome == wire.Created || learned.Outcome == wire.Revived {
			response.Results = append(response.Results, learned)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(held)) {
		if shared[key] == nil {
			if err := note.Retire(c, held[key], note.ByLearner, "fewer than three projects follow it now"); err != nil {
				return err
			}
			response.Retired = append(response.Retired, held[key].Note)
		}
	}
	return nil
}

// sharedIn returns, by key, the projects' notes of the rule that most of the org's projects follow, if enough do.
func sharedIn(c *op.Call, org string) (map[string][]*note.Record, error) {
	projects, err := c.Projects()
	if err != nil {
		return nil, err
	}
	var shelves []string
	for _, p := range projects {
		if p.ID == c.Project.ID || slices.Contains(p.Owners(), org) || slices.Contains(p.ConfiguredOrgs(), org) {
			shelves = append(shelves, note.ProjectShelf(p.ID))
		}
	}
	records, err := conventions(c, shelves)
	if err != nil {
		return nil, err
	}
	type claim struct{ key, rule string }
	followers, shared := map[claim][]*note.Record{}, map[string][]*note.Record{}
	slices.SortStableFunc(records, func(a, b *note.Record) int { return cmp.Compare(a.Text, b.Text) }) // a tie must fall the same way each time
	for _, r := range records {
		same := claim{r.Key, ruleOf(r.Text)}
		followers[same] = append(followers[same], r)
		if count := len(followers[same]); count >= minProjects && count > len(shared[r.Key]) {
			shared[r.Key] = followers[same]
		}
	}
	return shared, nil
}
