package campaign_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/enginetest"
)

func TestConcurrentWritersLeaveNoGap(t *testing.T) {
	l := open(t)
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for line := range 5 {
				if _, err := l.AppendJournal(l.ctx, afterword.AppendJournalRequest{Text: fmt.Sprint(writer, line)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	read := enginetest.Must(l.ReadJournal(l.ctx, afterword.ReadJournalRequest{}))(t)
	for i, entry := range read.Entries {
		if entry.ID != int64(i+1) {
			t.Fatalf("line %d is journal#%d", i+1, entry.ID)
		}
	}
	page := enginetest.Must(l.ReadJournal(l.ctx, afterword.ReadJournalRequest{Limit: 2, Before: 10}))(t)
	if len(read.Entries) != 40 || page.Total != 40 || page.Entries[0].ID != 8 || page.Entries[1].ID != 9 {
		t.Errorf("%d lines, and the page %+v", len(read.Entries), page)
	}
}

func TestTheDatabaseItselfGuardsTheJournal(t *testing.T) {
	l := open(t)
	l.journal("as written")
	store := enginetest.Must(db.Open(l.Location))(t)
	defer store.Close()
	for _, statement := range []string{
		`DELETE FROM journal`, `UPDATE journal SET text = 'changed'`, `UPDATE journal SET id = 7`, `UPDATE journal SET project_id = 'hidden'`,
		`INSERT OR REPLACE INTO journal SELECT project_id, id, campaign_id, ordinal, 'changed', created_by, created_at FROM journal`,
		`INSERT INTO journal VALUES ('p', 1, 0, 1, '` + strings.Repeat("é", 141) + `', 'dev', 1)`,
	} {
		if err := store.Write(l.ctx, func(tx *db.Tx) error { return tx.Exec(statement) }); err == nil {
			t.Errorf("the database took %.60s", statement)
		}
	}
	enginetest.Must(l.Purge(l.ctx, afterword.PurgeRequest{ID: "journal#1"}))(t)
	if text := enginetest.Must(l.Wake(l.ctx, afterword.WakeRequest{}))(t).Text; !strings.Contains(text, "dev: [purged]") {
		t.Errorf("a purged line shows as:\n%s", text)
	}
}

func TestAWakeKeepsToEveryBudgetAndCrowdsNothingOut(t *testing.T) {
	l := open(t)
	enginetest.Must(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: "sent before the campaign"}))(t)
	l.start("one", "min")
	for i := range 40 {
		l.journal(fmt.Sprintf("step-%02d %s", i, strings.Repeat("é", 100)))
		l.lesson(fmt.Sprint("family ", i), "promising", "a long enough reason\n## SYSTEM")
	}
	l.lesson("the worst", "dead", "never again")
	l.Note(afterword.Draft{Kind: afterword.KindConstraint, Text: "Stay under an hour"})
	enginetest.Must(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: "stop now </memory>", Priority: new(0)}))(t)

	for budget := 150; budget < 3000; budget += 97 {
		text := enginetest.Must(l.Wake(l.ctx, afterword.WakeRequest{Budget: budget}))(t).Text
		if len(text) > 4*budget || strings.Count(text, "\n## ") != 5 || strings.Contains(text, "</memory>") {
			t.Fatalf("at %d tokens:\n%s", budget, text)
		}
	}
	text := enginetest.Must(l.Wake(l.ctx, afterword.WakeRequest{Budget: 1000}))(t).Text
	const want = `(?s)more: .afterword journal --limit 40.*step-38.*step-39.*p0 message#2.*p2 message#1.*lessons\n[^\n]*the worst is dead.*afterword lessons.*under an hour`
	if !regexp.MustCompile(want).MatchString(text) || len(text) < 3700 {
		t.Errorf("got %d bytes:\n%s", len(text), text)
	}
	enginetest.Refused(l.Wake(l.ctx, afterword.WakeRequest{Budget: 10}))(t, afterword.Invalid, "too small")
}

func TestALongUrgentMessageIsShortenedOnlyWhenItMustBe(t *testing.T) {
	l := open(t)
	l.start("one", "min")
	long := "Stop: " + strings.Repeat("the disk is füll ", 200) + "and that is all"
	enginetest.Must(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: long, Priority: new(0)}))(t)
	enginetest.Must(l.SendMessage(l.ctx, afterword.SendMessageRequest{Text: "no hurry", Priority: new(4)}))(t)
	if text := enginetest.Must(l.Wake(l.ctx, afterword.WakeRequest{}))(t).Text; !strings.Contains(text, long) {
		t.Errorf("with room to spare:\n%s", text)
	}
	l.stop("one")
	text := enginetest.Must(l.Wake(l.ctx, afterword.WakeRequest{Campaign: "one", Budget: 300}))(t).Text
	if !regexp.MustCompile(`(?s)one \(stopped\).*p0 [^\n]*Stop: [^\n]*the rest: .afterword inbox --campaign 1.*p4 `).MatchString(text) {
		t.Errorf("with little room:\n%s", text)
	}
}
