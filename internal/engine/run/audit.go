package run

import (
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

// Audit returns how many days in the store have totals that disagree with their runs.
// In a transaction that may write it corrects them.
func Audit(c *op.Call) (wrong int, err error) {
	type day struct {
		projectID string
		number    int64
	}
	missing := map[day]sums{}
	count := func(on day, some sums, sign int64) {
		sum := missing[on]
		sum.add(some, sign)
		missing[on] = sum
	}
	err = c.Each(func(row db.Row) error {
		r, err := scanRecord(row)
		count(day{r.projectID, project.Day(r.StartedAt)}, r.sums(), 1)
		return err
	}, `SELECT `+recordColumns+` FROM runs`)
	if err != nil {
		return 0, err
	}
	err = c.Each(func(row db.Row) error {
		var on day
		var stored sums
		err := stored.scan(row, &on.projectID, &on.number)
		count(on, stored, -1)
		return err
	}, `SELECT project_id, day, `+eachSumColumn("#")+` FROM run_totals`)
	for on, difference := range missing {
		if difference == (sums{}) {
			continue
		}
		if wrong++; c.Writable() && err == nil {
			err = addToDay(c.Tx, on.projectID, on.number, difference)
		}
	}
	return wrong, err
}
