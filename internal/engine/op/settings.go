package op

import (
	"cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/suggest"
)

// Settings are a caller's, checked and with the defaults filled in.
type Settings struct {
	Budget         int
	DecayRate      float64
	CalendarClock  bool
	MinConfidence  float64
	PruneThreshold float64
}

// ResolveSettings checks a caller's settings and fills in the defaults.
func ResolveSettings(given afterword.Settings) (Settings, error) {
	settings := Settings{Budget: cmp.Or(given.Budget, 2000), CalendarClock: given.DecayClock == "calendar"}
	if err := checkBudget(given.Budget); err != nil {
		return settings, err
	}
	for _, share := range []struct {
		name     string
		given    *float64
		fallback float64
		result   *float64
	}{
		{"decay_rate", given.DecayRate, 0.02, &settings.DecayRate},
		{"min_confidence", given.MinConfidence, 0.3, &settings.MinConfidence},
		{"prune_threshold", given.PruneThreshold, 0.1, &settings.PruneThreshold},
	} {
		if *share.result = *cmp.Or(share.given, &share.fallback); !(*share.result >= 0 && *share.result <= 1) {
			return settings, afterword.Errorf(afterword.Invalid, "%s is %v, but must be from 0 to 1", share.name, *share.result)
		}
	}
	return settings, suggest.OneOf("decay_clock", cmp.Or(given.DecayClock, "active"), "active", "calendar")
}

// BudgetBytes returns the size that a request's budget allows, or the caller's own if the request has none.
func (s Settings) BudgetBytes(asked int) (int, error) {
	return brief.Bytes(cmp.Or(asked, s.Budget)), checkBudget(asked)
}

func checkBudget(tokens int) error {
	if tokens < 0 {
		return afterword.Errorf(afterword.Invalid, "the budget is %d, but must be a positive number of tokens", tokens)
	}
	return nil
}
