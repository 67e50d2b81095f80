package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
)

const (
	// markTimeout bounds the search for moves on behalf of a recall or a brief.
	markTimeout = 2 * time.Second
	// maxCauses is how many of a note's missing anchors are named.
	maxCauses = 3
)

// MarkStale checks each note's anchors against the working tree. It sets Stale to what is missing, and replaces Files
// where it followed a move. Git runs only for an anchor that is not in its place, and for two seconds at most; what is
// missing and not traced by then is stale, and its cause says so.
func (w *Workspace) MarkStale(ctx context.Context, notes []*afterword.Note) {
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	w.CheckAnchors(ctx, notes, nil)
}

// Marked is [Workspace.MarkStale] for a list of notes, which it changes and returns.
func (w *Workspace) Marked(ctx context.Context, notes []afterword.Note) []afterword.Note {
	pointers := make([]*afterword.Note, len(notes))
	for i := range notes {
		pointers[i] = &notes[i]
	}
	w.MarkStale(ctx, pointers)
	return notes
}

// CheckAnchors is [Workspace.MarkStale] with no time limit but that of ctx. Progress, if not nil, hears of each note.
func (w *Workspace) CheckAnchors(ctx context.Context, notes []*afterword.Note, progress func(done, total int)) {
	c := &checker{Workspace: w, history: &history{tree: w}}
	for i, note := range notes {
		c.checkNote(ctx, note)
		if progress != nil {
			progress(i+1, len(notes))
		}
	}
}

// checker checks one batch of notes, and asks each question once.
type checker struct {
	*Workspace
	*history
	verdicts memo[question, verdict]
}

type question struct {
	anchor string
	commit string // at which the note was written
}

type verdict struct {
	movedTo string // the anchor's new spelling, if it moved
	cause   string // why it is stale, if it is
	proven  bool   // the file is known to have been in this repository
}

func (c *checker) checkNote(ctx context.Context, note *afterword.Note) {
	var causes []string
	files := slices.Clone(note.Files) // the caller may share the old list
	for i, file := range files {
		q := question{file, note.Source.Commit}
		v := c.verdicts.get(q, func() verdict { return c.checkAnchor(ctx, q) })
		if v.movedTo != "" {
			files[i] = v.movedTo
		}
		// A log names files that never were in the repository, and a shared note those of another project.
		fromElsewhere := note.Fingerprint != "" || note.Scope == afterword.ScopeOrg || note.Scope == afterword.ScopeGlobal
		if v.cause != "" && (v.proven || !fromElsewhere) {
			causes = append(causes, v.cause)
		}
	}
	if more := len(causes) - maxCauses; more > 0 {
		causes = append(causes[:maxCauses], fmt.Sprintf("and %d more", more))
	}
	note.Files, note.Stale = files, strings.Join(causes, "; ")
}

func (c *checker) checkAnchor(ctx context.Context, q question) verdict {
	was, ok := c.parseAnchor(q.anchor)
	if !ok {
		return verdict{}
	}
	file := c.trace(ctx, was.path)
	now := anchor{file.path, was.symbol}
	switch {
	case file.found && c.holds(ctx, now):
		if now == was {
			return verdict{}
		}
		return verdict{movedTo: now.String()}
	case was.symbol != "":
		if target := c.movedSymbol(ctx, was, q.commit); target != "" {
			return verdict{movedTo: anchor{target, was.symbol}.String()}
		}
	}
	v := verdict{cause: describeLoss(was, file), proven: file.found || file.deleted}
	if ctx.Err() != nil {
		v.cause += " (the search for a move ran out of time)"
	}
	return v
}

func describeLoss(was anchor, file fate) string {
	place := was.path
	if file.path != was.path {
		place = fmt.Sprintf("%s (formerly %s)", file.path, was.path)
	}
	if file.found {
		return fmt.Sprintf("%s is no longer in %s", was.symbol, place)
	}
	if was.symbol != "" {
		place += ", with " + was.symbol + ","
	}
	switch {
	case file.commit != "":
		return fmt.Sprintf("%s was deleted in %.8s", place, file.commit)
	case file.deleted:
		return place + " was deleted from the working tree"
	}
	return place + " is not in this working tree"
}

// holds reports whether the anchor's file or folder, which exists, has its symbol.
func (c *checker) holds(ctx context.Context, a anchor) bool {
	names := symbolNames(a.symbol)
	if len(names) == 0 {
		return true
	}
	if isFolder(join(c.Root, a.path)) {
		matches, err := c.grep(ctx, names[len(names)-1], "", a.path)
		return err != nil || len(matches) > 0
	}
	source, ok := c.read(a.path)
	return !ok || mentionsAll(a.path, source, names)
}

// memo keeps the answer for each key. Its zero value is ready for use.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	if value, ok := (*m)[key]; ok {
		return value
	}
	if *m == nil {
		*m = memo[K, V]{}
	}
	value := compute()
	(*m)[key] = value
	return value
}
