package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/textfile"
)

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
