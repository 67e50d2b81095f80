package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/learn/selfreview"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/wire"
)

const (
	longestLesson = 2000
	mostLessons   = 50 // in one run
	longestDiff   = 60 << 10
)

// tolerate reports a failure to record something. The agent's work matters more, so the loop goes on.
func (r *runner) tolerate(what string, err error) {
	if err != nil {
		r.warn(fmt.Sprintf("could not %s: %v", what, err))
	}
}

// keep records what a reply taught, cited and cost.
func (r *runner) keep(ctx context.Context, answer reply) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	report := afterword.RunReport{Cited: track.Cited(answer.words)}
	if session := answer.session; session != nil {
		// A call that names no session is one of its own, so that the calls add up.
		r.calls++
		session.ID = cmp.Or(session.ID, fmt.Sprintf("%s/%d", r.run.ID, r.calls))
		report.Agent, report.Model, report.Usage = session.Agent, session.Model, r.tracker.Usage(session, r.Model)
		for _, event := range session.Events {
			if event.Kind != transcript.Prompt {
				event.Output = shorten(event.Output, longestShown)
				r.events = append(r.events, event)
			}
		}
	}
	if answer.session == nil || len(answer.session.Events) == 0 {
		r.events = append(r.events, transcript.Event{Kind: transcript.Reply, Text: shorten(answer.words, longestDiff)})
	}
	_, err := r.Client.UpdateRun(ctx, afterword.UpdateRunRequest{ID: r.run.ID, RunReport: report})
	r.tolerate("record the agent's usage", err)
	r.keepLessons(ctx, answer.lessons())
}

func (r *runner) keepLessons(ctx context.Context, lessons []string) {
	var findings []wire.Finding
	for _, lesson := range lessons {
		lesson, secrets := secret.Mask(lesson)
		if secrets > 0 {
			r.warn("masked a secret in a lesson")
		}
		entry, worthKeeping := memfile.Lesson(shorten(lesson, longestLesson))
		known := slices.ContainsFunc(r.lessons, func(other string) bool { return memfile.Identity(other) == memfile.Identity(entry.Text) })
		if worthKeeping && !known && len(r.lessons) < mostLessons {
			r.lessons = append(r.lessons, entry.Text)
			findings = append(findings, wire.Finding{Draft: afterword.Draft{Text: entry.Text, Kind: entry.Kind}})
		}
	}
	r.store(ctx, findings)
}

// keepReflection makes the last reflection the lesson of a run whose agent named none.
func (r *runner) keepReflection(ctx context.Context) {
	const shortestThought = 5 // words; "Done." is no lesson
	for _, s := range slices.Backward(r.setbacks) {
		if len(r.lessons) == 0 && !strings.Contains(s.reflection, "LESSON:") && len(strings.Fields(s.reflection)) >= shortestThought {
			masked, _ := secret.Mask(s.reflection)
			r.keepLessons(ctx, []string{shorten(masked, longestValue)})
		}
	}
}

func (r *runner) store(ctx context.Context, findings []wire.Finding) {
	if len(findings) == 0 {
		return
	}
	response, err := wire.Learn(ctx, r.Client, wire.LearnRequest{Findings: findings})
	r.tolerate("store what was learned", err)
	for _, result := range response.Results {
		if result.Note != nil && result.Outcome != wire.Suppressed {
			r.noteLearned(*result.Note)
		}
	}
}

func (r *runner) noteLearned(note afterword.Note) {
	if at := slices.IndexFunc(r.learned, func(n afterword.Note) bool { return n.ID == note.ID }); at >= 0 {
		r.learned[at] = note
		return
	}
	r.learned = append(r.learned, note)
}

// afterRun mines a run that passed, and gives the run to the user's distiller.
func (r *runner) afterRun(ctx context.Context, run afterword.Run) {
	learner := learn.Learner{Client: r.Client, Workspace: r.Workspace, Warn: r.warn}
	r.tolerate("learn from the run", learner.AfterRun(ctx, run, r.events))
	for _, note := range learner.Report.Notes {
		if note.Source.Run == run.ID {
			r.noteLearned(note)
		}
	}
}

// snapshot names the state of the working tree, or returns "" where there is no git to ask.
func (r *runner) snapshot(ctx context.Context) string {
	if r.run.Baseline == "" {
		return ""
	}
	tree, err := changes.Snapshot(ctx, r.Workspace.Root)
	if ctx.Err() == nil {
		r.tolerate("look at the working tree", err)
	}
	return tree
}

// review has the agent review its own diff, and reports whether it changed files in doing so.
func (r *runner) review(ctx context.Context) (changed bool) {
	tree := r.snapshot(ctx)
	if tree == "" || tree == r.run.Baseline {
		r.say("Self-review: skipped, since git shows no change to review")
		return false
	}
	diff, err := changes.Diff(ctx, r.Workspace.Root, r.run.Baseline, tree, longestDiff)
	if err != nil {
		r.tolerate("make the diff", err)
		return false
	}
	answer, err := r.ask(ctx, reviewPrompt(diff), "Self-review")
	if err == nil && answer.complaint == "" {
		report, err := selfreview.Read(lessonLine().ReplaceAllString(answer.answer, ""), r.Workspace.Root)
		r.tolerate("read the review", err)
		r.store(ctx, report.Findings)
	}
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	return r.snapshot(ctx) != tree
}
