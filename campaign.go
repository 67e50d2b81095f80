package afterword

import (
	"context"
	"time"
)

// Campaign is a long effort on one project, often to improve one metric.
//
// Requests name a campaign by its name, or as "campaign#N". With no name they take the active one that was started
// in the nearest folder around [Checkout.Dir], else the project's only active one. The name "0" stands for the project
// itself, which has a journal and an inbox too.
type Campaign struct {
	ID     int64  `json:"id"`
	Name   string `json:"name"`
	Status string `json:"status"` // active or stopped
	Metric string `json:"metric,omitempty"`
	Goal   string `json:"goal,omitempty"` // min or max
	Folder string `json:"folder,omitempty"`
	// Candidates counts all tries, and Kept those that were kept. Head is the latest of these.
	Candidates int        `json:"candidates"`
	Kept       int        `json:"kept"`
	Head       *Candidate `json:"head,omitempty"`
	CreatedBy  string     `json:"created_by"`
	CreatedAt  time.Time  `json:"created_at"`
	StoppedAt  time.Time  `json:"stopped_at,omitzero"`
}

// Idea is something to try. A campaign's conclusions are drawn for each family of ideas.
type Idea struct {
	ID         int64     `json:"id"`
	CampaignID int64     `json:"campaign_id"`
	Title      string    `json:"title"`
	Family     string    `json:"family"`
	CreatedBy  string    `json:"created_by"`
	CreatedAt  time.Time `json:"created_at"`
}

// Candidate is one measured try. One with no idea is a baseline.
type Candidate struct {
	ID         int64     `json:"id"`
	CampaignID int64     `json:"campaign_id"`
	IdeaID     int64     `json:"idea_id,omitempty"`
	Value      *float64  `json:"value,omitempty"`
	Verdict    string    `json:"verdict"` // keep, discard or crash
	Comment    string    `json:"comment,omitempty"`
	Commit     string    `json:"commit,omitempty"`
	CreatedBy  string    `json:"created_by"`
	CreatedAt  time.Time `json:"created_at"`
}

// StartCampaignRequest describes a new campaign.
type StartCampaignRequest struct {
	Name   string `json:"name"`
	Metric string `json:"metric,omitempty"`
	Goal   string `json:"goal,omitempty"`
}

// CampaignResponse is one campaign.
type CampaignResponse struct {
	Campaign Campaign `json:"campaign"`
	Masked   int      `json:"masked,omitempty"`
}

// StartCampaign starts a campaign in the caller's folder.
func (c *Client) StartCampaign(ctx context.Context, request StartCampaignRequest) (CampaignResponse, error) {
	return call[CampaignResponse](ctx, c, "start_campaign", request)
}

// CampaignsResponse lists campaigns, oldest first.
type CampaignsResponse struct {
	Campaigns []Campaign `json:"campaigns"`
}

// ListCampaigns returns the project's campaigns.
func (c *Client) ListCampaigns(ctx context.Context) (CampaignsResponse, error) {
	return call[CampaignsResponse](ctx, c, "list_campaigns", struct{}{})
}

// CampaignRequest names a campaign.
type CampaignRequest struct {
	Campaign string `json:"campaign,omitempty"`
}

// ShowCampaignResponse is a campaign with all that it tried, oldest first.
type ShowCampaignResponse struct {
	Campaign   Campaign    `json:"campaign"`
	Ideas      []Idea      `json:"ideas"`
	Candidates []Candidate `json:"candidates"`
}

// ShowCampaign returns a campaign with its ideas and candidates.
func (c *Client) ShowCampaign(ctx context.Context, request CampaignRequest) (ShowCampaignResponse, error) {
	return call[ShowCampaignResponse](ctx, c, "show_campaign", request)
}

// StopCampaignResponse holds the lessons that stopping wrote, and those of the campaign's families that it left as they were.
type StopCampaignResponse struct {
	Campaign Campaign `json:"campaign"`
	Lessons  []Note   `json:"lessons"`
	Retained []Note   `json:"retained"`
}

// StopCampaign ends a campaign, and writes a lesson for each family from its measurements. Stopping again changes nothing.
func (c *Client) StopCampaign(ctx context.Context, request CampaignRequest) (StopCampaignResponse, error) {
	return call[StopCampaignResponse](ctx, c, "stop_campaign", request)
}

// AddIdeaRequest describes a new idea.
type AddIdeaRequest struct {
	Campaign string `json:"campaign,omitempty"`
	Title    string `json:"title"`
	Family   string `json:"family"`
}

// IdeaResponse is a new idea, with the current lesson on its family if there is one.
type IdeaResponse struct {
	Idea   Idea  `json:"idea"`
	Lesson *Note `json:"lesson,omitempty"`
	Masked int   `json:"masked,omitempty"`
}

// AddIdea records something to try.
func (c *Client) AddIdea(ctx context.Context, request AddIdeaRequest) (IdeaResponse, error) {
	return call[IdeaResponse](ctx, c, "add_idea", request)
}

// AddCandidateRequest describes a try. With an idea, it belongs to that idea's campaign.
type AddCandidateRequest struct {
	Campaign string   `json:"campaign,omitempty"`
	Idea     int64    `json:"idea,omitempty"`
	Value    *float64 `json:"value,omitempty"`
	Verdict  string   `json:"verdict"`
	Comment  string   `json:"comment,omitempty"`
}

// CandidateResponse is a new candidate. Change is its value minus that of the head before it.
type CandidateResponse struct {
	Candidate Candidate `json:"candidate"`
	Change    *float64  `json:"change,omitempty"`
	Masked    int       `json:"masked,omitempty"`
}

// AddCandidate records a measured try.
func (c *Client) AddCandidate(ctx context.Context, request AddCandidateRequest) (CandidateResponse, error) {
	return call[CandidateResponse](ctx, c, "add_candidate", request)
}

// AddLessonRequest is a conclusion on a family of ideas, and in Body the reason for it.
type AddLessonRequest struct {
	Lesson
	Body string `json:"body"`
	// Author replaces the caller's actor, except on a server.
	Author string `json:"author,omitempty"`
}

// LessonResponse is the family's current lesson.
type LessonResponse struct {
	Note Note `json:"note"`
	// Outranked is set when the lesson was not written: an untested one never replaces a measured one.
	Outranked bool `json:"outranked,omitempty"`
	Masked    int  `json:"masked,omitempty"`
}

// AddLesson writes a lesson, which replaces the project's older one on that family.
func (c *Client) AddLesson(ctx context.Context, request AddLessonRequest) (LessonResponse, error) {
	return call[LessonResponse](ctx, c, "add_lesson", request)
}

// ListLessons returns the project's current lessons, the dead ends first.
func (c *Client) ListLessons(ctx context.Context) (NotesResponse, error) {
	return call[NotesResponse](ctx, c, "list_lessons", struct{}{})
}

// WakeRequest names a campaign, and a budget in tokens that overrides the caller's settings.
type WakeRequest struct {
	Campaign string `json:"campaign,omitempty"`
	Budget   int    `json:"budget,omitempty"`
}

// WakeResponse is text for an orchestrator's prompt.
type WakeResponse struct {
	Text string `json:"text"`
}

// Wake returns all that an orchestrator needs after losing its context: journal, inbox, campaigns, lessons and standing notes.
func (c *Client) Wake(ctx context.Context, request WakeRequest) (WakeResponse, error) {
	return call[WakeResponse](ctx, c, "wake", request)
}

// HandoffRequest gives a worker a task.
type HandoffRequest struct {
	Worker string `json:"worker"`
	Task   string `json:"task"`
}

// HandoffResponse holds the copies that were put into the notebook. Existing counts the notes that were there, which prevent any.
type HandoffResponse struct {
	Seeded   int    `json:"seeded"`
	Existing int    `json:"existing"`
	Notes    []Note `json:"notes"`
}

// Handoff copies the notes that bear on a task into a worker's notebook, if that is empty.
func (c *Client) Handoff(ctx context.Context, request HandoffRequest) (HandoffResponse, error) {
	return call[HandoffResponse](ctx, c, "handoff", request)
}

// Promote lifts a note from a worker's notebook to the project.
func (c *Client) Promote(ctx context.Context, request NoteRequest) (NoteResponse, error) {
	return call[NoteResponse](ctx, c, "promote", request)
}
