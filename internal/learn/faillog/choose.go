package faillog

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	clusterGap    = 6  // lines that may part two errors of one account
	tailLines     = 12 // shown when no tool's report explains the failure
	nearEnd       = 30 // a failure that nothing else confirms must be this close to the end
	maxCandidates = 40 // blocks described, of which many may be the same failure
	margin        = 2  // reports that score this close to the best are failures too
)

// explainStep returns the failures in a step's output. A step that is known to have failed has at least one.
func explainStep(s *step, root string) []Failure {
	out := newAccount(s.excerpt.lines())
	blocks := findBlocks(out.lines)
	if !s.failed && !out.showsFailure(blocks) {
		return nil
	}
	chosen := out.choose(blocks)
	if len(chosen) == 0 {
		return []Failure{silentFailure(s)}
	}
	var failures []Failure
	for _, b := range chosen[:min(len(chosen), maxCandidates)] {
		failures = addFailure(failures, describe(out.lines, b, s.command, root))
	}
	var shown []string
	for _, f := range failures {
		shown = append(shown, f.Lines...)
	}
	if main := chosen[0]; main.weight == report && len(shown) < maxLines {
		main.context = out.around(main, blocks, shown)
		failures[0].Lines = describe(out.lines, main, s.command, root).Lines
	}
	return failures
}

// An account is a step's output, with the places that tell how it ended.
type account struct {
	lines       []line
	remaining   []int // for each line, how many telling lines follow it
	lastSuccess int
	lastEcho    int
}

func newAccount(lines []line) *account {
	a := &account{lines: lines, remaining: make([]int, len(lines)), lastSuccess: -1, lastEcho: -1}
	count := 0
	for row, l := range slices.Backward(lines) {
		a.remaining[row] = count
		switch w := l.match.weight(); {
		case w == success:
			a.lastSuccess = max(a.lastSuccess, row)
		case w == echo:
			a.lastEcho = max(a.lastEcho, row)
		case l.body != "":
			count++
		}
	}
	return a
}

// showsFailure judges output whose exit status is unknown.
func (a *account) showsFailure(blocks []block) bool {
	return a.lastEcho >= 0 || slices.ContainsFunc(blocks, func(b block) bool {
		if b.weight == report && b.category == TestFailure {
			return true
		}
		return b.last() > a.lastSuccess && (b.weight == report || b.weight >= hint && a.remaining[b.last()] <= nearEnd)
	})
}

// score prefers a tool's own report, and what comes shortly before the tool gave up.
func (a *account) score(b *block) float64 {
	base := [...]float64{mention: 1, hint: 3.5, trace: 5, report: 9}[b.weight]
	if b.weight == report && b.category == TestFailure {
		return 2 * base
	}
	if b.last() < a.lastSuccess {
		base -= 3
	}
	distance := a.remaining[b.last()]
	for row := b.last() + 1; row < min(len(a.lines), b.last()+clusterGap); row++ {
		if a.lines[row].match.weight() == echo {
			distance = min(distance, 2*tailLines)
			base++
			break
		}
	}
	return base - math.Log2(1+float64(distance)/8)
}

// choose returns the blocks to report, the main one first.
func (a *account) choose(blocks []block) []block {
	best, top := -1, 0.0
	for i := range blocks {
		if score := a.score(&blocks[i]); score > top {
			best, top = i, score
		}
	}
	switch {
	case best < 0:
		return a.tailAlone()
	case blocks[best].weight < report:
		return []block{a.withSurroundings(cluster(blocks, best), blocks)}
	}
	category := blocks[best].category
	var main, others []block
	for i, b := range blocks {
		switch {
		case b.weight == report && b.category == category:
			main = append(main, b)
		case b.weight == report && a.score(&blocks[i]) >= min(top, 9)-margin && (category != TestFailure || b.category == Runtime):
			others = append(others, b)
		}
	}
	return append(mergeTests(main), others...)
}

// mergeTests joins what a runner says about one test in several places, and puts the tests that it explains first.
func mergeTests(blocks []block) []block {
	var merged []block
	places, parents := map[string]int{}, map[string]bool{} // a Go test fails with its subtests
	for _, b := range blocks {
		name := ""
		if len(b.tests) > 0 {
			name = shortTestName(b.tests[0])
			if parent, _, nested := strings.Cut(b.tests[0], "/"); nested {
				parents[parent] = true
			}
		}
		at, known := places[name]
		if !known || name == "" || len(b.rows) > 1 && len(merged[at].rows) > 1 && b.rule == merged[at].rule {
			places[name] = len(merged)
			merged = append(merged, b)
			continue
		}
		fuller := slices.MaxFunc([]string{merged[at].tests[0], b.tests[0]}, func(x, y string) int { return len(x) - len(y) })
		if len(b.rows) > len(merged[at].rows) || len(merged[at].rows) == 1 {
			merged[at] = b
		}
		merged[at].tests = []string{fuller}
	}
	merged = slices.DeleteFunc(merged, func(b block) bool { return len(b.rows) == 1 && len(b.tests) > 0 && parents[b.tests[0]] })
	slices.SortStableFunc(merged, func(x, y block) int { return cmp.Compare(min(len(y.rows), 2), min(len(x.rows), 2)) })
	return merged
}

// shortTestName drops the file, class or suite that a runner names only in some places.
func shortTestName(name string) string {
	bare, _, _ := strings.Cut(strings.ReplaceAll(name, "›", "  >"), "[") // as many bytes
	if at := strings.LastIndexAny(bare, ":.>"); at >= 0 && at < len(bare)-3 && at < len(name) {
		name = name[at+1:]
	}
	return strings.TrimSpace(name)
}
