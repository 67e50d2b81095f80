package campaign_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
)

type lab struct {
	*enginetest.World
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T) lab {
	t.Parallel()
	return lab{enginetest.Open(t), t, t.Context()}
}

func (l lab) start(name, goal string) {
	enginetest.Must(l.StartCampaign(l.ctx, afterword.StartCampaignRequest{Name: name, Metric: "bytes", Goal: goal}))(l.t)
}

func (l lab) idea(title, family string) int64 {
	return enginetest.Must(l.AddIdea(l.ctx, afterword.AddIdeaRequest{Title: title, Family: family}))(l.t).Idea.ID
}

func (l lab) try(idea int64, value float64, verdict string) {
	enginetest.Must(l.AddCandidate(l.ctx, afterword.AddCandidateRequest{Idea: idea, Value: &value, Verdict: verdict}))(l.t)
}

func (l lab) lesson(family, status, body string) afterword.LessonResponse {
	return enginetest.Must(l.AddLesson(l.ctx, afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: family, Status: status}, Body: body}))(l.t)
}

func (l lab) stop(name string) afterword.StopCampaignResponse {
	return enginetest.Must(l.StopCampaign(l.ctx, afterword.CampaignRequest{Campaign: name}))(l.t)
}

func (l lab) journal(text string) afterword.JournalEntry {
	return enginetest.Must(l.AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: text}))(l.t).Entry
}

func (l lab) export() string {
	var dump bytes.Buffer
	if err := l.Export(l.ctx, &dump, afterword.ExportRequest{}); err != nil {
		l.t.Fatal(err)
	}
	return dump.String()
}

// conclusions spells the current lessons as "family status effect".
func (l lab) conclusions() []string {
	var all []string
	for _, note := range enginetest.Must(l.ListLessons(l.ctx))(l.t).Notes {
		line := note.Lesson.Family + " " + note.Lesson.Status
		if note.Lesson.Effect != nil {
			line += fmt.Sprint(" ", *note.Lesson.Effect)
		}
		all = append(all, line)
	}
	slices.Sort(all)
	return all
}

func (l lab) wantConclusions(want ...string) {
	l.t.Helper()
	if diff := cmp.Diff(want, l.conclusions()); diff != "" {
		l.t.Error(diff)
	}
}

func TestStoppingMeasuresTheBestCandidateAgainstTheHeadBeforeIt(t *testing.T) {
	l := open(t)
	l.start("accuracy", "max")
	l.try(0, 0.90, "keep")
	wider, dropout := l.idea("Wider", "size"), l.idea("Dropout", "regularisation")
	l.try(wider, 0.91, "keep")
	l.try(l.idea("Deeper", " SIZE "), 0.93, "keep")
	l.try(dropout, 0.80, "discard")
	l.try(dropout, 0.92, "discard")
	l.try(dropout, 0.99, "crash")
	l.try(l.idea("Half precision", "precision"), 0, "crash")
	l.idea("Ensemble", "ensembles")

	stopped := l.stop("")
	l.wantConclusions("ensembles untested", "precision dead", "regularisation dead -0.01", "size promising 0.02")
	if text := stopped.Lessons[0].Text; !strings.Contains(text, "Deeper (idea#3)") || !strings.Contains(text, "candidate#3") {
		t.Errorf("the lesson cites too little: %s", text)
	}
	before := l.export()
	if again := l.stop("accuracy"); len(again.Lessons) > 0 || l.export() != before {
		t.Error("stopping twice changed something")
	}
}

func TestALessonWrittenAfterTheLastCandidateStands(t *testing.T) {
	l := open(t)
	l.start("one", "min")
	l.try(0, 100, "keep")
	early, late := l.idea("A", "early"), l.idea("B", "late")
	l.lesson("early", "promising", "a hunch")
	l.try(early, 110, "discard")
	l.try(late, 120, "discard")
	l.lesson("late", "promising", "it wins on larger inputs")
	if stopped := l.stop(""); len(stopped.Lessons) != 1 || len(stopped.Retained) != 1 {
		t.Errorf("wrote %d and kept %d", len(stopped.Lessons), len(stopped.Retained))
	}
	l.wantConclusions("early dead 10", "late promising")
}

func TestTheNewestLessonStandsUnlessItIsUntested(t *testing.T) {
	l := open(t)
	first := l.lesson("Caching", "promising", "same words")
	second := l.lesson("caching", "dead", "same words")
	if second.Note.Replaces != first.Note.ID {
		t.Errorf("%+v does not replace %s", second.Note, first.Note.ID)
	}
	if third := l.lesson("caching", "untested", "who knows"); !third.Outranked || third.Note.ID != second.Note.ID {
		t.Errorf("an untested lesson gave %+v", third)
	}
	l.start("next", "min")
	added := enginetest.Must(l.AddIdea(l.ctx, afterword.AddIdeaRequest{Title: "LRU", Family: "CACHING"}))(t)
	if added.Lesson == nil || added.Lesson.ID != second.Note.ID {
		t.Errorf("the idea came with %+v", added.Lesson)
	}
	l.stop("")
	l.wantConclusions("caching dead")
}

func TestADeadEndIsBriefedWhenATaskWouldRetryIt(t *testing.T) {
	l := open(t)
	l.start("one", "min")
	l.try(l.idea("Lower-case the corpus", "text transform"), 5, "discard")
	l.stop("")
	briefed := func(task string) string {
		return enginetest.Must(l.Brief(l.ctx, afterword.BriefRequest{Task: task}))(t).Text
	}
	if text := briefed("lower-case the corpus before compressing it"); !strings.Contains(text, "text transform is dead") {
		t.Errorf("the brief is %q", text)
	}
	if text := briefed("update the licence year"); text != "" {
		t.Errorf("between campaigns an unrelated brief is %q", text)
	}
	l.start("two", "min")
	if text := briefed("update the licence year"); !strings.Contains(text, "text transform is dead") {
		t.Errorf("in a campaign the brief is %q", text)
	}
}

func TestTheFolderChoosesTheCampaign(t *testing.T) {
	l := open(t)
	in := func(dir string) *afterword.Client { return l.With(func(c *afterword.Caller) { c.Checkout.Dir = dir }) }
	write := func(dir string) (afterword.JournalEntryResponse, error) {
		return in(dir).AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: "here"})
	}
	if own := enginetest.Must(write("/repo"))(t); own.Entry.CampaignID != 0 {
		t.Errorf("with no campaign, the line went to %d", own.Entry.CampaignID)
	}
	for _, dir := range []string{"/repo", "/repo/exp"} {
		enginetest.Must(in(dir).StartCampaign(l.ctx, afterword.StartCampaignRequest{Name: "in " + dir}))(t)
	}
	for dir, want := range map[string]int64{"/repo": 1, "/repo/exp/deep": 2, "/repo/experiments": 1} {
		if got := enginetest.Must(write(dir))(t).Entry.CampaignID; got != want {
			t.Errorf("%s chose campaign %d, want %d", dir, got, want)
		}
	}
	enginetest.Refused(write("/clone"))(t, afterword.Invalid, "--campaign")
	if own := enginetest.Must(l.ReadJournal(l.ctx, afterword.ReadJournalRequest{Campaign: "0"}))(t); own.Total != 1 {
		t.Errorf("the project's own journal has %d lines", own.Total)
	}
	l.stop("campaign#1")
	if got := enginetest.Must(write("/clone"))(t).Entry.CampaignID; got != 2 {
		t.Errorf("the only active campaign was not chosen: %d", got)
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	l := open(t)
	l.start("old", "min")
	oldIdea := l.idea("A", "f")
	l.stop("")
	l.start("enwik8", "min")
	before, one, nan, five := l.export(), 1.0, math.NaN(), 5
	lesson := func(lesson afterword.Lesson) (afterword.LessonResponse, error) {
		return l.AddLesson(l.ctx, afterword.AddLessonRequest{Lesson: lesson, Body: "why"})
	}

	enginetest.Refused(l.AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: strings.Repeat("é", 140) + "x"}))(t, afterword.Invalid, "280")
	enginetest.Refused(l.AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: " \n"}))(t, afterword.Invalid, "empty")
	enginetest.Refused(l.AppendJournal(l.ctx, afterword.AppendJournalRequest{Campaign: "enwik", Text: "x"}))(t, afterword.NotFound, `"enwik8"`)
	enginetest.Refused(l.StartCampaign(l.ctx, afterword.StartCampaignRequest{Name: "ENWIK8"}))(t, afterword.Conflict, "exists")
	enginetest.Refused(l.StartCampaign(l.ctx, afterword.StartCampaignRequest{Name: "x", Goal: "less"}))(t, afterword.Invalid, "min, max")
	enginetest.Refused(l.AddCandidate(l.ctx, afterword.AddCandidateRequest{Value: &nan, Verdict: "keep"}))(t, afterword.Invalid, "NaN")
	enginetest.Refused(l.AddCandidate(l.ctx, afterword.AddCandidateRequest{Verdict: "kept"}))(t, afterword.Invalid, `"keep"`)
	enginetest.Refused(l.AddCandidate(l.ctx, afterword.AddCandidateRequest{Idea: 9, Verdict: "keep"}))(t, afterword.NotFound, "idea#9")
	enginetest.Refused(l.AddCandidate(l.ctx, afterword.AddCandidateRequest{Idea: oldIdea, Verdict: "keep"}))(t, afterword.Conflict, "stopped")
	enginetest.Refused(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: "x", Priority: &five}))(t, afterword.Invalid, "priority")
	enginetest.Refused(l.AckMessage(l.ctx, afterword.AckMessageRequest{ID: 1}))(t, afterword.NotFound, "message#1")
	enginetest.Refused(lesson(afterword.Lesson{Family: "f", Status: "great"}))(t, afterword.Invalid, "dead, promising, untested")
	enginetest.Refused(lesson(afterword.Lesson{Family: "f", Status: "dead", Effect: &one}))(t, afterword.Invalid, "metric")
	enginetest.Refused(lesson(afterword.Lesson{Family: "f", Status: "dead", Metric: "ms"}))(t, afterword.Invalid, "effect")
	if l.export() != before {
		t.Error("a refused call changed the store")
	}
}

func TestExportCarriesCampaignsAndKeepsTheirNumbers(t *testing.T) {
	l := open(t)
	l.journal("the project's own")
	l.start("one", "min")
	l.try(0, 100, "keep")
	l.try(l.idea("A", "f"), 90, "keep")
	l.journal("a secret plan")
	enginetest.Must(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: "hello"}))(t)
	early := l.export()
	enginetest.Must(l.AckMessage(l.ctx, afterword.AckMessageRequest{ID: 1}))(t)
	l.stop("")

	other := lab{enginetest.Open(t), t, l.ctx}
	load := func(into lab, dump string) (afterword.ImportResponse, error) {
		return into.Import(l.ctx, strings.NewReader(dump), afterword.ImportOptions{})
	}
	enginetest.Must(load(other, early))(t)
	enginetest.Must(load(other, l.export()))(t)
	records := func(from lab) string {
		id := enginetest.Must(from.Project(l.ctx))(t).Project.ID
		_, rest, _ := strings.Cut(strings.ReplaceAll(from.export(), id, ""), "\n")
		return rest
	}
	if diff := cmp.Diff(records(l), records(other)); diff != "" {
		t.Error(diff)
	}
	if next := other.journal("carrying on"); next.ID != 3 {
		t.Errorf("the next line is journal#%d", next.ID)
	}

	enginetest.Must(other.Purge(l.ctx, afterword.PurgeRequest{ID: "journal#2"}))(t)
	if again := enginetest.Must(load(other, early))(t); again.Added != 0 || strings.Contains(other.export(), "secret plan") {
		t.Errorf("an old export added %d, or undid a purge", again.Added)
	}
	l.journal("another third line")
	enginetest.Refused(load(other, l.export()))(t, afterword.Conflict, "journal#3")
}

func TestLinkingMovesNumberedRecordsOrRefuses(t *testing.T) {
	l := open(t)
	for _, remote := range []string{"git.example.com/acme/fork", "git.example.com/acme/other"} {
		enginetest.Must(l.In(remote).AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: "from " + remote}))(t)
	}
	enginetest.Must(l.LinkProject(l.ctx, afterword.LinkProjectRequest{Other: "git.example.com/acme/fork"}))(t)
	l.journal("after the link")
	if read := enginetest.Must(l.ReadJournal(l.ctx, afterword.ReadJournalRequest{}))(t); read.Total != 2 || read.Entries[1].ID != 2 {
		t.Errorf("the journal is %+v", read)
	}
	enginetest.Refused(l.LinkProject(l.ctx, afterword.LinkProjectRequest{Other: "git.example.com/acme/other"}))(t, afterword.Conflict, "numbered")
}

func TestALessonSaidAgainAfterTheLastCandidateStands(t *testing.T) {
	l := open(t)
	l.start("one", "min")
	l.try(0, 100, "keep")
	l.lesson("caching", "dead", "It only wins on the warm benchmark")
	l.try(l.idea("Cache it", "caching"), 90, "keep")
	l.lesson("caching", "dead", "It only wins on the warm benchmark")
	l.stop("one")
	l.wantConclusions("caching dead")
}

func TestNoNameTakesThePlaceOfALessonOrANumber(t *testing.T) {
	l := open(t)
	lesson := l.lesson("caching", "dead", "It never hits").Note
	enginetest.Refused(l.Remember(l.ctx, afterword.Draft{Text: "Caching is fine", Key: lesson.Key}))(t, afterword.Invalid, "belong to lessons")
	reworded := enginetest.Must(l.Supersede(l.ctx, afterword.SupersedeRequest{ID: lesson.ID, Text: "It seldom hits"}))(t).Note
	if current := enginetest.Must(l.ListLessons(l.ctx))(t).Notes; len(current) != 1 || current[0].ID != reworded.ID {
		t.Errorf("the lessons are %+v", current)
	}
	enginetest.Refused(l.StartCampaign(l.ctx, afterword.StartCampaignRequest{Name: "0"}))(t, afterword.Invalid, "only digits")
}
