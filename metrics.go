package afterword

import "context"

// Totals adds up runs. A run counts on the UTC day on which it started.
type Totals struct {
	Runs      int64 `json:"runs"`
	Completed int64 `json:"completed"`
	Failed    int64 `json:"failed"`
	Ended     int64 `json:"ended"`
	Abandoned int64 `json:"abandoned"`
	Running   int64 `json:"running"`
	// SuccessRate is the share of completed runs among those with a verdict, and nil when none has one.
	SuccessRate *float64 `json:"success_rate"`

	DurationMS int64 `json:"duration_ms"`
	// MeanDurationMS is taken over the runs whose duration is known.
	MeanDurationMS int64 `json:"mean_duration_ms"`

	Tokens
	// CostUSD adds up the costs that are known, of which CostEstimatedUSD were estimated from prices.
	CostUSD          float64 `json:"cost_usd"`
	CostEstimatedUSD float64 `json:"cost_estimated_usd"`
	RunsWithoutCost  int64   `json:"runs_without_cost"`

	FilesChanged int64 `json:"files_changed"`
	LinesAdded   int64 `json:"lines_added"`
	LinesRemoved int64 `json:"lines_removed"`
	PullRequests int64 `json:"pull_requests"`

	// BriefTokens is what briefs added to the prompts of RunsBriefed runs.
	BriefTokens int64 `json:"brief_tokens"`
	RunsBriefed int64 `json:"runs_briefed"`
}

// MetricsRequest selects runs to add up. The zero value gives the project's lifetime totals.
type MetricsRequest struct {
	// Days keeps the runs of the last so many UTC days, today included.
	Days int `json:"days,omitempty"`
	// By also splits the totals by "day", "project", "task_type", "agent" or "model".
	By          string `json:"by,omitempty"`
	AllProjects bool   `json:"all_projects,omitempty"`
}

// Group is the totals of the runs that share a day (as 2006-01-02), a project, a task type, an agent or a model.
type Group struct {
	Name string `json:"name"`
	Totals
}

// MetricsResponse holds the totals and their split. Days come oldest first, those
// without runs too when the request has Days. Other groups come busiest first.
type MetricsResponse struct {
	Totals Totals  `json:"totals"`
	Groups []Group `json:"groups"`
	// Failures is set when the request has no By.
	Failures *FailureCounts `json:"failures,omitempty"`
}

// FailureCounts say how often learned failures came back. A failure counts once for each run or log.
type FailureCounts struct {
	// New were met for the first time, and Recurred were known already.
	New      int64 `json:"new"`
	Recurred int64 `json:"recurred"`
	// RecurredAfterFix came back although a fix was there to offer.
	RecurredAfterFix int64 `json:"recurred_after_fix"`
}

// Metrics adds up runs.
func (c *Client) Metrics(ctx context.Context, request MetricsRequest) (MetricsResponse, error) {
	return call[MetricsResponse](ctx, c, "metrics", request)
}
