package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
)

const minuteLayout = "2006-01-02 15:04"

// compact spells a count in about three digits: 950, 12.4k, 3.1M.
func compact(count int64) string {
	if count < 1000 {
		return grouped(count)
	}
	value, unit := float64(count)/1000, 0
	for ; value >= 999.5 && unit < 3; unit++ {
		value /= 1000
	}
	if value >= 99.95 {
		return fmt.Sprintf("%.0f%c", value, "kMBT"[unit])
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + "kMBT"[unit:unit+1]
}

// money shows cents, and more where that would round a cost to nothing.
func money(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return fmt.Sprintf("$%.4f", usd)
	}
	cents := int64(math.Round(usd * 100))
	return fmt.Sprintf("$%s.%02d", grouped(cents/100), cents%100)
}

// runCost marks an estimate with a tilde, and is empty for an unknown cost.
func runCost(run afterword.Run) string {
	switch {
	case run.CostUSD == nil:
		return ""
	case run.CostEstimated:
		return "~" + money(*run.CostUSD)
	}
	return money(*run.CostUSD)
}

// span spells milliseconds in at most two units, and is empty for none.
func span(milliseconds int64) string {
	seconds := int64((time.Duration(milliseconds) * time.Millisecond).Round(time.Second) / time.Second)
	switch {
	case milliseconds == 0:
		return ""
	case milliseconds < 1000:
		return fmt.Sprintf("%dms", milliseconds)
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm %02ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%sh %02dm", grouped(seconds/3600), seconds/60%60)
}

func percent(share *float64) string {
	if share == nil {
		return ""
	}
	return fmt.Sprintf("%.0f%%", *share*100)
}

// counted lists the counts that are not zero, each before its label.
func counted(spell func(int64) string, counts []int64, labels ...string) string {
	var parts []string
	for i, count := range counts {
		if count > 0 {
			parts = append(parts, spell(count)+" "+labels[i])
		}
	}
	return strings.Join(parts, ", ")
}

func tokenCounts(t afterword.Tokens, spell func(int64) string) string {
	return counted(spell, []int64{t.Input, t.Output, t.CacheRead, t.CacheWrite}, "in", "out", "cache read", "cache write")
}

func changeCounts(files, added, removed int64) string {
	if files+added+removed == 0 {
		return ""
	}
	return fmt.Sprintf("%s, +%s -%s", plural(int(files), "file"), grouped(added), grouped(removed))
}

// sparkline draws a column for each value, scaled to the largest. Zero is a dot, so that a little still shows.
func sparkline(values []float64) string {
	var line strings.Builder
	for _, value := range values {
		if value <= 0 {
			line.WriteRune('·')
		} else {
			line.WriteRune([]rune("▁▂▃▄▅▆▇█")[int(math.Ceil(8*(value/slices.Max(values))))-1])
		}
	}
	return line.String()
}

// The cells of an outcome bar differ in shade too, so that it reads without colour.
const (
	cellCompleted = "█"
	cellFailed    = "▒"
	cellOther     = "░"
)

// outcomeBar draws runs by their outcome, at a scale at which most runs fill the width. A sort that occurs gets a cell at least.
func outcomeBar(t afterword.Totals, most int64) string {
	const width = 20
	cells := func(cell string, count int64) string {
		if count == 0 {
			return ""
		}
		return strings.Repeat(cell, max(1, int(math.Round(float64(count*width)/float64(max(most, width/2))))))
	}
	return cells(cellCompleted, t.Completed) + cells(cellFailed, t.Failed) + cells(cellOther, t.Runs-t.Completed-t.Failed)
}

func (s style) outcomes(text string) string {
	return strings.NewReplacer(cellCompleted, s.green(cellCompleted), cellFailed, s.red(cellFailed), cellOther, s.dim(cellOther)).Replace(text)
}
