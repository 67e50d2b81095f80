package claim_test

import (
	"testing"

	"github.com/afterword/afterword/internal/claim"
)

func TestOpposites(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		a, b    string
		negates bool
	}{
		{"Use tabs", "Never use tabs", true},
		{"Always squash commits.", "From now on, don't squash commits", true},
		{"Always mock the database", "Stop mocking the database", true},
		{"Prefer tabs over spaces", "Use spaces instead of tabs", true},
		{"Use pnpm, not npm", "use npm not pnpm", true},
		{"Always commit generated files", "Avoid committing generated files", true},
		{"Keep 1000 backups", "Never keep 100 backups", false},
		{"Always use C", "Never use C++", false},
		{"Always", "Never", false},
		{"Never use tabs", "Do not use tabs", false},
		{"Use tabs in Makefiles", "Never use tabs in YAML", false},
		{"Always deploy on Mondays", "Never deploy on Fridays", false},
		{"Prefer tabs over spaces", "Use tabs instead of spaces", false},
	} {
		if got := claim.Of(c.a).Opposite() == claim.Of(c.b); got != c.negates {
			t.Errorf("%q negates %q: got %v", c.a, c.b, got)
		}
	}
}
