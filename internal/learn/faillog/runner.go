package faillog

import (
	"bytes"
	"strings"

	"github.com/afterword/afterword/internal/textfile"
)

// An event is what a line of a CI runner says about the job.
type event int

const (
	output     event = iota // the line is a tool's own
	chatter                 // the runner's, and of no consequence
	stepStart               // a step starts
	scriptEcho              // a step starts, and its script is echoed up to groupEnd
	groupEnd
	verdictStart // the runner repeats a command of several lines, up to its verdict
	annotation   // the line tells why the step fails
	stepPassed
	stepFailed
	cleanup // the job's own steps are over; the verdict is still to come
	jobPassed
	jobFailed
)

// markers are the starts of the runners' own lines. The first that fits counts.
var markers = []struct {
	prefix string
	event  event
}{
	// GitHub Actions and Azure Pipelines
	{"##[group]Run ", scriptEcho},
	{"##[endgroup]", groupEnd},
	{"##[error]Process completed with exit code", stepFailed},
	{"Error: Process completed with exit code", stepFailed}, // as GitHub's page shows it
	{"##[error]Bash exited with code", stepFailed},
	{"##[error]Cmd.exe exited with code", stepFailed},
	{"##[error]PowerShell exited with code", stepFailed},
	{"##[error]", annotation},
	{"##[section]Starting: ", stepStart},
	{"##[", chatter},
	{"[command]", chatter},
	{"Post job cleanup.", jobPassed}, // a failed step has said so by now
	{"Cleaning up orphan processes", jobPassed},
	// Travis CI
	{"Done. Your build exited with 0", jobPassed},
	{"Done. Your build exited with", jobFailed},
	{"No output has been received in the last", annotation},
	{"The job exceeded the maximum", annotation},
	{"The log length has exceeded the limit", annotation},
	{"The build has been terminated", stepFailed},
	{"The job has been terminated", stepFailed},
	{"Your build has been stopped", chatter},
	// GitLab
	{"Running after_script", cleanup},
	{"Uploading artifacts for ", cleanup},
	{"Cleaning up project directory and file based variables", cleanup},
	{"Cleaning up file based variables", cleanup},
	{"ERROR: Job failed: exit ", jobFailed},
	{"ERROR: Job failed: command terminated with exit code", jobFailed},
	{"ERROR: Job failed", annotation},
	{"Job succeeded", jobPassed},
	// Jenkins and CircleCI
	{"[Pipeline] ", chatter},
	{"ERROR: script returned exit code", jobFailed},
	{"Finished: FAILURE", jobFailed},
	{"Finished: SUCCESS", jobPassed},
	{"Exited with code exit status", stepFailed},
}

// mayBeRunners is a quick test of a line's first and last bytes, which most lines fail.
func mayBeRunners(raw []byte) bool {
	if len(raw) < len("$ x") {
		return false
	}
	switch raw[0] {
	case escape, '^', '\r', '#', '[', 'C', 'D', 'E', 'F', 'J', 'N', 'P', 'R', 'T', 'U', 'Y':
		return true
	}
	last := raw[len(raw)-1]
	return last == '.' || last == 'm' || last == '\r' || hasPrefix(raw, "travis_") || hasPrefix(raw, "section_")
}

// classify tells a runner's line from a tool's. With a step's start comes its command.
func classify(raw []byte) (event, string) {
	if !mayBeRunners(raw) {
		return output, ""
	}
	text := skipEscapes(bytes.TrimLeft(raw, "\r"))
	if hasPrefix(text, "travis_") || hasPrefix(text, "section_") {
		text = skipEscapes(lastDrawn(text))
		if hasPrefix(text, "$ ") {
			return stepStart, shown(text[2:])
		}
		if hasPrefix(text, "travis_") || hasPrefix(text, "section_") {
			return chatter, ""
		}
	}
	if len(text) == 0 {
		return output, ""
	}
	if hasPrefix(text, "$ ") && bytes.Contains(raw[:len(raw)-len(text)], []byte("[32;1m")) { // GitLab's green
		return stepStart, shown(text[2:])
	}
	if verdict, ok := travisVerdict(text); ok {
		return verdict, ""
	}
	if len(text) < len(raw) && hasPrefix(text, `The command "`) && !bytes.Contains(text, []byte(`" failed`)) {
		return verdictStart, ""
	}
	for i := range markers {
		if marker := &markers[i]; marker.prefix[0] == text[0] && hasPrefix(text, marker.prefix) {
			return marker.event, shown(text[len(marker.prefix):])
		}
	}
	return output, ""
}

// travisVerdict reads `The command "…" exited with 1.`, whose command may span lines.
func travisVerdict(text []byte) (event, bool) {
	ending := text[max(0, len(text)-48):]
	if bytes.IndexByte(ending, '"') < 0 {
		return output, false
	}
	if bytes.Contains(ending, []byte(`" failed and exited with `)) {
		return stepFailed, true
	}
	_, code, found := bytes.Cut(ending, []byte(`" exited with `))
	switch {
	case !found || hasPrefix(text, "ERROR: ") || len(code) == 0 || !isDigit(code[0]): // npm-run-all words it alike
		return output, false
	case code[0] == '0':
		return stepPassed, true
	}
	return stepFailed, true
}

// cutOrigin splits off the job and step that `gh run view --log` puts before a stamped line.
func cutOrigin(raw []byte) (origin, rest []byte) {
	if job := bytes.IndexByte(raw, '\t'); job > 0 {
		if step := bytes.IndexByte(raw[job+1:], '\t'); step > 0 {
			if _, stamped := cutStamp(raw[job+step+2:]); stamped {
				return raw[:job+step+2], raw[job+step+2:]
			}
		}
	}
	return nil, raw
}

// cutStamp removes "2026-01-05T10:00:01.0000001Z ", which Jenkins brackets and GitLab follows with "00O ".
func cutStamp(raw []byte) ([]byte, bool) {
	if hasPrefix(raw, bom) {
		raw = raw[len(bom):]
	}
	stamp := raw
	if hasPrefix(raw, "[") {
		stamp = raw[1:]
	}
	if len(stamp) < 20 || stamp[4] != '-' || stamp[10] != 'T' || stamp[13] != ':' {
		return raw, false
	}
	end := 19
	for end < len(stamp)-1 && (isDigit(stamp[end]) || stamp[end] == '.') {
		end++
	}
	if stamp[end] != 'Z' {
		return raw, false
	}
	rest := bytes.TrimPrefix(bytes.TrimPrefix(stamp[end+1:], []byte("]")), []byte(" "))
	if len(rest) > 3 && isDigit(rest[0]) && isDigit(rest[1]) && (rest[2] == 'O' || rest[2] == 'E') && (rest[3] == ' ' || rest[3] == '+') {
		rest = rest[4:]
	}
	return rest, true
}

func shown(raw []byte) string {
	return textfile.Clip(strings.TrimSpace(strings.ToValidUTF8(string(visible(nil, raw[:min(len(raw), maxRawLine)])), "")), maxSummary/2)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
