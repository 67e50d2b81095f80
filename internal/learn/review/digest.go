package review

import (
	"cmp"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
)

// The reasons for which a remark yields no note.
const (
	SkipEmpty     = "no text"
	SkipReply     = "reply"
	SkipWithdrawn = "pending, dismissed or withdrawn"
	SkipSummary   = "a bot's summary"
	SkipNoRequest = "asks for no change"
	SkipOneOff    = "only about this patch"
)

const (
	maxBody  = 256 << 10 // bytes judged of one remark; GitHub allows no more
	maxItems = 100       // judged of one summary
	maxQuote = 2000      // bytes
	minLine  = 12        // bytes; a shorter line of code says nothing
)

// Result is what a set of remarks teaches.
type Result struct {
	Findings []wire.Finding
	// Approvals are the approvals with text that trusted people gave.
	Approvals []Remark
	// Skipped counts the remarks that yield no finding, by reason.
	Skipped map[string]int
	Masked  int // secrets, in the remarks that were kept
}

// Digest turns remarks into pitfalls. Give it a pull request's reviews and comments together:
// a comment is judged by its review's state and by the replies to it.
func Digest(remarks []Remark, trust Trust) (Result, error) {
	result := Result{Skipped: map[string]int{}}
	threads := threadsOf(remarks)
	for i := range remarks {
		// Masking comes first, because half a secret no longer looks like one.
		body, masked := secret.Mask(remarks[i].Body)
		r := new(remarks[i])
		r.Body = textfile.Clip(body, maxBody)
		verdicts, why := threads.read(r)
		if len(verdicts) == 0 {
			result.Skipped[why]++
		} else {
			result.Masked += masked
		}
		approves := r.State == approved && strings.TrimSpace(r.Body) != ""
		if len(verdicts) == 0 && !approves {
			continue
		}
		trusted, err := trust.trusts(r)
		if err != nil {
			return Result{}, err
		}
		if approves && trusted {
			result.Approvals = append(result.Approvals, *r)
		}
		for _, v := range verdicts {
			result.Findings = append(result.Findings, finding(r, v, trusted))
		}
	}
	return result, nil
}

func finding(r *Remark, v verdict, trusted bool) wire.Finding {
	f := wire.Finding{
		Draft: afterword.Draft{
			Kind:  afterword.KindPitfall,
			Text:  v.words,
			Quote: textfile.Clip(strings.TrimSpace(strings.ReplaceAll(r.Body, "\r\n", "\n")), maxQuote),
			Ref:   r.link(),
		},
		Channel: wire.ChannelReview,
		Author:  cmp.Or(r.Author, "ghost"),
		// A reviewer who says one thing twice in a pull request has not confirmed it.
		Occasion: cmp.Or(r.PullURL, r.URL, r.ID) + " " + r.Author,
		Proposed: !trusted,
	}
	if !trusted {
		f.Occasion += " (not trusted)" // so that reading it again, once its author is trusted, accepts the note
	}
	if r.Path == "" {
		return f
	}
	f.Files = []string{r.Path}
	// Words like "this" and "here" need the line that they point at.
	line := lastLine(r.Hunk)
	if !v.general && !onProse(r) && len(line) >= minLine && len(line) <= maxSnippet && !strings.Contains(line, "`") {
		f.Text += " (on `" + line + "`)"
	}
	return f
}

// lastLine returns the line that a comment was written beside, without its diff mark.
func lastLine(hunk string) string {
	hunk = strings.TrimRight(hunk, "\r\n")
	line := hunk[strings.LastIndex(hunk, "\n")+1:]
	if line == "" || strings.HasPrefix(line, "@@") {
		return ""
	}
	return strings.Join(strings.Fields(strings.TrimLeft(line, "+-")), " ")
}
