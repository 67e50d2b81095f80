package afterword

import (
	"context"
	"time"
)

// RecallRequest is a search. The query is plain text: no character in it is syntax.
type RecallRequest struct {
	Query string `json:"query"`
	Kind  Kind   `json:"kind,omitempty"`
	Limit int    `json:"limit,omitempty"` // default 10
	// All includes proposed, superseded and retired notes.
	All bool `json:"all,omitempty"`
	// Explain fills in each match's Explanation.
	Explain bool `json:"explain,omitempty"`
}

// Match is a note that a search found. Scores compare only within one response.
type Match struct {
	Note
	Score       float64 `json:"score"`
	Explanation string  `json:"explanation,omitempty"`
}

// Passage is a part of the newest version of a document.
type Passage struct {
	Path     string    `json:"path"`
	Version  int       `json:"version"`
	Text     string    `json:"text"`
	SyncedAt time.Time `json:"synced_at,omitzero"`
}

// RecallResponse holds the best matches first.
type RecallResponse struct {
	Notes    []Match   `json:"notes"`
	Passages []Passage `json:"passages"`
}

// Recall ranks notes and passages of documents against a query.
func (c *Client) Recall(ctx context.Context, request RecallRequest) (RecallResponse, error) {
	return call[RecallResponse](ctx, c, "recall", request)
}

// BriefRequest describes the task at hand. With no task, a brief holds the standing notes alone.
type BriefRequest struct {
	Task string `json:"task,omitempty"`
	// TaskType, such as "bugfix", favours the notes that did well in runs of that type.
	TaskType string `json:"task_type,omitempty"`
	// Budget is in tokens of four bytes, and overrides the caller's settings.
	Budget int `json:"budget,omitempty"`
	// Explain fills in each note's Explanation.
	Explain bool `json:"explain,omitempty"`
}

// Why a note is in a brief.
const (
	WhyStanding = "standing"
	WhyTask     = "task"
)

// Briefed is a note in a brief.
type Briefed struct {
	Note
	Why         string `json:"why"` // WhyStanding or WhyTask
	Explanation string `json:"explanation,omitempty"`
}

// BriefResponse is text for an agent's prompt, and what is in it. Text is empty when nothing applies.
type BriefResponse struct {
	Text     string    `json:"text"`
	Notes    []Briefed `json:"notes"`
	Passages []Passage `json:"passages"`
	// Omitted counts what applies but did not fit.
	Omitted int `json:"omitted"`
}

// Brief returns the standing notes and what bears on a task, within a budget. For a caller in a run, it records what was shown.
func (c *Client) Brief(ctx context.Context, request BriefRequest) (BriefResponse, error) {
	return call[BriefResponse](ctx, c, "brief", request)
}
