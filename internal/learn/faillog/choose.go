package faillog

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	clusterGap = 6  // lines that may part two errors of one account
	tailLines  = 12 // shown when no tool's report explains the failure
	nearEnd    = 30 // a failure that nothing else confirms must be this close to the end
	margin     = 2  // reports that score this close to the best are failures too
)

// explainStep returns the failures in a step's output. A step that is known to have failed has at least one.
func explainStep(s *step, root string) []Failure {
	out := newAccount(s.excerpt.lines())
	blocks := findBlocks(out.lines)
	if !s.failed && !out.showsFailure(blocks) {
		return nil
	}
	var failures []Failure
	for _, b := range out.choose(blocks) {
		if failures = addFailure(failures, describe(out.lines, b, s.command, root)); len(failures) == maxFailures {
			break
		}
	}
	if len(failures) == 0 {
		return []Failure{silentFailure(s)}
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
		return []block{a.withSurroundings(cluster(blocks, best))}
	}
	category := blocks[best].category
	var main, others []block
	for i, b := range blocks {
		switch {
		case b.weight == report && b.category == category:
			main = append(main, b)
		case b.weight == report && a.score(&blocks[i]) >= min(top, 9)-margin && category != TestFailure:
			others = append(others, b)
		}
	}
	main = mergeTests(main)
	if len(main[0].rows) == 1 && main[0].rule.title {
		main[0].rows = a.withCause(main[0], blocks)
	}
	return append(main, others...)
}

// mergeTests joins what a runner says about one test in several places, and puts the tests that it explains first.
func mergeTests(blocks []block) []block {
	var merged []block
	places := map[string]int{}
	for _, b := range blocks {
		name := ""
		if len(b.tests) > 0 {
			name = shortTestName(b.tests[0])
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
	slices.SortStableFunc(merged, func(x, y block) int { return cmp.Compare(min(len(y.rows), 2), min(len(x.rows), 2)) })
	return merged
}

// shortTestName drops the file, class or suite that a runner names only in some places.
func shortTestName(name string) string {
	bare, _, _ := strings.Cut(name, "[")
	if at := strings.LastIndexAny(bare, ":.>›"); at >= 0 && at < len(bare)-3 {
		name = name[at+1:]
	}
	return strings.TrimLeft(strings.ToValidUTF8(name, ""), " ")
}

// withCause adds to a test's bare name the crash that follows it, or else the lines that led up to it.
func (a *account) withCause(b block, blocks []block) []int {
	for _, next := range blocks {
		if next.anchor > b.anchor && next.anchor <= b.anchor+2 && next.category == Runtime {
			return append(b.rows, next.rows...)
		}
	}
	return b.rows
}

// cluster widens a block to the errors next to it, and lets the weightiest and earliest of them lead.
func cluster(blocks []block, best int) block {
	from, to := best, best
	for from > 0 && blocks[from].rows[0]-blocks[from-1].last() <= clusterGap && blocks[best].anchor-blocks[from-1].last() < maxLines {
		from--
	}
	for to+1 < len(blocks) && blocks[to+1].rows[0]-blocks[to].last() <= clusterGap && blocks[to+1].anchor-blocks[best].last() < maxLines {
		to++
	}
	lead := slices.MaxFunc(blocks[from:to+1], func(x, y block) int { return cmp.Compare(x.weight, y.weight) })
	lead.context = span(blocks[from].rows[0], blocks[to].last()+1)
	return lead
}

// withSurroundings adds the end of the output to a block that may not be the whole story.
func (a *account) withSurroundings(b block) block {
	size := tailLines
	if b.weight == trace {
		size /= 2
	}
	b.context = slices.Concat(b.context, span(max(0, b.rows[0]-2), min(len(a.lines), b.last()+4)), a.tail(size))
	return b
}

// tailAlone stands for a failure that nothing recognises: the last words before the tool gave up.
func (a *account) tailAlone() []block {
	rows := a.tail(tailLines)
	if len(rows) == 0 && a.lastEcho >= 0 {
		rows = []int{a.lastEcho}
	}
	if len(rows) == 0 {
		return nil
	}
	b := block{rule: &compiledRule{}, category: Other, anchor: rows[0], rows: rows[:1], context: rows}
	if a.lastEcho >= 0 {
		b.category = cmp.Or(a.lines[a.lastEcho].match.rule.category, Other)
	}
	return []block{b}
}

// tail returns the last lines that say something, the last one first.
func (a *account) tail(size int) []int {
	var rows []int
	for row, l := range slices.Backward(a.lines) {
		if w := l.match.weight(); l.body != "" && w != echo && w != noise && !isRuler(l.body) {
			if rows = append(rows, row); len(rows) == size {
				break
			}
		}
	}
	if len(rows) == 0 && a.lastEcho < 0 {
		return slices.DeleteFunc(span(max(0, len(a.lines)-size), len(a.lines)), func(row int) bool { return a.lines[row].body == "" })
	}
	return rows
}

func span(from, to int) []int {
	rows := make([]int, 0, to-from)
	for row := from; row < to; row++ {
		rows = append(rows, row)
	}
	return rows
}
