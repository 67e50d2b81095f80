// Package selfreview turns an agent's or a tool's review of a change into findings.
// It reads plain text, Markdown and SARIF.
package selfreview

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
)

// Instructions asks an agent for a review in the form that [Read] reads best. The diff goes after it.
const Instructions = `Review the diff below, which you have just written. Do not change any file.
Look for bugs, unhandled errors, missing tests, dead code and security faults.
Write each problem as one list item: the file and line, a colon, then what is wrong and why it matters.
If there is none, write only: Nothing found.`

const (
	// MaxFindings keeps one noisy tool from flooding the store.
	MaxFindings = 50
	maxFiles    = 5
	maxText     = 600
	maxQuote    = 2000
)

// Report is what a review found.
type Report struct {
	Findings []wire.Finding
	Omitted  int // findings beyond MaxFindings
	Masked   int // secrets
}

// problem is one finding as its reader sees it.
type problem struct {
	text, quote string
	files       []string
	tag         string
}

// Read returns the problems that a review reports, as pitfalls. Paths inside root are made relative to it.
// Only JSON can be an error: any prose is a review, if one that found nothing.
func Read(text, root string) (Report, error) {
	var report Report
	var problems []problem
	if trimmed := strings.TrimSpace(text); isJSON(trimmed) {
		var err error
		if problems, err = readSARIF(trimmed, root); err != nil {
			return Report{}, err
		}
	} else {
		// Masking comes first, because a secret cut into lines no longer looks like one.
		text, report.Masked = secret.Mask(text)
		problems = readProse(text, root)
	}

	seen := map[string]bool{}
	for _, p := range problems {
		switch {
		case seen[p.text]:
		case len(report.Findings) == MaxFindings:
			report.Omitted++
		default:
			report.Findings = append(report.Findings, p.finding())
		}
		seen[p.text] = true
	}
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(strings.Join(strings.Fields(text), " "))) // a hash never fails
	for i := range report.Findings {
		report.Findings[i].Occasion = fmt.Sprintf("review %x", sum.Sum64())
	}
	return report, nil
}

var errNotSARIF = errors.New(`JSON, but not SARIF: it has no "runs"; give SARIF 2.1, Markdown or plain text`)

// isJSON tells a document, even a broken one, from prose that opens with a label like "[high]".
func isJSON(text string) bool {
	rest := strings.TrimLeft(text, "[ \t\n")
	return strings.HasPrefix(rest, "{") && strings.HasPrefix(strings.TrimSpace(rest[1:]), `"`) ||
		strings.IndexAny(text, "[{") == 0 && json.Valid([]byte(text))
}

func (p problem) finding() wire.Finding {
	f := wire.Finding{
		Draft: afterword.Draft{
			Kind:  afterword.KindPitfall,
			Text:  textfile.Clip(p.text, maxText),
			Quote: textfile.Clip(p.quote, maxQuote),
			Files: p.files[:min(len(p.files), maxFiles)],
		},
		Channel: wire.ChannelSelfReview,
	}
	if p.tag != "" {
		f.Tags = []string{p.tag}
	}
	return f
}

// addFile appends a path as the repository knows it, unless it is there already or leads outside.
func addFile(files []string, name, root string) []string {
	name = strings.ReplaceAll(name, `\`, "/")
	if root != "" {
		name = strings.TrimPrefix(name, strings.TrimSuffix(filepath.ToSlash(root), "/")+"/")
	}
	name = path.Clean(name)
	if name == "." || name == ".." || path.IsAbs(name) || strings.HasPrefix(name, "../") || strings.Contains(name, ":") || slices.Contains(files, name) {
		return files
	}
	return append(files, name)
}
