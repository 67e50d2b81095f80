package track_test

import (
	"fmt"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
)

func cost(usd *float64) string {
	if usd == nil {
		return "unknown"
	}
	return fmt.Sprintf("%.2f", *usd)
}

func TestEstimate(t *testing.T) {
	t.Parallel()
	prices := track.Prices{"local": {}, "gpt-5": {Input: 1, Output: 10}}
	million := afterword.Tokens{Input: 1e6, Output: 1e6, CacheRead: 1e6, CacheWrite: 1e6}
	for model, want := range map[string]string{
		"claude-haiku-4-5":                            "7.35",
		"claude-haiku-4-5-20251001":                   "7.35",
		"us.anthropic.claude-haiku-4-5-20251001-v1:0": "7.35",
		"anthropic/claude-haiku-4-5[1m]":              "7.35",
		"gpt-5-2025-08-07":                            "13.00",
		"local":                                       "0.00",
		"claude-haiku-4-5-9":                          "unknown",
		"":                                            "unknown",
	} {
		if got := cost(prices.Estimate(model, million)); got != want {
			t.Errorf("%q: got %s, want %s", model, got, want)
		}
	}
}

func TestTheAgentsOwnFigureComesFirst(t *testing.T) {
	t.Parallel()
	prices := track.Prices{"a": {Input: 2}}
	million := func(model string) transcript.ByModel { return transcript.ByModel{model: {Input: 1e6}} }
	for want, spend := range map[string]transcript.Spend{
		"0.50 false":    {Costed: million("a"), CostUSD: 0.5},
		"2.50 true":     {Costed: million("a"), CostUSD: 0.5, Uncosted: million("a")},
		"2.00 true":     {Uncosted: million("")},
		"unknown false": {Uncosted: million("b")},
	} {
		usage := prices.Usage(&transcript.Session{Spend: spend}, "a")[0]
		if got := fmt.Sprint(cost(usage.CostUSD), " ", usage.CostEstimated); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
