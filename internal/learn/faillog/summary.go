package faillog

import (
	"slices"
	"strings"
)

var (
	// statement is a line that says what went wrong, as opposed to where.
	statement = newPattern(`^(?:E {2,}\S|error: [^|>]|panic: |\*\* \(|(?:[\w.$]+(?:\.|::))?\w*(?:Error|Exception|Failure|Exit|Interrupt)(?: \[\w+\])?(?::|$)|\S+_test\.go:\d+: +\S|Error: +\S|Reason: |Failed asserting|assertion |Assertion |SUMMARY: |> \S)|\bSC\d{4}\b|undefined reference to|: cannot find -l|^npm \S+ Could not resolve dependency:|can only install `)
	// bookkeeping is the head of a traceback, or a field in the details of a TAP test.
	bookkeeping = newPattern(`^Traceback \(|^(?:duration_ms|type|location|failureType|code|name|operator): |: [|>]-?$`)
	// comparison is one side of a failed assertion.
	comparison = newPattern(`^(?i:left|right|expected|actual|got|want|received|but was) ?: *\S`)
	difference = newPattern(`^[-+] {3,}\S`)
	// clutter is what tools put around a message. A list of versions would also change the fingerprint with each release.
	clutter = newPattern(`^\[ERROR\] |^● |^<internal:\S+ \S+: | npm (?:ERR!|error\b)| -> \[Help \d\]| \(from versions: .*`)
	// expectation is the next best thing.
	expectation = newPattern(`(?i)\b(?:expect(?:ed)?|assert\w*|mismatch|not equal|should|failed|unable|cannot|could not|timed? ?out)\b`)
)

// messageRow finds the line of a block that says what went wrong.
func messageRow(lines []line, b block) int {
	first := lines[b.anchor].body
	if !b.rule.title && (len(first) > 40 || !strings.HasSuffix(first, ":")) {
		return b.anchor
	}
	rows := slices.DeleteFunc(slices.Clone(b.rows), func(row int) bool { return !maySpeak(lines, b, row) })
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

// maySpeak rules out the lines of a block that only name a place or the test.
func maySpeak(lines []line, b block, row int) bool {
	body := lines[row].body
	switch {
	case row == b.anchor, lines[row].match.weight() == noise && strings.HasPrefix(body, "npm "), lines[row].match.rule == b.rule, row < b.anchor && b.rule.rule.heading != "":
		return false
	case len(b.tests) > 0 && strings.Contains(b.tests[0], strings.TrimSuffix(body, ":")):
		return false
	}
	return hasWords(body) && !frame.matches(body) && !bookkeeping.matches(body) && !minitestName.matches(body)
}

// messageText is the message, with the lines that complete it.
func messageText(lines []line, b block, message int) string {
	text := strings.TrimPrefix(lines[message].body, "E   ")
	if rest := b.rows[slices.Index(b.rows, message)+1:]; len(rest) > 0 && (b.weight == plain || isBarePath(text)) {
		for _, row := range rest[:min(len(rest), 2)] {
			text += " " + lines[row].body
		}
		return text
	}
	for next := message + 1; next <= message+2 && strings.HasSuffix(text, ":") && slices.Contains(b.rows, next); next++ {
		if body := lines[next].body; hasWords(body) && !strings.HasPrefix(body, "---") && !frame.matches(body) {
			text += " " + body
		}
	}
	for next := message + 1; next <= message+3 && slices.Contains(b.rows, next); next++ {
		if _, symbol, found := strings.Cut(lines[next].body, "symbol: "); found && strings.HasSuffix(text, "cannot find symbol") { // javac
			text += ": " + symbol
		}
	}
	// Gradle nests each cause under the last.
	for next := message + 1; strings.HasPrefix(text, "> ") && slices.Contains(b.rows, next) &&
		strings.HasPrefix(lines[next].body, "> ") && lines[next].indent > lines[next-1].indent; next++ {
		text += " " + lines[next].body
	}
	return text
}

// summarize joins the failure's subject (a test, a file, a heading) and its message.
func summarize(lines []line, b block, message int) string {
	text := messageText(lines, b, message)
	switch {
	case len(b.tests) > 0 && (message != b.anchor || !strings.Contains(text, b.tests[0])):
		return b.tests[0] + ": " + text
	case message != b.anchor && b.rule.extent != traceback && !strings.HasPrefix(lines[b.anchor].body, "* "):
		return strings.TrimRight(lines[b.anchor].body, ".: _") + ": " + text
	case b.rows[0] < b.anchor && isDigit(text[0]): // a linter's "3:7 error …" under the file's name
		return lines[b.rows[0]].body + ":" + text
	}
	return text
}

// comparedValues are the two sides of an assertion, which many runners print under its message.
func comparedValues(lines []line, b block, message int) (text string) {
	for _, row := range b.rows {
		if row > message && row <= message+4 && comparison.matches(lines[row].body) && (row > message+1 || !strings.HasSuffix(lines[message].body, ":")) {
			text += "; " + lines[row].body
		}
	}
	if text == "" && strings.HasPrefix(lines[message].body, "expect(") {
		return firstDifference(lines, b, message)
	}
	return text
}

// firstDifference is the start of Jest's diff, since its message names only the matcher.
func firstDifference(lines []line, b block, message int) (text string) {
	left := 2
	for _, row := range b.rows {
		if row > message && left > 0 && difference.matches(lines[row].body) {
			text, left = text+"; "+strings.TrimSuffix(lines[row].body, ","), left-1
		}
	}
	return text
}

func isSentence(text string) bool { return strings.Count(text, " ") >= 2 }

func isBarePath(text string) bool { return !isSentence(text) && strings.Contains(text, "/") }
