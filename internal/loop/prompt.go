package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/learn/selfreview"
	"github.com/afterword/afterword/internal/wire"
)

// whyMemoryFile marks a note that was shown because its file was named, not because it matched the task.
const whyMemoryFile = "memory_file"

// No line of a prompt starts with "LESSON:", so an agent that repeats its prompt teaches nothing.
const (
	workInstructions = `The checks run again when you stop; do not weaken them to make them pass.
If one of the notes above helped, name its id in your answer.
For each thing that you found out and a later run should know, print one line that begins with LESSON: and makes sense by itself.`
	reflectionInstructions = `Do not change any file. In a few sentences, say why the check failed%s and what the next try should do differently.
If you can name the cause, also print it as one line that begins with LESSON: and makes sense by itself.`
)

// prompt is built of paragraphs; an empty one is left out.
type prompt []string

func (p prompt) String() string {
	paragraphs := []string{wire.LoopPrompt}
	for _, paragraph := range p {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	return brief.Printable(strings.Join(paragraphs, "\n\n")) + "\n"
}

// fenced sets off text that a program printed, with a fence that the text cannot close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func (r *runner) goalSection() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Goal\n\n%s\n\nIt is met when:\n", r.Goal)
	for _, check := range r.Checks {
		fmt.Fprintf(&out, "- `%s` %s\n", check.Command, check.condition())
	}
	if len(r.LookAt) > 0 {
		fmt.Fprintf(&out, "\nLook at: %s\n", strings.Join(r.LookAt, ", "))
	}
	return out.String()
}

func (c Check) condition() string {
	switch {
	case c.Silent:
		return "finds nothing"
	case c.Times > 1:
		return fmt.Sprintf("passes %d times in a row", c.Times)
	}
	return "passes"
}

// workPrompt returns the prompt of a try, and how many notes are in it. Every
// try gets all of it, because the agent starts each one knowing nothing.
func (r *runner) workPrompt(ctx context.Context) (string, int) {
	briefed := r.briefing(ctx)
	memory, fromFile := r.memorySection(ctx, briefed.Notes)
	var reflection string
	if r.last != nil && r.last.reflection != "" {
		reflection = "Your reflection on it:\n\n" + fenced("", shorten(r.last.reflection, longestShown/2))
	}
	opening := "Plan briefly, then make the change. "
	if r.NoPlan {
		opening = "Make the change. "
	}
	return prompt{
		r.goalSection(), briefed.Text, memory, r.failureSection(briefed.Notes), reflection,
		fmt.Sprintf("# Try %d of %d", r.tries, r.Tries), opening + workInstructions,
	}.String(), len(briefed.Notes) + fromFile
}

func (r *runner) reflectionPrompt() string {
	var topic string
	if r.ReflectOn != "" {
		topic = ", with attention to " + r.ReflectOn + ","
	}
	return prompt{r.goalSection(), r.failureSection(nil), "# Reflect", fmt.Sprintf(reflectionInstructions, topic)}.String()
}

func reviewPrompt(diff string) string {
	return prompt{"# Self-review", selfreview.Instructions, fenced("diff", diff)}.String()
}

func (r *runner) failureSection(briefed []afterword.Briefed) string {
	if r.last == nil {
		return ""
	}
	parts := []string{"# The last failure", fmt.Sprintf("After try %d, `%s` %s.", r.last.try, r.last.command, r.last.how)}
	if r.complaint != "" {
		parts = append(parts, "Before that, "+brief.Line(r.complaint))
	}
	if r.last.excerpt != "" {
		parts = append(parts, "It printed:", fenced("", r.last.excerpt))
	}
	if len(r.last.known) > 0 {
		var known strings.Builder
		for _, note := range r.last.known {
			if slices.ContainsFunc(briefed, func(b afterword.Briefed) bool { return b.ID == note.ID }) {
				fmt.Fprintf(&known, "- see %s above\n", note.ID)
			} else {
				known.WriteString(brief.Entry(note))
			}
		}
		parts = append(parts, "This has failed before:", known.String())
	}
	return strings.Join(parts, "\n\n")
}

// memorySection lays out what the memory file has and the brief lacks, in a budget of its own, and counts it.
func (r *runner) memorySection(ctx context.Context, briefed []afterword.Briefed) (string, int) {
	given := map[string]bool{}
	for _, note := range briefed {
		given[memfile.Identity(note.Text)] = true
	}
	name := r.files.Name(r.Memory)
	var lists [][]recollection
	var sections []brief.Section
	for _, list := range [][]recollection{r.remembered.guidance, r.remembered.journal} {
		list = slices.DeleteFunc(slices.Clone(list), func(e recollection) bool {
			return given[memfile.Identity(e.Text)] || e.restates(briefed)
		})
		var section brief.Section
		for _, e := range list {
			section.Entries = append(section.Entries, e.line(name))
		}
		lists, sections = append(lists, list), append(sections, section)
	}
	var out strings.Builder
	if last := r.remembered.lastRun; last != nil {
		fmt.Fprintf(&out, "The last run with this goal%s: %s\n\n", onDay(last.Date), brief.Line(shorten(last.Outcome, longestValue)))
	}
	shown, fitted := wire.ShownRequest{Run: r.run.ID}, 0
	for i, positions := range brief.Fit(sections, brief.Bytes(r.Workspace.Config.Budget)) {
		for _, at := range positions {
			out.WriteString(sections[i].Entries[at])
			if id := lists[i][at].ID; id != "" {
				shown.Notes = append(shown.Notes, wire.Shown{ID: id, Why: whyMemoryFile})
			}
		}
		fitted += len(positions)
	}
	if left := len(lists[0]) + len(lists[1]) - fitted; left > 0 {
		fmt.Fprintf(&out, "\n(%d more did not fit; they are in the file.)\n", left)
	}
	if shown.Bytes = out.Len(); shown.Bytes == 0 {
		return "", 0
	}
	r.recordShown(ctx, shown)
	return "# From the memory file " + brief.Line(name) + "\n\n" + out.String(), fitted
}

// restates reports whether the entry tells of a failure that the brief has from the store.
func (e recollection) restates(briefed []afterword.Briefed) bool {
	return e.FailedRun != "" && slices.ContainsFunc(briefed, func(note afterword.Briefed) bool {
		return note.Fingerprint != "" && strings.Contains(e.Text, note.Text)
	})
}

func (e recollection) line(file string) string {
	if e.ID == "" {
		return fmt.Sprintf("- An earlier run%s: %s\n", onDay(e.Date), brief.Block(e.Text))
	}
	return brief.Entry(afterword.Note{ID: e.ID, Kind: e.Kind, Text: e.Text, CreatedAt: cmp.Or(e.Date, e.CreatedAt), Source: afterword.Source{File: file}})
}

func onDay(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return ", on " + date.Format(time.DateOnly)
}
