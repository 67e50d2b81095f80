package afterword

import (
	"context"
	"time"
)

// RunStatus says where a run stands.
type RunStatus string

// The statuses of a run. Only completed and failed are verdicts: they alone
// move confidence and count towards a success rate.
const (
	RunRunning   RunStatus = "running"
	RunCompleted RunStatus = "completed" // a check, CI or a person verified the work
	RunFailed    RunStatus = "failed"
	RunEnded     RunStatus = "ended"     // the agent stopped and nothing verified its work
	RunAbandoned RunStatus = "abandoned" // interrupted, or its process died
)

// Run is one piece of work by an agent: what it was asked, what it was told,
// what it changed and what it cost.
type Run struct {
	ID       string    `json:"id"`
	Project  string    `json:"project"`
	Task     string    `json:"task"`
	TaskID   string    `json:"task_id,omitempty"`
	TaskType string    `json:"task_type,omitempty"`
	Status   RunStatus `json:"status"`
	Actor    string    `json:"actor,omitempty"`
	Agent    string    `json:"agent,omitempty"`
	Model    string    `json:"model,omitempty"`
	Session  string    `json:"session,omitempty"`

	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
	// DurationMS leaves out the pauses of a session that was resumed.
	DurationMS int64 `json:"duration_ms"`

	Tokens
	// CostUSD is nil when the cost is unknown, which is not the same as free.
	CostUSD       *float64 `json:"cost_usd"`
	CostEstimated bool     `json:"cost_estimated"`

	Changes
	// Baseline is the StartRunRequest.Baseline that changes are measured from.
	Baseline string `json:"baseline,omitempty"`
	Commit   string `json:"commit"`
	Branch   string `json:"branch,omitempty"`
	PRURL    string `json:"pr_url"`

	// Shown and Used are note ids.
	Shown []string `json:"shown"`
	Used  []string `json:"used"`
	// BriefTokens is what briefs added to the prompts, at 4 bytes a token.
	BriefTokens int64 `json:"brief_tokens"`
}

// Tokens counts a model's tokens. Input leaves out cached tokens, and Output
// includes reasoning.
type Tokens struct {
	Input      int64 `json:"tokens_input"`
	Output     int64 `json:"tokens_output"`
	CacheRead  int64 `json:"tokens_cache_read"`
	CacheWrite int64 `json:"tokens_cache_write"`
}

// PlusTokens returns the sum of t and other. Both methods say "tokens" because runs and totals inherit them.
func (t Tokens) PlusTokens(other Tokens) Tokens {
	return Tokens{t.Input + other.Input, t.Output + other.Output, t.CacheRead + other.CacheRead, t.CacheWrite + other.CacheWrite}
}

// TotalTokens counts the tokens of every kind.
func (t Tokens) TotalTokens() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Usage is one report of what an agent spent. Sending a report again changes
// nothing, and a session's usage counts once however many runs report it: each
// run gets the part that no other run has.
type Usage struct {
	// Session is the agent's own session id. Without one, the figures correct those of this run.
	Session string `json:"session,omitempty"`
	// Part is empty when the figures are the session's totals so far. When they
	// cover one invocation only, it is a name for that invocation, and parts add up.
	Part  string `json:"part,omitempty"`
	Model string `json:"model,omitempty"`
	Tokens
	CostUSD       *float64 `json:"cost_usd,omitempty"`
	CostEstimated bool     `json:"cost_estimated,omitempty"`
}

// Changes is what a run did to the working tree.
type Changes struct {
	FilesChanged int64 `json:"files_changed"`
	LinesAdded   int64 `json:"lines_added"`
	LinesRemoved int64 `json:"lines_removed"`
	// Files are paths from the repository's root. The first 1,000 are kept.
	Files []string `json:"files"`
}

// StartRunRequest opens a run. Only Task is needed, and with a Session it may come later.
type StartRunRequest struct {
	Task     string `json:"task,omitempty"`
	TaskID   string `json:"task_id,omitempty"`
	TaskType string `json:"task_type,omitempty"`
	Agent    string `json:"agent,omitempty"`
	Model    string `json:"model,omitempty"`
	// Session is the agent's own session id. A session has one run: starting it
	// again returns that run, reopened if it had finished, with its empty fields filled in.
	Session string `json:"session,omitempty"`
	Branch  string `json:"branch,omitempty"`
	// Baseline is the caller's name for the state of the working tree, such as a git tree id.
	Baseline string `json:"baseline,omitempty"`
}

// RunReport is news about a run. Empty fields leave the run as it is.
type RunReport struct {
	// Task and TaskType are taken only by a run that has none yet.
	Task     string `json:"task,omitempty"`
	TaskType string `json:"task_type,omitempty"`
	Agent    string `json:"agent,omitempty"`
	Model    string `json:"model,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Branch   string `json:"branch,omitempty"`
	PRURL    string `json:"pr_url,omitempty"`
	// Changes are all those since the baseline, and replace any reported before.
	Changes *Changes `json:"changes,omitempty"`
	Usage   []Usage  `json:"usage,omitempty"`
	// Used names notes that the work relied on. An unknown id is an error.
	Used []string `json:"used,omitempty"`
	// Cited is text that the agent wrote. The notes whose ids it holds count as used, unless the run wrote them.
	Cited string `json:"cited,omitempty"`
}

// UpdateRunRequest adds to a run's record, before or after it finishes.
type UpdateRunRequest struct {
	ID string `json:"id"`
	RunReport
}

// FinishRunRequest closes a run. A run that ended or was abandoned can still
// get a verdict; changing a verdict is a conflict.
type FinishRunRequest struct {
	ID     string    `json:"id"`
	Status RunStatus `json:"status"`
	RunReport
}

// ShowRunRequest names a run.
type ShowRunRequest struct {
	ID string `json:"id"`
}

// RunResponse holds a run as it now stands.
type RunResponse struct {
	Run Run `json:"run"`
	// Masked counts the secrets that were masked before storing.
	Masked int `json:"masked,omitempty"`
}

// ListRunsRequest selects runs, newest first. The zero value lists the project's latest 50.
type ListRunsRequest struct {
	Status   RunStatus `json:"status,omitempty"`
	TaskType string    `json:"task_type,omitempty"`
	Session  string    `json:"session,omitempty"`
	// PRURL, Branch and Commits find a pull request's runs: a run needs to match only one of them.
	PRURL   string   `json:"pr_url,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Commits []string `json:"commits,omitempty"`
	// Days keeps the runs started in the last so many UTC days, today included.
	Days        int  `json:"days,omitempty"`
	AllProjects bool `json:"all_projects,omitempty"`
	Limit       int  `json:"limit,omitempty"`
	// After continues a listing: it is the Next of the response before.
	After string `json:"after,omitempty"`
}

// ListRunsResponse is one page of runs.
type ListRunsResponse struct {
	Runs []Run `json:"runs"`
	// Next is set when there are more.
	Next string `json:"next,omitempty"`
}

// StartRun opens a run. Pass its id as [Caller.Run] to tie briefs and notes to it.
func (c *Client) StartRun(ctx context.Context, request StartRunRequest) (RunResponse, error) {
	return call[RunResponse](ctx, c, "start_run", request)
}

// UpdateRun adds to a run's record.
func (c *Client) UpdateRun(ctx context.Context, request UpdateRunRequest) (RunResponse, error) {
	return call[RunResponse](ctx, c, "update_run", request)
}

// FinishRun closes a run. A verdict becomes evidence for the notes that the run was shown and used, and faded notes are pruned.
func (c *Client) FinishRun(ctx context.Context, request FinishRunRequest) (RunResponse, error) {
	return call[RunResponse](ctx, c, "finish_run", request)
}

// ShowRun returns one run.
func (c *Client) ShowRun(ctx context.Context, request ShowRunRequest) (RunResponse, error) {
	return call[RunResponse](ctx, c, "show_run", request)
}

// ListRuns returns runs, newest first.
func (c *Client) ListRuns(ctx context.Context, request ListRunsRequest) (ListRunsResponse, error) {
	return call[ListRunsResponse](ctx, c, "list_runs", request)
}
