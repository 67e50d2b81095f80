package faillog

import (
	"slices"
	"strings"
)

var (
	// continuation is a line that plainly belongs to the one above, however it is indented.
	continuation = newPattern(`^(?:at |from \S+:\d|#|\d* *\| |> *\d+ \||--> |= (?:note|help)|[\^~]+[ ~^]*$|Caused by|\.\.\. \d+ more|\S+:\d+:in |\S+:\d+:(?:\d+:)? note: |stack (?:back)?trace|Require stack:|- \S+\.[cm]?js$|` +
		`(?:\[ERROR\] +)?(?:symbol|location|required|found|reason) *:|(?i:expected|actual|got|but was|received|reason|details?|hint|help|did you mean|see|please|to fix)\b)`)
	caret = newPattern(`^[\^~]+[ ~^-]*$`)
)

// blockEnd returns the index after the last line of the block that starts at the given one.
func blockEnd(lines []line, at int) int {
	r := lines[at].match.rule
	limit := min(len(lines), at+maxBlock)
	for row := at + 1; row < limit; row++ {
		l := lines[row]
		switch {
		case r.through != "" && r.end.matches(l.body):
			return row + 1
		case l.match.rule == r && l.indent <= lines[at].indent, r.weight < report && l.match.weight() == report:
			return row
		case r.until != "":
			if r.end.matches(l.body) {
				return row
			}
		case r.extent == traceback && l.body != "" && l.indent <= lines[at].indent && !caret.matches(l.body):
			return detailsEnd(lines, row, limit)
		case r.through == "" && r.extent != traceback && !extends(lines, at, row):
			return row
		}
	}
	if r.through != "" {
		return detailsEnd(lines, at, limit)
	}
	return limit
}

func detailsEnd(lines []line, at, limit int) int {
	row := at + 1
	for row < limit && isDetail(lines, at, row) {
		row++
	}
	return row
}

func extends(lines []line, at, row int) bool {
	l := lines[row]
	if w := l.match.weight(); w == echo || w == success {
		return false
	}
	switch lines[at].match.rule.extent {
	case indented:
		return l.body == "" || isDetail(lines, at, row) || isUnindentedMessage(lines, at, row) || awaitsStack(lines, at, row)
	case paragraph:
		return l.body != "" && !isRuler(l.body)
	case details:
		return isDetail(lines, at, row)
	default:
		return false
	}
}

// isUnindentedMessage finds a message that stands flush with its title: any under a number, or else a telling one right below.
func isUnindentedMessage(lines []line, at, row int) bool {
	title := lines[at]
	if title.indent == 0 && isDigit(title.body[0]) {
		return lines[row-1].body != ""
	}
	return title.match.rule.title && row == at+1 && lines[row].match.weight() == mention
}

// awaitsStack says that a numbered failure's stack is still to come. Mocha indents only the first line of a message.
func awaitsStack(lines []line, at, row int) bool {
	r := lines[at].match.rule
	isFrame := func(l line) bool { return l.indent > lines[at].indent && strings.HasPrefix(l.body, "at ") }
	if r.rule.start != numberedFailure || slices.ContainsFunc(lines[at:row], isFrame) {
		return false
	}
	ahead := lines[row:min(len(lines), row+maxLines)]
	next := slices.IndexFunc(ahead, func(l line) bool { return isFrame(l) || l.match.rule == r || l.match.weight() == echo })
	return next >= 0 && isFrame(ahead[next])
}

func isDetail(lines []line, at, row int) bool {
	l := lines[row]
	if l.body == "" {
		return row+1 < len(lines) && lines[row+1].body != "" && lines[row+1].indent > lines[at].indent && lines[at].match.weight() >= trace
	}
	return l.indent > lines[at].indent || continuation.matches(l.body) || row+1 < len(lines) && caret.matches(lines[row+1].body)
}

func isRuler(body string) bool {
	return len(body) >= 20 && strings.Trim(body, "-=_*#!─━ ") == ""
}
