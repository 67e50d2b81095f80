package team

import (
	"fmt"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// Delivery is an event that is due to be sent.
type Delivery struct {
	ID        string
	CreatedAt time.Time
	// Attempts counts the tries, this one included.
	Attempts int
	Body     string
}

// Enqueue stores an event with the write that caused it, so that neither exists without the other.
func Enqueue(c *op.Call, event op.Event) error {
	body := struct {
		ID        string    `json:"id"`
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Project   string    `json:"project"`
		Data      any       `json:"data"`
	}{db.NewID("e"), event.Type, c.Now, event.Project, event.Data}
	return c.Exec(`INSERT INTO outbox (id, created_at, due_at, attempts, body) VALUES ($1, $2, $2, 0, $3)`, body.ID, db.Time(c.Now), db.JSON{Pointer: &body})
}

// Due returns the event that has waited longest for its next try, if there is one.
func Due(tx *db.Tx, now time.Time) (Delivery, bool, error) {
	return db.One(tx, func(row db.Row) (d Delivery, err error) {
		err = row.Scan(&d.ID, (*db.Time)(&d.CreatedAt), &d.Attempts, &d.Body)
		return d, err
	}, `SELECT id, created_at, attempts + 1, body FROM outbox WHERE due_at <= $1 ORDER BY due_at, created_at, id LIMIT 1`, db.Time(now))
}

// Postpone counts a try, and keeps the event from all senders until then.
func Postpone(tx *db.Tx, d Delivery, until time.Time) error {
	return tx.Exec(`UPDATE outbox SET attempts = $2, due_at = $3 WHERE id = $1`, d.ID, d.Attempts, db.Time(until))
}

// Remove ends an event, sent or not.
func Remove(tx *db.Tx, d Delivery) error { return tx.Exec(`DELETE FROM outbox WHERE id = $1`, d.ID) }

// forgetEvents keeps what was purged from being sent after all.
func forgetEvents(c *op.Call, id string) error {
	mark := `"data":{"id":"` + id + `"`
	if number, isMessage := strings.CutPrefix(id, "message#"); isMessage {
		// Other projects have messages of the same number.
		project, err := db.JSON{Pointer: &c.Project.Name}.Value()
		if err != nil {
			return err
		}
		mark = fmt.Sprintf(`"project":%s,"data":{"id":%s,`, project, number)
	}
	return c.Exec(`DELETE FROM outbox WHERE replace(body, $1, '') <> body`, mark)
}

// Waiting counts the events in the outbox.
func Waiting(tx *db.Tx) (int, error) {
	count, _, err := db.One(tx, db.Column[int], `SELECT count(*) FROM outbox`)
	return count, err
}
