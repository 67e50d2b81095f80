package faillog

import (
	"slices"
	"strings"
)

// Some lines that a rule matches are no failure where they stand.
var (
	// failureList and otherList head the numbered lists that test runners end with.
	failureList = newPattern(`(?i)^(?:\d+ failing|(?:test )?failures?:|errors(?:,| and) failures.*|there (?:was|were) \d+ (?:failure|error).*)$`)
	otherList   = newPattern(`(?i)^(?:pending:|there (?:was|were) \d+ (?:skipped|incomplete|risky|warning|deprecat)|tests not run)`)
	// selfEvident is a numbered failure of ExUnit or Playwright, which print no heading.
	selfEvident = newPattern(`^\d+\) (?:(?:doc)?test .* \([\w.]+\)$|.*\.[jt]s:\d+:\d+ › )`)
	// pytestSection heads a part of pytest's report.
	pytestSection = newPattern(`^={3,} (.+) ={3,}$`)
)

// dropStrayNumbers unmarks lines like "1) …" that are not in a list of failures: steps, pending tests, progress.
func dropStrayNumbers(lines []line) {
	inFailures, inOther := false, false
	for i := range lines {
		l := &lines[i]
		switch {
		case strings.Contains(l.body, ") ") && l.match.test != "" && isDigit(l.body[0]):
			if inOther || l.match.rule.rule.start == numberedFailure && !inFailures && !selfEvident.matches(l.body) {
				l.match = match{}
			}
		case len(l.body) > 120:
		case failureList.matches(l.body):
			inFailures, inOther = true, false
		case otherList.matches(l.body):
			inFailures, inOther = false, true
		case l.match.weight() == success || strings.HasPrefix(l.body, "Finished in "):
			inFailures, inOther = false, false
		}
	}
}

// dropPassedSections unmarks what `pytest -rA` prints of the tests that passed, in the layout of failures.
func dropPassedSections(lines []line) {
	passed := false
	for i := range lines {
		l := &lines[i]
		if strings.HasPrefix(l.body, "===") && pytestSection.matches(l.body) {
			passed = slices.Contains([]string{"PASSES", "XPASSES", "XFAILURES"}, pytestSection.find(l.body)[1])
		} else if passed {
			l.match = match{}
		}
	}
}
