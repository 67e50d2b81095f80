package faillog

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxBlock    = 400 // lines searched for a block's end
	headingSpan = 4   // lines searched for its heading
	listGap     = 12  // lines that may part two entries of one list
)

// A block is a run of lines that one rule recognises.
type block struct {
	rule     *compiledRule
	weight   weight
	category string
	tests    []string
	anchor   int   // the line that the rule matched
	rows     []int // all of its lines, in order
	context  []int // lines around it to show if there is room, the most wanted first
}

func (b *block) last() int { return b.rows[len(b.rows)-1] }

var (
	minitestName = newPattern(`^[A-Z][\w:]*#test_\w+`)
	goTestStart  = newPattern(`^=== (?:RUN|CONT|NAME) +(\S+)`)
)

// findBlocks returns the blocks of a step, in order.
func findBlocks(lines []line) []block {
	dropStrayNumbers(lines)
	dropPassedSections(lines)
	var blocks []block
	for at := 0; at < len(lines); at++ {
		if lines[at].match.weight() < mention {
			continue
		}
		b := newBlock(lines, at)
		at = b.last()
		if n := len(blocks); n > 0 && belongsTo(&blocks[n-1], &b) {
			blocks[n-1].rows = append(blocks[n-1].rows, slices.DeleteFunc(b.rows, func(row int) bool { return row <= blocks[n-1].last() })...)
		} else {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// belongsTo says whether a block is the next entry of a list, or the crash of the test just named.
func belongsTo(first, next *block) bool {
	if first.category == TestFailure && next.category == Runtime && next.weight == report {
		return next.anchor == first.last()+1
	}
	return first.rule == next.rule && first.rule.list && next.rows[0]-first.last() <= listGap
}

func newBlock(lines []line, at int) block {
	r := lines[at].match.rule
	b := block{rule: r, weight: r.weight, category: cmp.Or(r.category, Other), anchor: at, rows: rowsAbove(lines, at)}
	end := blockEnd(lines, at)
	for row := at; row < end; row++ {
		b.rows = append(b.rows, row)
	}
	for lines[b.last()].body == "" {
		b.rows = b.rows[:len(b.rows)-1]
	}
	if test := testName(lines[at : b.last()+1]); test != "" {
		b.tests = []string{test}
	}
	if at+1 < end && strings.HasPrefix(lines[at+1].body, "--> ") && b.weight == hint { // rustc, for an error with no code
		b.weight, b.category = report, Compilation
	}
	return b
}

// testName is usually in a block's first line. GoogleTest puts it in the last, Minitest in the second,
// and Mocha gives each suite a line.
func testName(lines []line) string {
	first := lines[0]
	r := first.match.rule
	if r.through != "" {
		if closing := r.end.find(lines[len(lines)-1].body); len(closing) > 1 {
			return closing[1]
		}
	}
	if first.match.test == "" && r.category == TestFailure && len(lines) > 1 {
		return strings.Join(minitestName.find(lines[1].body), "")
	}
	name := first.match.test
	for i := 1; r.rule.start == numberedFailure && i < len(lines) && lines[i].indent > max(lines[i-1].indent, first.indent+3); i++ {
		if name += " " + lines[i].body; strings.HasSuffix(name, ":") {
			return strings.TrimSuffix(name, ":")
		}
	}
	return first.match.test
}

// rowsAbove finds what belongs to a block but comes before its first line.
func rowsAbove(lines []line, at int) []int {
	r := lines[at].match.rule
	if strings.HasPrefix(lines[at].body, "--- FAIL: ") {
		return verboseGoOutput(lines, at)
	}
	if r.rule.heading == "" {
		return nil
	}
	for row, left := at-1, headingSpan; row >= 0 && left > 0 && lines[row].match.rule != r; row-- {
		if r.heading.matches(lines[row].body) {
			return []int{row}
		}
		if lines[row].match.weight() != noise {
			left--
		}
	}
	return nil
}

// verboseGoOutput finds the messages of a test and its subtests, which `go test -v` prints before the verdict.
func verboseGoOutput(lines []line, at int) []int {
	var failed []string
	for row, end := at, blockEnd(lines, at); row < end; row++ {
		if strings.HasPrefix(lines[row].body, "--- FAIL: ") {
			failed = append(failed, lines[row].match.test)
		}
	}
	var rows []int
	running := ""
	for row := max(0, at-maxBlock); row < at; row++ {
		body := lines[row].body
		if strings.HasPrefix(body, "=== ") || strings.HasPrefix(body, "--- ") {
			running = ""
			if start := goTestStart.find(body); start != nil {
				running = start[1]
			}
		} else if lines[row].indent > 0 && slices.Contains(failed, running) {
			rows = append(rows, row)
		}
	}
	return rows
}
