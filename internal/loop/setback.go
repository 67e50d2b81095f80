package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/learn/pitfall"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/wire"
)

const (
	// longestShown bounds a check's output in a prompt.
	longestShown = 6 << 10
	// mostTold bounds the failures in an entry of the memory file.
	mostTold = 3
)

// setback is a failed check, from its failure until it passes.
type setback struct {
	// Failure is the main one in the output.
	faillog.Failure
	try                   int
	command, how, excerpt string
	// notes are the ids of its pitfalls, and known those that earlier runs had something to say about.
	notes []string
	known []afterword.Note
	// tree is the working tree when it failed, and since where the run's events went on.
	tree  string
	since int

	reflection string
	passed     bool
	fix        string
}

func (s *setback) String() string {
	return fmt.Sprintf("`%s`: %s", shorten(memfile.OneLine(s.command), longestValue/3), cmp.Or(s.Summary, s.how))
}

// restatedBy reports whether a note only says again what the check printed, which a prompt has in full.
func (s *setback) restatedBy(note afterword.Briefed) bool {
	return slices.Contains(s.notes, note.ID) && !slices.ContainsFunc(s.known, func(known afterword.Note) bool { return known.ID == note.ID })
}

// failed learns a failed check, and makes it the one that the next try hears of.
func (r *runner) failed(ctx context.Context, missed *miss) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	// Masking comes first: a secret that has been cut in two is no longer recognised.
	output, _ := secret.Mask(brief.Strip(missed.output))
	command, _ := secret.Mask(missed.command)
	failures := faillog.Explain(cmp.Or(output, "it "+missed.how), faillog.Options{Failed: true, Root: r.Workspace.Root, Command: command})
	s := &setback{try: r.tries, command: command, how: missed.how, excerpt: excerpt(output, failures), tree: r.snapshot(ctx)}
	if len(failures) > 0 {
		s.Failure = failures[0]
	}
	r.say("  %s", shorten(strings.TrimSuffix(s.how+": "+strings.TrimPrefix(s.Summary, "it "+s.how), ": "), shownWidth))
	learned, err := pitfall.Learn(ctx, r.Client, pitfall.Sighting{Failures: failures, Root: r.Workspace.Root, Dir: r.Workspace.Dir})
	r.tolerate("learn the failure", err)
	offered := wire.ShownRequest{Run: r.run.ID}
	for _, result := range learned.Results {
		if result.Note == nil || result.Outcome == wire.Suppressed && !result.Offer {
			continue
		}
		s.notes = append(s.notes, result.Note.ID)
		r.noteLearned(*result.Note)
		if result.Offer {
			s.known, offered.Notes = append(s.known, *result.Note), append(offered.Notes, wire.Shown{ID: result.Note.ID, Why: "failure"})
		}
	}
	if len(offered.Notes) > 0 && r.tries < r.Tries {
		r.recordShown(ctx, offered)
	}
	r.events = append(r.events, transcript.Event{Kind: transcript.Command, Text: command, Output: s.excerpt, ExitCode: 1})
	s.since = len(r.events)
	r.last, r.setbacks = s, append(r.setbacks, s)
}

// excerpt returns a short output whole, and of a long one the lines that explain it and its end.
func excerpt(output string, failures []faillog.Failure) string {
	if len(output) <= longestShown {
		return output
	}
	var explaining []string
	for _, failure := range failures {
		explaining = append(explaining, strings.Join(failure.Lines, "\n"))
	}
	head := shorten(strings.Join(explaining, "\n[…]\n"), longestShown*2/3)
	tail := output[len(output)-(longestShown-len(head)):]
	return head + "\n[…]\n" + strings.ToValidUTF8(tail[strings.IndexByte(tail, '\n')+1:], "")
}

// passed attaches to each earlier failure of a command what changed since. Tree is the working tree that passed.
func (r *runner) passed(ctx context.Context, command, tree string) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	command, _ = secret.Mask(command)
	r.events = append(r.events, transcript.Event{Kind: transcript.Command, Text: command})
	settled := map[string]bool{}
	// The latest first: a failure that came back was not fixed by what happened before that.
	for _, s := range slices.Backward(r.setbacks) {
		if s.passed || s.command != command {
			continue
		}
		s.passed = true
		fix, known := r.fixOf(ctx, s, tree)
		fix.Notes = slices.DeleteFunc(slices.Clone(s.notes), func(id string) bool { return settled[id] })
		if len(fix.Paths) > 0 {
			s.fix = "changing " + strings.Join(fix.Paths[:min(len(fix.Paths), 5)], ", ") // if the store cannot say it better
		}
		if !known || len(fix.Notes) == 0 {
			continue
		}
		fixed, err := pitfall.Fixed(ctx, r.Client, fix)
		r.tolerate("record the fix", err)
		for _, note := range fixed {
			settled[note.ID] = true
			r.noteLearned(note)
			if note.ID == s.notes[0] {
				s.fix = strings.TrimPrefix(note.Fix, "it passed after ")
			}
		}
	}
}

// fixOf returns what happened since a setback. Without git, seeing nothing does not prove that nothing changed.
func (r *runner) fixOf(ctx context.Context, s *setback, tree string) (fix pitfall.Pass, known bool) {
	fix.Command = s.command
	for _, event := range r.events[s.since:] {
		// Only the agent's own commands have an id.
		if event.Kind == transcript.Command && event.ID != "" && event.ExitCode <= 0 {
			fix.Between = append(fix.Between, event.Text)
		}
	}
	if s.tree == "" || tree == "" {
		return fix, false
	}
	files, err := changes.Between(ctx, r.Workspace.Root, s.tree, tree)
	r.tolerate("find what changed", err)
	for _, file := range files {
		if file.Path != r.files.Name(r.Memory) {
			fix.Paths = append(fix.Paths, file.Path)
		}
	}
	return fix, err == nil
}

// worthTelling returns the last few different setbacks, in order.
func (r *runner) worthTelling() []*setback {
	var told []*setback
	for _, s := range slices.Backward(r.setbacks) {
		if len(told) < mostTold && !slices.ContainsFunc(told, func(other *setback) bool { return other.Fingerprint == s.Fingerprint }) {
			told = append(told, s)
		}
	}
	slices.Reverse(told)
	return told
}
