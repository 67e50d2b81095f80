package faillog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/textfile"
)

const (
	maxSummary = 300
	maxFrames  = 12 // of a stack, when the block does not fit
)

// frame is a line of a stack trace.
var frame = newPattern(`^(?:= )?(?:at \S|# \S+:\d+|#\d+ |File "|from \S+:\d|\S+:\d+:in |\d+: +0x|goroutine \d|\S+\.\w+:\d+(?: \+0x\w+)?$|❯ )`)

// unloadable is a test file that could not be loaded, so that no test failed.
var unloadable = newPattern(`ERROR collecting |^ERROR \S+\.py - |Test suite failed to run|FAIL .*\[ \S+ \]$|An error occurred while loading`)

// causes sharpen the category of a failure whose rule could not tell.
var causes = []struct {
	category string
	words    *pattern
}{
	{Dependency, newPattern(`ModuleNotFoundError|No module named|Cannot find (?:module|package) '[^./]|cannot load such file|Could not (?:resolve|find) (?:all |[\w.-]+:[\w.-]+:)|Could NOT find|Could not find a package configuration file|NoClassDefFoundError|ERR_MODULE_NOT_FOUND`)},
	{Compilation, newPattern(`^(?:SyntaxError|IndentationError|TabError)\b|Compilation fail(?:ed|ure)|\berror TS\d+: `)},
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
	f.Files = filesIn(namingLines(lines, b, message), root)
	summary := relativize(clutter.regexp().ReplaceAllString(summarize(lines, b, message), ""), root)
	if len(f.Files) > 0 && len(f.Tests) == 0 && f.Category != Dependency && b.weight >= trace && !filePath.matches(summary) {
		summary = f.Files[0] + ": " + summary
	}
	f.Summary = textfile.Clip(strings.Join(strings.Fields(summary+comparedValues(lines, b, message)), " "), maxSummary)
	if b.weight < mention || b.weight == mention && strings.Count(summary, " ") < 4 {
		summary += "\n" + command // a last line, or a bare "build failed", cannot tell failures apart
	}
	f.Fingerprint = fingerprint(summary)
	return f
}

// namingLines are the lines that may name the files at fault, the likeliest first.
func namingLines(lines []line, b block, message int) []string {
	rows := slices.Clone(b.rows)
	if b.rule.extent == traceback {
		slices.Reverse(rows)
	}
	for _, row := range b.context {
		if b.weight < report && !strings.Contains(lines[row].body, " ") { // a formatter lists files, one a line
			rows = append(rows, row)
		}
	}
	texts := []string{lines[message].body}
	for _, row := range rows[:min(len(rows), 2*maxLines)] {
		texts = append(texts, lines[row].body)
	}
	return texts
}

// silentFailure stands for a step that failed and printed nothing.
func silentFailure(s *step) Failure {
	summary := cmp.Or(s.command, "The command") + " failed with no output"
	return Failure{Category: Other, Summary: summary, Lines: append([]string{}, s.script...), Files: []string{}, Tests: []string{},
		Fingerprint: fingerprint(summary), Command: s.command}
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
	if f.Category == TestFailure && !slices.ContainsFunc(f.Lines, unloadable.matches) || f.Category == Compilation || f.Category == Lint || f.Category == Dependency {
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
