package campaign

import (
	"math"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

const maxLine = 280

func scanEntry(row db.Row) (e afterword.JournalEntry, err error) {
	err = row.Scan(&e.ID, &e.CampaignID, &e.Text, &e.CreatedBy, (*db.Time)(&e.CreatedAt))
	e.Purged = e.Text == ""
	return e, err
}

const selectEntries = `SELECT id, campaign_id, text, created_by, created_at FROM journal WHERE project_id = $1`

func journalLength(c *op.Call, campaignID int64) (int, error) {
	length, _, err := db.One(c.Tx, db.Column[int],
		`SELECT ordinal FROM journal WHERE project_id = $1 AND campaign_id = $2 ORDER BY ordinal DESC LIMIT 1`, c.Project.ID, campaignID)
	return length, err
}

func insertEntry(c *op.Call, e afterword.JournalEntry) error {
	length, err := journalLength(c, e.CampaignID)
	if err != nil {
		return err
	}
	return c.Exec(`INSERT INTO journal (project_id, id, campaign_id, ordinal, text, created_by, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		c.Project.ID, e.ID, e.CampaignID, length+1, e.Text, e.CreatedBy, db.Time(e.CreatedAt))
}

// newestEntries returns lines of one journal, newest first.
func newestEntries(c *op.Call, campaignID, before int64, limit int) ([]afterword.JournalEntry, error) {
	if before <= 0 {
		before = math.MaxInt64
	}
	// Adding 0 keeps the planners on the index that has this order.
	return db.All(c.Tx, scanEntry, selectEntries+` AND campaign_id = $2 AND id + 0 < $3 ORDER BY ordinal DESC LIMIT $4`,
		c.Project.ID, campaignID, before, limit)
}

func appendJournal(c *op.Call, request afterword.AppendJournalRequest) (response afterword.JournalEntryResponse, err error) {
	entry := afterword.JournalEntry{CreatedBy: c.Caller.Actor, CreatedAt: c.Now}
	if entry.Text, err = oneLine("the journal line", request.Text, maxLine); err != nil {
		if entry.Text != "" {
			err = afterword.Errorf(afterword.Invalid, "%v: shorten it, or keep the detail as a note with `afterword remember`", err)
		}
		return response, err
	}
	chosen, err := choose(c, request.Campaign)
	if err != nil {
		return response, err
	}
	entry.CampaignID = chosen.ID
	if entry.ID, err = c.Next(c.Project.ID, "journal"); err != nil {
		return response, err
	}
	return afterword.JournalEntryResponse{Entry: entry, Masked: c.Masked()}, insertEntry(c, entry)
}

func readJournal(c *op.Call, request afterword.ReadJournalRequest) (response afterword.JournalResponse, err error) {
	limit, err := op.Limit(request.Limit, 50)
	if err != nil {
		return response, err
	}
	chosen, err := choose(c, request.Campaign)
	if err != nil {
		return response, err
	}
	if response.Total, err = journalLength(c, chosen.ID); err != nil {
		return response, err
	}
	response.Entries, err = newestEntries(c, chosen.ID, request.Before, limit)
	slices.Reverse(response.Entries)
	return response, err
}
