package wire

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/afterword/afterword"
)

// Window names one context window of an agent: a session's own, or a subagent's.
type Window struct {
	Session  string `json:"session"`
	Subagent string `json:"subagent,omitempty"`
	// Emptied says that the window has just lost what it was shown, as in compaction.
	Emptied bool `json:"emptied,omitempty"`
}

// SessionBriefRequest asks for what a window has not seen: the notes for a prompt, or without one the standing notes.
type SessionBriefRequest struct {
	Window
	Prompt string `json:"prompt,omitempty"`
	// Loaded names the memory files that the agent reads by itself. A name with no folder stands for one in any folder.
	Loaded   []string `json:"loaded,omitempty"`
	MaxBytes int      `json:"max_bytes"`
}

// SessionBriefResponse is a brief. With Wake, its text is an active campaign's wake, and cannot be laid out again.
type SessionBriefResponse struct {
	Brief afterword.BriefResponse `json:"brief"`
	Wake  bool                    `json:"wake"`
}

// SessionBrief returns a brief for a window, and records nothing.
func SessionBrief(ctx context.Context, client *afterword.Client, request SessionBriefRequest) (SessionBriefResponse, error) {
	return call[SessionBriefResponse](ctx, client, "brief_session", request)
}

// RulesRequest has words of a user's that may withdraw a rule.
type RulesRequest struct {
	Text string `json:"text"`
}

// MatchRules returns the standing notes on the subject of some words.
func MatchRules(ctx context.Context, client *afterword.Client, request RulesRequest) (afterword.NotesResponse, error) {
	return call[afterword.NotesResponse](ctx, client, "match_rules", request)
}

// PassageID stands for a passage among the ids of what a window was shown.
func PassageID(passage afterword.Passage) string { return TextID(passage.Path + "\n" + passage.Text) }

// TextID stands for any other text there.
func TextID(text string) string { return fmt.Sprintf("text:%.12x", sha256.Sum256([]byte(text))) }

// ActionRequest describes what an agent is about to do.
type ActionRequest struct {
	Window
	// Command is a shell line, and Paths are files to be edited: from the repository's root, or absolute if outside it.
	Command string   `json:"command,omitempty"`
	Paths   []string `json:"paths,omitempty"`
	Loaded  []string `json:"loaded,omitempty"`
	// Former are paths that those files may have had before a move. They match anchors, and no trigger.
	Former []string `json:"former,omitempty"`
}

// ActionResponse has the notes that deny an action, and those that bear on it and that the window has not seen.
type ActionResponse struct {
	Blocking []afterword.Note `json:"blocking"`
	Notes    []afterword.Note `json:"notes"`
	// Moved has the ids of those that match only a former path. The caller must check where their anchors lead.
	Moved []string `json:"moved,omitempty"`
}

// MatchAction returns the notes whose triggers or anchors match an action.
func MatchAction(ctx context.Context, client *afterword.Client, request ActionRequest) (ActionResponse, error) {
	return call[ActionResponse](ctx, client, "match_action", request)
}

// FailureRequest describes the failures of a command that an agent ran.
type FailureRequest struct {
	Window
	// Summary has a line for each failure, and the files that they name.
	Summary      string   `json:"summary"`
	Fingerprints []string `json:"fingerprints"`
	Loaded       []string `json:"loaded,omitempty"`
}

// FailureResponse has those of the failures whose fix is known, and the notes that may explain them and that the window
// has not seen.
type FailureResponse struct {
	Fixed []afterword.Note `json:"fixed"`
	Notes []afterword.Note `json:"notes"`
}

// MatchFailure returns what the store has to say about failures, and records nothing.
func MatchFailure(ctx context.Context, client *afterword.Client, request FailureRequest) (FailureResponse, error) {
	return call[FailureResponse](ctx, client, "match_failure", request)
}

// SessionEvent is all that one hook has to write.
type SessionEvent struct {
	Window
	// Run opens or reopens the session's run. A caller that is in a run joins that one instead.
	Run afterword.StartRunRequest `json:"run"`
	// Statements are the user's own.
	Statements []Finding `json:"statements,omitempty"`
	// Shown is what the hook is about to inject, in so many bytes.
	Shown []Shown `json:"shown,omitempty"`
	Bytes int     `json:"bytes,omitempty"`
}

// SessionEventResponse says what became of an event.
type SessionEventResponse struct {
	Run string `json:"run"`
	// Repeated says that the window had all of Shown already, as when an event is delivered twice.
	Repeated bool `json:"repeated"`
	// Statements has the results that are news to the window.
	Statements []Statement `json:"statements"`
	Masked     int         `json:"masked,omitempty"`
}

// Statement is what became of a user's statement.
type Statement struct {
	Learned
	// Related are older standing notes on the same subject that are still briefed. It may be meant to replace one.
	Related []afterword.Note `json:"related,omitempty"`
}

// RecordSessionEvent writes an event in one transaction.
func RecordSessionEvent(ctx context.Context, client *afterword.Client, event SessionEvent) (SessionEventResponse, error) {
	return call[SessionEventResponse](ctx, client, "record_session_event", event)
}

// PastSession is a session that ran without hooks.
type PastSession struct {
	Run      afterword.StartRunRequest `json:"run"`
	Started  time.Time                 `json:"started,omitzero"`
	Finished time.Time                 `json:"finished,omitzero"`
	Status   afterword.RunStatus       `json:"status"`
	Usage    []afterword.Usage         `json:"usage,omitempty"`
}

// RecordPastSession stores a session as a run of its own time. For a session that has a run, it only updates the usage.
func RecordPastSession(ctx context.Context, client *afterword.Client, session PastSession) (afterword.RunResponse, error) {
	return call[afterword.RunResponse](ctx, client, "record_past_session", session)
}

// Contradiction is a standing note that is left out of briefs, and the newer one that negates it.
type Contradiction struct {
	Newer afterword.Note `json:"newer"`
	Older afterword.Note `json:"older"`
}

// ContradictionsResponse lists the pairs that await review.
type ContradictionsResponse struct {
	Pairs []Contradiction `json:"pairs"`
}

// Contradictions returns the pairs of standing notes that negate each other.
func Contradictions(ctx context.Context, client *afterword.Client) (ContradictionsResponse, error) {
	return call[ContradictionsResponse](ctx, client, "list_contradictions", None{})
}
