package track

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/workspace"
)

//go:embed prices.txt
var defaultPrices string

// Prices are the user's prices by model. The built-in ones stand behind them.
type Prices map[string]workspace.Price

// lookup matches whole names only, apart from a provider's prefix and a date: a
// newer model that merely starts like an older one often costs something else.
func (p Prices) lookup(model string) (workspace.Price, bool) {
	plain := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	plain = regexp.MustCompile(`^(\w+\.)?anthropic\.|([-@]\d{4}-?\d\d-?\d\d)?(-v\d+(:\d+)?)?(\[\w+\])?$`).ReplaceAllString(plain, "")
	for _, name := range []string{model, plain} {
		if price, ok := p[name]; ok {
			return price, true
		}
	}
	for line := range strings.Lines(defaultPrices) {
		if fields := strings.Fields(line); len(fields) == 5 && fields[0] == plain {
			var rates [4]float64
			for i := range rates {
				rates[i], _ = strconv.ParseFloat(fields[i+1], 64) // a dash is zero
			}
			return workspace.Price{Input: rates[0], Output: rates[1], CacheRead: rates[2], CacheWrite: rates[3]}, true
		}
	}
	return workspace.Price{}, false
}

// Estimate prices a model's tokens, and returns nil if the model has no price.
// Cached tokens with no price of their own cost as much as input.
func (p Prices) Estimate(model string, t afterword.Tokens) *float64 {
	price, ok := p.lookup(model)
	if !ok {
		return nil
	}
	return new((float64(t.Input)*price.Input + float64(t.Output)*price.Output +
		float64(t.CacheRead)*cmp.Or(price.CacheRead, price.Input) + float64(t.CacheWrite)*cmp.Or(price.CacheWrite, price.Input)) / 1e6)
}

// Usage returns a report for each session in a file that spent something. Model stands
// in where a session names none, as Codex's headless output does not.
func (p Prices) Usage(file *transcript.Session, model string) (reports []afterword.Usage) {
	for _, session := range append(slices.Clip(file.Others), file) {
		if usage := p.price(session, model); usage.TotalTokens() > 0 {
			reports = append(reports, usage)
		}
	}
	return reports
}

// price takes the agent's own figure, plus an estimate for the tokens that it does not cover.
func (p Prices) price(session *transcript.Session, model string) afterword.Usage {
	spend := session.Spend
	usage := afterword.Usage{Session: session.ID, Part: spend.Part, Model: cmp.Or(session.Model, model), Tokens: spend.Tokens()}
	if len(spend.Costed) > 0 {
		usage.CostUSD = new(spend.CostUSD)
	}
	for name, tokens := range spend.Uncosted {
		if estimate := p.Estimate(cmp.Or(name, usage.Model), tokens); estimate != nil && usage.CostUSD != nil {
			*usage.CostUSD += *estimate
		} else if estimate != nil {
			usage.CostUSD = estimate
		}
	}
	usage.CostEstimated = usage.CostUSD != nil && len(spend.Uncosted) > 0
	return usage
}
