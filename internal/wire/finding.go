package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// The channels that a note can come through. The channel decides its starting confidence and how a brief attributes it.
const (
	ChannelAPI        = "api"
	ChannelCLI        = "cli"
	ChannelMCP        = "mcp"
	ChannelHook       = "hook"
	ChannelLoop       = "loop"
	ChannelImport     = "import"
	ChannelCampaign   = "campaign"
	ChannelStatement  = "statement"   // a user's own words: does not decay
	ChannelFile       = "memory_file" // an entry of a memory file
	ChannelReview     = "review"
	ChannelCI         = "ci"
	ChannelSelfReview = "self_review"
	ChannelHistory    = "history"
	ChannelDistiller  = "distiller"
)

// Inferred reports whether a channel's notes were drawn from outside text, rather than stated by someone.
func Inferred(channel string) bool {
	switch channel {
	case ChannelReview, ChannelCI, ChannelSelfReview, ChannelHistory, ChannelDistiller:
		return true
	}
	return false
}

// Finding is a draft that a learner made, with what the learner knows about it.
type Finding struct {
	afterword.Draft
	// Channel and Author default to the caller's channel and actor.
	Channel string `json:"channel,omitempty"`
	Author  string `json:"author,omitempty"`
	// Occasion identifies the input, such as a comment's URL or a log's hash. The same occasion again changes
	// nothing, and another one is evidence. The default is the caller's run, else Ref.
	Occasion string `json:"occasion,omitempty"`
	// At is when the thing was said, if that was not now.
	At time.Time `json:"at,omitzero"`

	// Proposed keeps the note out of briefs until someone accepts it.
	Proposed bool `json:"proposed,omitempty"`
	// Lasting exempts the note from decay.
	Lasting bool `json:"lasting,omitempty"`
	// Quiet keeps the note out of task briefs until it has occurred twice.
	Quiet bool `json:"quiet,omitempty"`
	// Confidence overrides the channel's starting confidence.
	Confidence float64 `json:"confidence,omitempty"`
	// Replaces is the id of a note that this one supersedes, for Reason, once it is active.
	Replaces string `json:"replaces,omitempty"`
	Reason   string `json:"reason,omitempty"`

	// File is the memory file that holds the entry.
	File string `json:"file,omitempty"`
	// Findings with one Fingerprint are one note, even if their words differ.
	Fingerprint string   `json:"fingerprint,omitempty"`
	Type        string   `json:"type,omitempty"`
	Category    string   `json:"category,omitempty"`
	Tests       []string `json:"tests,omitempty"`
	Fix         string   `json:"fix,omitempty"`
}

// Outcome says what writing a finding did.
type Outcome string

// The outcomes of a write.
const (
	Created    Outcome = "created"
	Reinforced Outcome = "reinforced" // it was known, and this was a new occasion
	Revived    Outcome = "revived"    // it was out of use, and is back
	Unchanged  Outcome = "unchanged"  // it was known from this occasion
	Suppressed Outcome = "suppressed" // someone retired, superseded or purged it, so it stays out
)

// LearnRequest stores findings together. With DryRun the response is the same, but nothing is stored.
type LearnRequest struct {
	Findings []Finding `json:"findings"`
	DryRun   bool      `json:"dry_run,omitempty"`
}

// Learned is the result for one finding. Note is nil if it was purged.
type Learned struct {
	Note    *afterword.Note `json:"note,omitempty"`
	Outcome Outcome         `json:"outcome"`
	// Contradicts lists the standing notes that the note plainly negates.
	Contradicts []string `json:"contradicts,omitempty"`
}

// LearnResponse has a result for each finding, in order.
type LearnResponse struct {
	Results []Learned `json:"results"`
	Masked  int       `json:"masked,omitempty"`
}

// Learn stores what a learner found.
func Learn(ctx context.Context, client *afterword.Client, request LearnRequest) (LearnResponse, error) {
	return call[LearnResponse](ctx, client, "learn", request)
}
