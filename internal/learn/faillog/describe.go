package faillog

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxSummary = 300
	maxFrames  = 12 // of a stack, when the block does not fit
)

var (
	// frame is a line of a stack trace.
	frame = newPattern(`^(?:= )?(?:at \S|# \S+:\d+|#\d+ |File "|from \S+:\d|\S+:\d+:in |\d+: +0x|goroutine \d|/\S+:\d+(?: \+0x\w+)?$|❯ )`)
	// statement is a line that says what went wrong, as opposed to where.
	statement = newPattern(`^(?:E {2,}\S|error: |(?:[\w.$]+(?:\.|::))?\w*(?:Error|Exception|Failure|Exit|Interrupt)(?: \[\w+\])?(?::|$)|\S+_test\.go:\d+: +\S|Error: +\S|Reason: |Failed asserting|assertion |Assertion |SUMMARY: |> \S)|\bSC\d{4}\b`)
	// expectation is the next best thing.
	expectation = newPattern(`(?i)\b(?:expect(?:ed)?|assert\w*|mismatch|not equal|should|failed|unable|cannot|could not|timed? ?out)\b`)
)

// causes sharpen the category of a failure whose rule could not tell.
var causes = []struct {
	category string
	words    *pattern
}{
	{Dependency, newPattern(`ModuleNotFoundError|No module named|Cannot find (?:module|package) '[^./]|cannot load such file|Could not (?:resolve|find) (?:all |[\w.-]+:[\w.-]+:)|Could NOT find|NoClassDefFoundError|ERR_MODULE_NOT_FOUND`)},
	{Compilation, newPattern(`^(?:SyntaxError|IndentationError|TabError)\b|Compilation fail(?:ed|ure)`)},
	{Lint, newPattern(`(?i)\b(?:[a-z]*lint|clippy|prettier|rubocop|flake8|checkstyle|spotless\w*|gofmt|rustfmt|clang-format|(?:check)?format(?:ting|Main)? (?:violations|check))\b`)},
}

// describe turns a block into a failure.
func describe(lines []line, b block, command, root string) Failure {
	f := Failure{Category: b.category, Tests: append([]string{}, b.tests...), Command: command}
	message := messageRow(lines, b)
	for _, row := range shownRows(lines, b, message) {
		f.Lines = append(f.Lines, lines[row].text)
	}
	f.Category = sharpen(f, lines[message].body)
	f.Files = filesIn(append([]string{lines[message].text}, f.Lines...), root)
	summary := relativize(strings.Join(strings.Fields(summarize(lines, b, message)), " "), root)
	f.Summary = clip(summary, maxSummary)
	if b.weight <= mention {
		summary += "\n" + command // such words alone are too common to tell failures apart
	}
	f.Fingerprint = fingerprint(summary)
	return f
}

// silentFailure stands for a step that failed and printed nothing.
func silentFailure(s *step) Failure {
	summary := cmp.Or(s.command, "The command") + " failed with no output"
	return Failure{Category: Other, Summary: summary, Lines: append([]string{}, s.script...), Files: []string{}, Tests: []string{},
		Fingerprint: fingerprint(summary), Command: s.command}
}

// messageRow finds the line of a block that says what went wrong.
func messageRow(lines []line, b block) int {
	first := lines[b.anchor].body
	if !b.rule.title && !strings.HasSuffix(first, ":") {
		return b.anchor
	}
	rows := slices.DeleteFunc(slices.Clone(b.rows), func(row int) bool {
		body := lines[row].body
		return row == b.anchor || !hasWords(body) || frame.matches(body) || lines[row].match.rule == b.rule ||
			row < b.anchor && b.rule.rule.heading != "" || strings.HasPrefix(body, "Traceback (")
	})
	if len(rows) == 0 {
		return b.anchor
	}
	if b.rule.extent == traceback {
		at := slices.IndexFunc(rows, func(row int) bool { return lines[row].indent <= lines[b.anchor].indent })
		return rows[max(at, 0)]
	}
	for _, kind := range []*pattern{statement, expectation} {
		for _, row := range rows {
			if body := lines[row].body; kind.matches(body) && (body[0] != '>' || b.category != TestFailure) {
				return row
			}
		}
	}
	return rows[0]
}

// summarize joins the failure's subject (a test, a file, a heading) and its message.
func summarize(lines []line, b block, message int) string {
	text := strings.TrimPrefix(lines[message].body, "E   ")
	if next := message + 1; strings.HasSuffix(text, ":") && slices.Contains(b.rows, next) {
		text += " " + lines[next].body
	}
	switch {
	case len(b.tests) > 0 && (message != b.anchor || !strings.Contains(text, b.tests[0])):
		return b.tests[0] + ": " + text
	case message != b.anchor && b.rule.extent != traceback && !strings.HasPrefix(lines[b.anchor].body, "* "):
		return strings.TrimRight(lines[b.anchor].body, ": _") + ": " + text
	case b.rows[0] < b.anchor && isDigit(text[0]): // a linter's "3:7 error …" under the file's name
		return lines[b.rows[0]].body + ":" + text
	}
	return text
}

// shownRows picks the lines to show. When they do not all fit, the message stays, and deep stacks go first.
func shownRows(lines []line, b block, message int) []int {
	var rest, deep []int
	frames := 0
	for _, row := range b.rows {
		if frame.matches(lines[row].body) {
			if frames++; frames > maxFrames {
				deep = append(deep, row)
				continue
			}
		}
		rest = append(rest, row)
	}
	if b.rule.extent == traceback { // the innermost frames come last
		rest, deep = slices.Clone(b.rows), nil
		slices.Reverse(rest)
	}
	afterMessage := slices.DeleteFunc(slices.Clone(rest), func(row int) bool { return row < message-2 || row > message+8 })
	var rows []int
	for _, row := range slices.Concat([]int{b.anchor, message}, afterMessage, rest, b.context, deep) {
		if len(rows) < maxLines && lines[row].body != "" && !isRuler(lines[row].body) && !repeats(lines, rows, row) {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return []int{b.anchor}
	}
	slices.Sort(rows)
	return rows
}

// repeats says whether a row, or a long line just like it, is already shown.
func repeats(lines []line, rows []int, row int) bool {
	return slices.ContainsFunc(rows, func(other int) bool {
		return other == row || len(lines[row].body) > 60 && lines[other].text == lines[row].text
	})
}

func sharpen(f Failure, message string) string {
	if f.Category == Compilation && slices.ContainsFunc(f.Lines, func(l string) bool { return strings.Contains(l, "clippy") }) {
		return Lint
	}
	if f.Category != Other && f.Category != Runtime {
		return f.Category
	}
	for _, cause := range causes {
		if cause.words.matches(message) || f.Category == Other && (cause.words.matches(f.Command) || slices.ContainsFunc(f.Lines, cause.words.matches)) {
			return cause.category
		}
	}
	return f.Category
}

func hasWords(text string) bool {
	return strings.Trim(text, "-=_*#!^~|+─━⎯`'\"{}[](),.:; \t") != ""
}
