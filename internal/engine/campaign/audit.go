package campaign

import (
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// Audit returns how many campaigns in the store have counts or a head that disagree with their candidates.
// In a transaction that may write it corrects them.
func Audit(c *op.Call) (wrong int, err error) {
	const (
		derived = `(candidates, kept, head_id)`
		counted = `(SELECT count(*), count(CASE verdict WHEN 'keep' THEN 1 END), coalesce(max(CASE verdict WHEN 'keep' THEN t.id END), 0)
			FROM candidates t WHERE t.project_id = campaigns.project_id AND t.campaign_id = campaigns.id)`
	)
	if c.Writable() {
		return c.Change(`UPDATE campaigns SET ` + derived + ` = ` + counted + ` WHERE ` + derived + ` <> ` + counted)
	}
	wrong, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM campaigns WHERE `+derived+` <> `+counted)
	return wrong, err
}
