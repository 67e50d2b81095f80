package faillog

import (
	"cmp"
	"slices"
)

// around fills the room that a report leaves: the lines that touch it, the other reports, and how the output ends.
func (a *account) around(main block, blocks []block, shown []string) []int {
	rows := slices.Concat(a.touching(main.last(), 1, 6), a.touching(main.rows[0], -1, 2))
	for _, b := range blocks {
		adjoins := b.anchor-main.last() < clusterGap && main.anchor-b.last() < 2*clusterGap
		if b.weight >= hint && (adjoins || a.remaining[b.last()] < 2*tailLines) || b.weight == report && b.category == main.category {
			rows = append(rows, b.rows...)
		}
	}
	var context []int
	for _, row := range append(rows, a.tail(tailLines/3)...) {
		if text := a.lines[row].text; len(shown) < maxLines && hasWords(text) && !slices.Contains(shown, text) {
			context, shown = append(context, row), append(shown, text)
		}
	}
	return context
}

// touching walks from a row in one direction, up to the first line that is plainly about something else.
func (a *account) touching(from, direction, count int) []int {
	var rows []int
	for row := from + direction; row >= 0 && row < len(a.lines) && len(rows) < count; row += direction {
		l := a.lines[row]
		if w := l.match.weight(); w == noise || w == success {
			break
		}
		if hasWords(l.body) && len(l.body) > 2 {
			rows = append(rows, row)
		}
		if l.match.weight() == echo {
			break
		}
	}
	return rows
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

// withSurroundings adds to a block that may not be the whole story: the end of the output, and the next best account.
func (a *account) withSurroundings(b block, blocks []block) block {
	size := [...]int{mention: 2 * tailLines, hint: tailLines, trace: tailLines / 2}[b.weight]
	b.context = slices.Concat(b.context, a.touching(b.last(), 1, 4), a.touching(b.rows[0], -1, 2), a.tail(size))
	rivals := slices.DeleteFunc(slices.Clone(blocks), func(other block) bool {
		return other.weight < hint || a.score(&other) < a.score(&b)-2*margin || slices.Contains(b.context, other.anchor)
	})
	if len(rivals) > 0 {
		rival := slices.MaxFunc(rivals, func(x, y block) int { return cmp.Compare(a.score(&x), a.score(&y)) })
		b.context = append(b.context, rival.rows...)
	}
	return b
}

// tailAlone stands for a failure that nothing recognises: the last words before the tool gave up.
func (a *account) tailAlone() []block {
	rows := a.tail(2 * tailLines)
	if len(rows) == 0 && a.lastEcho >= 0 {
		rows = []int{a.lastEcho}
	}
	if len(rows) == 0 {
		return nil
	}
	// The last line may be only an item, such as a file's name, under the sentence that explains it.
	sentence := max(0, slices.IndexFunc(rows[:min(len(rows), clusterGap)], func(row int) bool { return isSentence(a.lines[row].body) }))
	b := block{rule: &compiledRule{}, category: Other, anchor: rows[sentence], rows: slices.Sorted(slices.Values(rows[:sentence+1])), context: rows}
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
