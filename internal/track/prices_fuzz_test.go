package track

import (
	"strconv"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/workspace"
)

// A lookup passes over a malformed row, and takes a malformed rate for zero.
func TestEveryBuiltInPriceCanBeFound(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(defaultPrices) {
		fields := strings.Fields(line)
		if fields[0] == "#" {
			continue
		}
		price, _ := Prices{}.lookup(fields[0])
		for i, rate := range []float64{price.Input, price.Output, price.CacheRead, price.CacheWrite} {
			if written := fields[i+1]; written != strconv.FormatFloat(rate, 'f', -1, 64) && (written != "-" || i < 2) {
				t.Errorf("%q is read as %+v", line, price)
			}
		}
	}
}

func FuzzAModelGetsOnlyItsOwnPrice(f *testing.F) {
	for _, seed := range []string{"us.anthropic.claude-haiku-4-5-20251001-v1:0", "openai/GPT-5[1m]", "#", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, model string) {
		own := workspace.Price{Input: 123}
		if price, _ := (Prices{model: own}).lookup(model); price != own {
			t.Errorf("the user's price gave way to %+v", price)
		}
		price, found := Prices{}.lookup(model)
		for line := range strings.Lines(defaultPrices) {
			if name, _, _ := strings.Cut(line, " "); name != "#" && strings.Contains(strings.ToLower(model), name) {
				if listed, _ := (Prices{}).lookup(name); listed == price {
					return
				}
			}
		}
		if found {
			t.Errorf("%q costs %+v, as no model in its name does", model, price)
		}
	})
}
