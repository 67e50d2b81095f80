package document

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
)

func export(c *op.Call, emit func(version) error) error { return each(c, c.Project.ID, `1 = 1`, emit) }

// each visits versions with their text, holding one text at a time.
func each(c *op.Call, projectID, condition string, visit func(version) error) error {
	all, err := versions(c, projectID, condition)
	for _, v := range all {
		if err := v.loadText(c, projectID); err != nil {
			return err
		}
		if err := visit(v); err != nil {
			return err
		}
	}
	return err
}

func checkExported(v version) error {
	if v.Version < 1 || v.Version > 1<<30 {
		return afterword.Errorf(afterword.Invalid, "an exported document needs its version")
	}
	return cmp.Or(check(v.Path, v.Text), suggest.OneOf("state", v.State, current, past, purged))
}

// adopt stores a version from elsewhere. If its number is taken by other text, it gets the next free one.
func adopt(c *op.Call, v version) (added bool, err error) {
	if v.State == purged {
		v.Text = ""
	} else {
		v.Digest = digestOf(v.Text)
	}
	known, err := versions(c, c.Project.ID, `path = $2`, v.Path)
	if err != nil {
		return false, err
	}
	for _, here := range known {
		// Under a fixed clock, a revert has the time and the text of an earlier version, but a later number.
		if here.Digest == v.Digest && (here.Version == v.Version || here.Version > v.Version && here.SyncedAt.Equal(v.SyncedAt)) {
			return false, nil
		}
		if here.State == current && v.State == current && here.SyncedAt.After(v.SyncedAt) {
			v.State = past
		}
	}
	if slices.ContainsFunc(known, func(here version) bool { return here.Version == v.Version }) {
		v.Version = after(known)
	}
	return true, insert(c, v)
}

func move(c *op.Call, from string) error {
	err := each(c, from, `1 = 1`, func(v version) error {
		_, err := adopt(c, v)
		return cmp.Or(err, removePassages(c, from, v.Path))
	})
	return cmp.Or(err, c.Exec(`DELETE FROM documents WHERE project_id = $1`, from))
}
