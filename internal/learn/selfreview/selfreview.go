// Package selfreview turns an agent's or a tool's review of a change into findings.
// It reads plain text, Markdown and SARIF.
package selfreview

import (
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
	// MaxProse is how much of a review in text or Markdown is read: many times what that many findings take.
	MaxProse = 1 << 20

	maxFiles = 5
	maxText  = 600
	maxQuote = 2000
)

// Report is what a review found.
type Report struct {
	Findings []wire.Finding
	Omitted  int  // findings beyond MaxFindings
	Cut      bool // text beyond MaxProse was not read
	Masked   int  // secrets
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
	runs, err := sarifRuns(text)
	switch {
	case err != nil:
		return Report{}, err
	case runs != nil:
		problems = readSARIF(runs, root)
	default:
		// Masking comes first, because a secret cut into lines no longer looks like one.
		text, report.Masked = secret.Mask(text)
		if report.Cut = len(text) > MaxProse; report.Cut {
			text = text[:strings.LastIndexByte(text[:MaxProse], '\n')+1]
		}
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

func (p problem) finding() wire.Finding {
	f := wire.Finding{
		Draft: afterword.Draft{
			Kind:  afterword.KindPitfall,
			Text:  textfile.Clip(p.text, maxText),
			Quote: textfile.Clip(p.quote, maxQuote),
			Files: p.files,
		},
		Channel: wire.ChannelSelfReview,
	}
	if p.tag != "" {
		f.Tags = []string{p.tag}
	}
	return f
}

// addFile appends a path as the repository knows it, unless it is there already, leads outside or is one too many.
func addFile(files []string, name, root string) []string {
	if len(files) == maxFiles {
		return files
	}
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
