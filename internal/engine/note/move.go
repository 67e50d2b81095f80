package note

import (
	"cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

// move gives another project's notes to the call's.
func move(c *op.Call, from string) error {
	shelves, err := shelvesOf(c, from)
	if err != nil {
		return err
	}
	if err := c.Exec(`UPDATE notes SET project_id = $2 WHERE project_id = $1`, from, c.Project.ID); err != nil {
		return err
	}
	for _, shelf := range shelves {
		if target := placeOf(shelf).shelf(c.Project.ID); target != shelf {
			if err := moveShelf(c, shelf, target); err != nil {
				return err
			}
		}
	}
	return cmp.Or(
		c.Exec(`UPDATE evidence SET project_id = $2 WHERE project_id = $1`, from, c.Project.ID),
		c.Exec(`INSERT INTO tombstones (mark, shelf, project_id) SELECT mark, replace(shelf, $1, $2), $2 FROM tombstones WHERE project_id = $1
			ON CONFLICT (mark, shelf) DO UPDATE SET project_id = excluded.project_id`, from, c.Project.ID),
		c.Exec(`DELETE FROM tombstones WHERE project_id = $1`, from),
	)
}

func moveShelf(c *op.Call, from, to string) error {
	return eachOn(c, from, func(listed *Record) error {
		r, err := selectOne(c, `id = $1`, listed.ID) // moving an earlier note may have changed it
		if err == nil {
			_, err = Reshelve(c, r, to)
		}
		return err
	}, `1 = 1`)
}

// Reshelve moves a note, as from a notebook to its project or from a project to its org. If the same note is live
// there already, that one replaces it, and is returned.
func Reshelve(c *op.Call, r *Record, shelf string) (*Record, error) {
	moved := *r
	moved.place(shelf)
	same, err := findSame(c, &moved)
	if err := cmp.Or(mayChange(c, &moved), err); err != nil {
		return nil, err
	}
	// It moves in any case, so that a history stays on one shelf.
	if err := Update(c, r, func() { r.Shelf = shelf }); err != nil {
		return nil, err
	}
	if same == nil || !same.Live() || !r.Live() {
		return settleKey(c, r)
	}
	wasActive := r.State == afterword.StateActive
	err = cmp.Or(Update(c, same, func() { same.adopt(r) }), replace(c, r, same, BySomeone, "the same note was already there"))
	if err == nil && wasActive && same.State == afterword.StateProposed {
		return same, activate(c, same, BySomeone)
	}
	if err != nil {
		return nil, err
	}
	return settleKey(c, same)
}

// settleKey leaves one active note under the key of a note that has come from elsewhere, and returns it: the newer,
// except that an untested lesson gives way to a measured one.
func settleKey(c *op.Call, arrived *Record) (*Record, error) {
	holder, err := keyHolder(c, arrived)
	if err != nil || holder == nil || holder.State != afterword.StateActive || arrived.State != afterword.StateActive || othersPreference(holder, arrived) {
		return arrived, err
	}
	untested := func(r *Record) bool { return r.Lesson != nil && r.Lesson.Status == "untested" }
	holderStays := holder.CreatedAt.After(arrived.CreatedAt)
	if untested(holder) != untested(arrived) {
		holderStays = untested(arrived)
	}
	winner, loser := arrived, holder
	if holderStays {
		winner, loser = holder, arrived
	}
	return winner, replace(c, loser, winner, BySomeone, "another note has the same key")
}
