package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// PatternsRequest selects among the active patterns and pitfalls.
type PatternsRequest struct {
	// Query ranks them by how well they match. Without it, the surest come first.
	Query string `json:"query,omitempty"`
	// Type is a pattern's type, or a failure's category.
	Type string `json:"type,omitempty"`
	// Anti keeps only the pitfalls.
	Anti  bool `json:"anti,omitempty"`
	Limit int  `json:"limit,omitempty"` // default 50
}

// Patterns lists or searches patterns and pitfalls. Total counts those over the limit too.
func Patterns(ctx context.Context, client *afterword.Client, request PatternsRequest) (afterword.ListResponse, error) {
	return call[afterword.ListResponse](ctx, client, "list_patterns", request)
}

// PatternStats counts the active patterns and pitfalls.
type PatternStats struct {
	Total     int            `json:"total"`
	Patterns  int            `json:"patterns"`
	Pitfalls  int            `json:"pitfalls"`
	ByType    map[string]int `json:"by_type"`
	ByChannel map[string]int `json:"by_channel"`
	// ByCategory and WithFix count the pitfalls that are failures.
	ByCategory     map[string]int `json:"by_category"`
	WithFix        int            `json:"with_fix"`
	MeanConfidence float64        `json:"mean_confidence"`
}

// CountPatterns returns the counts for the caller's project.
func CountPatterns(ctx context.Context, client *afterword.Client) (PatternStats, error) {
	return call[PatternStats](ctx, client, "pattern_stats", None{})
}
