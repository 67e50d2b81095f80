package review

import (
	"cmp"
	"path"
	"slices"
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

// Trust says whose words may reach a prompt before someone has accepted them.
type Trust struct {
	// Reviewers are logins that the user vouches for. They may name bots.
	Reviewers []string
	// CanWrite asks whether a person has write access. It is nil where nobody can be asked.
	CanWrite func(login string) (bool, error)
}

func (t Trust) trusts(r *Remark) (bool, error) {
	bare := func(login string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(login), "@"), "[bot]")
	}
	switch {
	case r.Author != "" && slices.ContainsFunc(t.Reviewers, func(login string) bool {
		// Anyone could register a trusted app's name as a person's login.
		return bare(login) == bare(r.Author) && (r.Bot || !strings.HasSuffix(login, "[bot]"))
	}):
		return true, nil
	case r.Bot:
		return false, nil
	case r.Association == "OWNER", r.Association == "MEMBER", r.Association == "COLLABORATOR":
		return true, nil
	case r.Author == "" || t.CanWrite == nil:
		return false, nil
	}
	return t.CanWrite(r.Author)
}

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

// threads relates comments to their reviews and replies.
type threads struct {
	states  map[string]string
	replies map[string][]*Remark
}

func threadsOf(remarks []Remark) threads {
	t := threads{map[string]string{}, map[string][]*Remark{}}
	for i := range remarks {
		switch r := &remarks[i]; {
		case r.ReplyTo != "":
			t.replies[r.ReplyTo] = append(t.replies[r.ReplyTo], r)
		case r.Path == "" && r.ID != "":
			t.states[r.ID] = r.State
		}
	}
	return t
}

// read returns what is worth keeping of a remark, or why nothing is.
func (t threads) read(r *Remark) (kept []verdict, why string) {
	state := cmp.Or(t.states[r.ReviewID], r.State)
	switch {
	case state == pending || state == dismissed || r.Hidden || t.retracted(r):
		return nil, SkipWithdrawn
	case r.ReplyTo != "":
		return nil, SkipReply
	case strings.TrimSpace(r.Body) == "":
		return nil, SkipEmpty
	case r.Bot && r.Path == "" && state != changesRequested:
		return nil, SkipSummary
	}
	prose := paragraphs(r.Body)
	parts := [][]paragraph{prose}
	if r.Path == "" {
		parts = topics(prose)
	}
	why = SkipNoRequest
	for _, part := range parts {
		if v := judge(part, barFor(r, state)); v.words != "" {
			kept = append(kept, v)
		} else {
			why = v.why
		}
	}
	return kept, why
}

// retracted reports whether a comment's author took it back in a reply, and nobody acted on it.
func (t threads) retracted(r *Remark) bool {
	if r.Path == "" {
		return false
	}
	var retracted, accepted bool
	c := cuePatterns()
	for _, reply := range t.replies[r.ID] {
		prose := paragraphs(textfile.Clip(reply.Body, maxQuote))
		if len(prose) == 0 {
			continue
		}
		if opening := fold(prose[0].text); reply.Author == r.Author {
			retracted = retracted || c.retraction.MatchString(opening)
		} else {
			accepted = accepted || c.acceptance.MatchString(opening)
		}
	}
	return retracted && !accepted
}

func barFor(r *Remark, state string) int {
	switch {
	case r.Path == "" && state == changesRequested:
		return barRequested
	case r.Path == "":
		return barAside
	case state == changesRequested:
		return barInline - 1
	case onProse(r):
		return barAside
	}
	return barInline
}

// onProse reports whether a comment is beside documentation or a code comment, where most remarks are about wording.
func onProse(r *Remark) bool {
	switch strings.ToLower(path.Ext(r.Path)) {
	case ".md", ".mdx", ".rst", ".adoc":
		return true
	}
	line := lastLine(r.Hunk) + " "
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# ", "-- "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// topics splits a review's summary into its list items and the rest, since each item is a request of its own.
func topics(prose []paragraph) [][]paragraph {
	var rest []paragraph
	var items [][]paragraph
	for i, p := range prose {
		introduces := strings.HasSuffix(p.text, ":") && i+1 < len(prose) && prose[i+1].item
		switch {
		case introduces && weigh(p.text).rule:
			return [][]paragraph{prose} // the items only make sense under the rule
		case p.item:
			items = append(items, []paragraph{p})
		case !introduces:
			rest = append(rest, p)
		}
	}
	return append([][]paragraph{rest}, items[:min(len(items), maxItems)]...)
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
