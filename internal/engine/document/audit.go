package document

import (
	"slices"

	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

// Audit returns how many documents in the store have other passages than their text gives. In a transaction that may
// write it splits them afresh, and leaves the search index, which may be damaged too, to its own audit.
func Audit(c *op.Call) (wrong int, err error) {
	projects, err := project.All(c.Tx)
	for _, each := range projects {
		there := c.In(each)
		there.Index = index.NewWriter(c.Tx)
		count, err := auditProject(there)
		if wrong += count; err != nil {
			return wrong, err
		}
	}
	return wrong, err
}

func auditProject(c *op.Call) (wrong int, err error) {
	stored, err := passages(c, `shelf = $1 ORDER BY num`, Shelf(c.Project.ID))
	if err != nil {
		return 0, err
	}
	unclaimed := map[string][]passage{}
	for _, p := range stored {
		unclaimed[p.Path] = append(unclaimed[p.Path], p)
	}
	err = each(c, c.Project.ID, `state = 'current'`, func(v version) error {
		agrees := slices.EqualFunc(unclaimed[v.Path], split(v.Text), func(p passage, text string) bool { return p.Text == text && p.Version == v.Version })
		if delete(unclaimed, v.Path); agrees {
			return nil
		}
		if wrong++; !c.Writable() {
			return nil
		}
		if err := removePassages(c, c.Project.ID, v.Path); err != nil {
			return err
		}
		return addPassages(c, v.Document)
	})
	for path := range unclaimed {
		if wrong++; c.Writable() && err == nil {
			err = removePassages(c, c.Project.ID, path)
		}
	}
	return wrong, err
}

// Entries visits what the search index should hold for the passages of every project.
func Entries(c *op.Call, visit func(index.Key, string)) error {
	all, err := passages(c, `1 = 1`)
	for _, p := range all {
		visit(p.key, p.searchText())
	}
	return err
}
