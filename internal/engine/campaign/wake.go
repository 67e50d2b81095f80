package campaign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

const minute = "2006-01-02 15:04"

// The chapters of a wake, in order.
const (
	journalChapter = iota
	inboxChapter
	campaignsChapter
	lessonsChapter
	standingChapter
)

// Woken is a wake's text, and the notes that are in it.
type Woken struct {
	Text  string
	Notes []*note.Record
}

func wake(c *op.Call, request afterword.WakeRequest) (afterword.WakeResponse, error) {
	maxBytes, err := c.Settings.BudgetBytes(request.Budget)
	if err != nil {
		return afterword.WakeResponse{}, err
	}
	chosen, err := choose(c, request.Campaign)
	if err != nil {
		return afterword.WakeResponse{}, err
	}
	woken, err := compose(c, chosen, maxBytes, nil)
	return afterword.WakeResponse{Text: woken.Text}, err
}

// WakeHere is the wake for an agent's start, which can ask nothing: where several campaigns could be meant, it is the
// project's own, and lists them. Skip, if set, leaves notes out.
func WakeHere(c *op.Call, maxBytes int, skip func(*note.Record) bool) (Woken, error) {
	chosen, err := choose(c, "")
	if err != nil && afterword.ErrorCode(err) != afterword.Invalid {
		return Woken{}, err
	}
	return compose(c, chosen, maxBytes, skip)
}

func compose(c *op.Call, chosen afterword.Campaign, maxBytes int, skip func(*note.Record) bool) (Woken, error) {
	const shortestEntry = 32
	entries, errEntries := newestEntries(c, chosen.ID, 0, maxBytes/shortestEntry+1)
	length, errLength := journalLength(c, chosen.ID)
	messages, errMessages := openMessages(c, chosen.ID)
	campaigns, errCampaigns := All(c)
	lessons, errLessons := briefableLessons(c)
	standing, _, errStanding := note.Standing(c)
	if err := cmp.Or(errEntries, errLength, errMessages, errCampaigns, errLessons, errStanding); err != nil {
		return Woken{}, err
	}
	if campaigns = onlyActive(campaigns); skip != nil {
		standing = slices.DeleteFunc(standing, skip)
	}
	flag := fmt.Sprintf(" --campaign %d", chosen.ID)
	if len(campaigns) == 0 && chosen.ID == 0 || len(campaigns) == 1 && campaigns[0].ID == chosen.ID {
		flag = ""
	}
	subject := brief.Line(cmp.Or(chosen.Name, c.Project.Name))
	if chosen.Status == stopped {
		subject += " (stopped)"
	}
	title := fmt.Sprintf("Afterword wake: %s, %s UTC", subject, c.Now.Format(minute))
	chapters := []brief.Chapter{
		journalChapter: {
			Heading: fmt.Sprintf("Journal (%d in all, oldest first)", length), Entries: brief.Each(entries, journalLine), Total: length,
			Command: fmt.Sprintf("afterword journal --limit %d%s", length, flag), NewestFirst: true,
		},
		inboxChapter: {
			Heading: fmt.Sprintf("Inbox (%d open)", len(messages)), Entries: brief.Each(messages, messageLine), Command: "afterword inbox" + flag,
		},
		campaignsChapter: {
			Heading: fmt.Sprintf("Active campaigns (%d)", len(campaigns)), Entries: brief.Each(campaigns, campaignLine), Command: "afterword campaign list",
		},
		lessonsChapter:  {Heading: "Current lessons", Entries: brief.Each(lessons, lessonLine), Command: "afterword lessons"},
		standingChapter: {Heading: "Standing notes", Entries: brief.Each(standing, noteLine), Command: "afterword list"},
	}
	text, shown, fits := brief.Report(title, chapters, maxBytes)
	if inbox := &chapters[inboxChapter]; len(shown[inboxChapter]) < len(messages) {
		// Otherwise a long urgent message would give way to short trivial ones.
		inbox.Entries = brief.Each(messages, func(m afterword.Message) string { return messageLine(opening(m, inbox.Command)) })
		text, shown, fits = brief.Report(title, chapters, maxBytes)
	}
	if !fits {
		return Woken{}, afterword.Errorf(afterword.Invalid, "the budget is too small for a wake, whose headings need %d tokens", (len(text)+3)/4)
	}
	return Woken{Text: text, Notes: append(brief.Pick(lessons, shown[lessonsChapter]), brief.Pick(standing, shown[standingChapter])...)}, nil
}

func journalLine(e afterword.JournalEntry) string {
	return fmt.Sprintf("- journal#%d %s %s: %s\n", e.ID, e.CreatedAt.Format(minute), brief.Line(e.CreatedBy), cmp.Or(brief.Line(e.Text), "[purged]"))
}

func messageLine(m afterword.Message) string {
	return fmt.Sprintf("- p%d message#%d %s %s: %s\n", m.Priority, m.ID, m.CreatedAt.Format(minute), brief.Line(m.CreatedBy), brief.Block(m.Text))
}

// opening shortens a message to the length of a journal line, and names the command that shows the rest.
func opening(m afterword.Message, command string) afterword.Message {
	if m.Text = brief.Line(m.Text); len(m.Text) > maxLine {
		m.Text = fmt.Sprintf("%s… (the rest: `%s`)", strings.ToValidUTF8(m.Text[:maxLine], ""), command)
	}
	return m
}

func noteLine(r *note.Record) string { return brief.Entry(r.Note) }

func campaignLine(k afterword.Campaign) string {
	head := "no head yet"
	if k.Head != nil && k.Head.Value != nil {
		head = fmt.Sprintf("head %s %s (candidate#%d)", cmp.Or(k.Metric, "value"), brief.Number(*k.Head.Value), k.Head.ID)
	} else if k.Head != nil {
		head = fmt.Sprintf("head candidate#%d", k.Head.ID)
	}
	if k.Goal != "" {
		head += ", goal " + k.Goal
	}
	return "- " + brief.Line(fmt.Sprintf("%s (%s): %s, %d kept of %d candidates", k.Name, reference(k.ID), head, k.Kept, k.Candidates)) + "\n"
}

func lessonLine(r *note.Record) string {
	lesson := r.Note
	lesson.Text = strings.Join(strings.Fields(lesson.Text), " ")
	return brief.Entry(lesson)
}
