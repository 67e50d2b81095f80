package afterword

import (
	"context"
	"time"
)

// JournalEntry is one line of a journal. With no campaign, it is the project's own.
type JournalEntry struct {
	ID         int64  `json:"id"`
	CampaignID int64  `json:"campaign_id,omitempty"`
	Text       string `json:"text"`
	// Purged marks a line whose text an administrator erased.
	Purged    bool      `json:"purged,omitempty"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

// AppendJournalRequest is a line of 1 to 280 bytes, once its white space is folded.
type AppendJournalRequest struct {
	Campaign string `json:"campaign,omitempty"`
	Text     string `json:"text"`
}

// JournalEntryResponse is a new line.
type JournalEntryResponse struct {
	Entry  JournalEntry `json:"entry"`
	Masked int          `json:"masked,omitempty"`
}

// AppendJournal adds a line that no one can change.
func (c *Client) AppendJournal(ctx context.Context, request AppendJournalRequest) (JournalEntryResponse, error) {
	return call[JournalEntryResponse](ctx, c, "append_journal", request)
}

// ReadJournalRequest asks for the newest lines: 50 by default, and only those numbered below Before if that is set.
type ReadJournalRequest struct {
	Campaign string `json:"campaign,omitempty"`
	Limit    int    `json:"limit,omitempty"`
	Before   int64  `json:"before,omitempty"`
}

// JournalResponse holds lines oldest first, and how many the journal has in all.
type JournalResponse struct {
	Entries []JournalEntry `json:"entries"`
	Total   int            `json:"total"`
}

// ReadJournal returns the newest lines of a journal.
func (c *Client) ReadJournal(ctx context.Context, request ReadJournalRequest) (JournalResponse, error) {
	return call[JournalResponse](ctx, c, "read_journal", request)
}

// Message is something for an orchestrator to see, which is open until it is acknowledged.
type Message struct {
	ID         int64 `json:"id"`
	CampaignID int64 `json:"campaign_id,omitempty"`
	// Priority is 0, urgent, to 4.
	Priority  int       `json:"priority"`
	Text      string    `json:"text"`
	Purged    bool      `json:"purged,omitempty"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	AckedAt   time.Time `json:"acked_at,omitzero"`
}

// SendMessageRequest is a new message. The default priority is 2.
type SendMessageRequest struct {
	Campaign string `json:"campaign,omitempty"`
	Text     string `json:"text"`
	Priority *int   `json:"priority,omitempty"`
}

// MessageResponse is one message.
type MessageResponse struct {
	Message Message `json:"message"`
	Masked  int     `json:"masked,omitempty"`
}

// SendMessage puts a message into an inbox.
func (c *Client) SendMessage(ctx context.Context, request SendMessageRequest) (MessageResponse, error) {
	return call[MessageResponse](ctx, c, "send_message", request)
}

// InboxResponse holds the open messages, most urgent first.
type InboxResponse struct {
	Messages []Message `json:"messages"`
}

// ReadInbox returns the open messages of a campaign, and those of the project itself.
func (c *Client) ReadInbox(ctx context.Context, request CampaignRequest) (InboxResponse, error) {
	return call[InboxResponse](ctx, c, "read_inbox", request)
}

// AckMessageRequest names a message by its number.
type AckMessageRequest struct {
	ID int64 `json:"id"`
}

// AckMessage closes a message.
func (c *Client) AckMessage(ctx context.Context, request AckMessageRequest) (MessageResponse, error) {
	return call[MessageResponse](ctx, c, "ack_message", request)
}
