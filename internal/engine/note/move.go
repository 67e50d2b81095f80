package note

import (
	"cmp"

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
