package campaign

import (
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

const (
	urgent, usualPriority, lowestPriority = 0, 2, 4
	maxMessage                            = 4 << 10
)

func scanMessage(row db.Row) (m afterword.Message, err error) {
	err = row.Scan(&m.ID, &m.CampaignID, &m.Priority, &m.Text, &m.CreatedBy, (*db.Time)(&m.CreatedAt), (*db.Time)(&m.AckedAt))
	m.Purged = m.Text == ""
	return m, err
}

const selectMessages = `SELECT id, campaign_id, priority, text, created_by, created_at, acked_at FROM inbox WHERE project_id = $1`

func insertMessage(c *op.Call, m afterword.Message) error {
	return c.Exec(`INSERT INTO inbox (project_id, id, campaign_id, priority, text, created_by, created_at, acked_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		c.Project.ID, m.ID, m.CampaignID, m.Priority, m.Text, m.CreatedBy, db.Time(m.CreatedAt), db.Time(m.AckedAt))
}

// openMessages includes the project's own, so that one sent between two campaigns reaches the next.
func openMessages(c *op.Call, campaignID int64) ([]afterword.Message, error) {
	return db.All(c.Tx, scanMessage, selectMessages+` AND acked_at = 0 AND campaign_id IN (0, $2) ORDER BY priority, id`, c.Project.ID, campaignID)
}

func checkMessage(m afterword.Message) error {
	if m.Priority < urgent || m.Priority > lowestPriority {
		return afterword.Errorf(afterword.Invalid, "the priority is %d, but must be from 0 (urgent) to %d", m.Priority, lowestPriority)
	}
	if m.Text == "" && !m.Purged {
		return afterword.Errorf(afterword.Invalid, "the message is empty")
	}
	return op.Within("the message", m.Text, maxMessage)
}

func sendMessage(c *op.Call, request afterword.SendMessageRequest) (response afterword.MessageResponse, err error) {
	message := afterword.Message{Text: strings.TrimSpace(request.Text), Priority: usualPriority, CreatedBy: c.Caller.Actor, CreatedAt: c.Now}
	if request.Priority != nil {
		message.Priority = *request.Priority
	}
	if err := checkMessage(message); err != nil {
		return response, err
	}
	chosen, err := choose(c, request.Campaign)
	if err != nil {
		return response, err
	}
	message.CampaignID = chosen.ID
	if message.ID, err = c.Next(c.Project.ID, "inbox"); err != nil {
		return response, err
	}
	if message.Priority == urgent {
		c.Announce(op.EventUrgentMessage, message)
	}
	return afterword.MessageResponse{Message: message, Masked: c.Masked()}, insertMessage(c, message)
}

func readInbox(c *op.Call, request afterword.CampaignRequest) (response afterword.InboxResponse, err error) {
	chosen, err := choose(c, request.Campaign)
	if err == nil {
		response.Messages, err = openMessages(c, chosen.ID)
	}
	return response, err
}

func markAcked(c *op.Call, m afterword.Message) error {
	return c.Exec(`UPDATE inbox SET acked_at = $3 WHERE project_id = $1 AND id = $2 AND acked_at = 0`, c.Project.ID, m.ID, db.Time(m.AckedAt))
}

func ackMessage(c *op.Call, request afterword.AckMessageRequest) (afterword.MessageResponse, error) {
	if err := markAcked(c, afterword.Message{ID: request.ID, AckedAt: c.Now}); err != nil {
		return afterword.MessageResponse{}, err
	}
	message, found, err := db.One(c.Tx, scanMessage, selectMessages+` AND id = $2`, c.Project.ID, request.ID)
	if err == nil && !found {
		err = afterword.Errorf(afterword.NotFound, "there is no message#%d; `afterword inbox` lists the open ones", request.ID)
	}
	return afterword.MessageResponse{Message: message}, err
}
