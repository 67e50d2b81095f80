// Package pitfall carries failures from a log to the store, and their fixes after them.
// `learn ci`, `learn github`, `loop` and the hooks all go through it, so a failure is the same note wherever it is met.
package pitfall

import (
	"context"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/wire"
)

const (
	maxQuote   = 3 << 10 // masking may lengthen it, up to a note's limit of 4 KiB
	maxCommand = 80
)

// Sighting is what one log or one command showed.
type Sighting struct {
	Failures []faillog.Failure
	// Root is the checkout, and Dir the folder in it where the command ran. With them, the files that the failures
	// name are looked up, so that "total_test.go" is anchored as "cart/total_test.go".
	Root, Dir string
	// Occasion makes sightings count once. The default is the caller's run, else Ref.
	Occasion string
	Ref      string
	// InCycle marks an agent's ordinary edit and test: the failure stays out of task briefs until another run meets it.
	InCycle bool
	DryRun  bool
}

// Learn stores the failures, and returns a result for each, in order. With none it does not touch the store.
func Learn(ctx context.Context, client *afterword.Client, sighting Sighting) (wire.LearnFailuresResponse, error) {
	if len(sighting.Failures) == 0 {
		return wire.LearnFailuresResponse{}, nil
	}
	files := &checkout{root: sighting.Root, dir: sighting.Dir}
	request := wire.LearnRequest{DryRun: sighting.DryRun}
	for _, failure := range sighting.Failures {
		request.Findings = append(request.Findings, wire.Finding{
			Draft:    afterword.Draft{Text: text(failure), Files: files.anchors(ctx, failure.Files), Quote: quote(failure.Lines), Ref: sighting.Ref},
			Occasion: sighting.Occasion, Quiet: sighting.InCycle,
			Fingerprint: failure.Fingerprint, Category: failure.Category, Tests: failure.Tests,
		})
	}
	return wire.LearnFailures(ctx, client, request)
}

// text adds the command to a summary that does not say where it came from.
func text(failure faillog.Failure) string {
	command := strings.Join(strings.Fields(failure.Command), " ")
	placed := len(failure.Tests) > 0 || failure.Category == faillog.Compilation || failure.Category == faillog.Lint && len(failure.Files) > 0
	if placed && strings.Count(failure.Summary, " ") > 1 || command == "" || len(command) > maxCommand || strings.Contains(failure.Summary, command) {
		return failure.Summary
	}
	return "`" + command + "` failed: " + failure.Summary
}

// quote keeps whole lines, and joins them so that a secret of several lines is still recognised.
func quote(lines []string) string {
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxQuote {
			return strings.Join(lines[:i], "\n")
		}
	}
	return strings.Join(lines, "\n")
}
