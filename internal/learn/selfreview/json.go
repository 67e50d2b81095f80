package selfreview

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/afterword/afterword/internal/textfile"
)

var errNotSARIF = errors.New(`JSON, but not SARIF: it has no "runs"; give SARIF 2.1, Markdown or plain text`)

// sarifStart matches a line that opens a log, by the keys that tools write first.
var sarifStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\{\s*"(?:\$schema"\s*:\s*"[^"]*(?i:sarif)|version"\s*:\s*"2\.[01]\.0"\s*,\s*"(?:runs|\$schema)"|runs"\s*:\s*\[)`)
})

// sarifRuns returns the runs of the SARIF logs in text, or nil if it is prose. The logs may
// stand in a fence, or amid other output of the tool.
func sarifRuns(text string) ([]sarifRun, error) {
	start := jsonStart(text)
	if start < 0 {
		return nil, nil
	}
	// The lines before it stay, empty, so that an error names the right one.
	text = strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:]
	runs := []sarifRun{}
	decoder := json.NewDecoder(strings.NewReader(text))
	for more := true; more; more = opensObject(text[decoder.InputOffset():]) {
		var log struct{ Runs []sarifRun }
		err := decoder.Decode(&log)
		_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
		switch {
		case err != nil && !mistyped:
			return nil, textfile.JSONError(text, err)
		case log.Runs == nil:
			return nil, errNotSARIF
		case mistyped:
			return nil, fmt.Errorf("not SARIF 2.1: %w", textfile.JSONError(text, err))
		}
		runs = append(runs, log.Runs...)
	}
	return runs, nil
}

// jsonStart returns where a SARIF log starts, or else other JSON that is all of the text, even if it is broken; or -1.
func jsonStart(text string) int {
	const reach = 64 << 10 // for what a tool prints first
	if at := sarifStart().FindStringIndex(text[:min(len(text), reach)]); at != nil {
		return at[0]
	}
	body := strings.TrimLeft(text, " \t\n")
	if strings.HasPrefix(body, "```") && strings.HasSuffix(strings.TrimSpace(body), "```") && strings.Count(body, "\n```") == 1 {
		_, body, _ = strings.Cut(body, "\n")
	}
	// Prose too may open with a bracket, as in "[high]".
	if opensObject(strings.TrimLeft(body, "[ \t\n")) || strings.IndexAny(body, "[{") == 0 && json.Valid([]byte(body)) {
		return len(text) - len(body)
	}
	return -1
}

func opensObject(text string) bool {
	rest, opens := strings.CutPrefix(strings.TrimSpace(text), "{")
	return opens && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}
