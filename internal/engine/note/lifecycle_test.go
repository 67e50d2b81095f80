package note_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func TestSupersedeLinksAndNeverEdits(t *testing.T) {
	w := open(t)
	older := w.remember(draft{Text: "The API listens on port 8100", Kind: afterword.KindDecision, Scope: afterword.ScopeOrg, Tags: []string{"api"}})
	newer := w.supersede(older.ID, "The API listens on port 8200")
	want(t, "found at once", w.recall("port"), newer.Text)
	want(t, "newer", fmt.Sprintln(newer.Kind, newer.Scope, newer.Tags, newer.Replaces), fmt.Sprintln("decision org [api]", older.ID))
	was := w.show(older.ID).Note
	want(t, "older", fmt.Sprintln(was.Text, was.State, was.ReplacedBy, was.Reason), fmt.Sprintln(older.Text, "superseded", newer.ID, "it changed"))

	Refused(w.Supersede(t.Context(), afterword.SupersedeRequest{ID: older.ID, Text: "8300"}))(t, afterword.Conflict, newer.ID)
	Refused(w.Restore(t.Context(), afterword.NoteRequest{ID: older.ID}))(t, afterword.Conflict, newer.ID)
	Refused(w.Supersede(t.Context(), afterword.SupersedeRequest{ID: newer.ID, Text: newer.Text}))(t, afterword.Invalid, "already")
	want(t, "a change of case alone", w.supersede(newer.ID, strings.ToUpper(newer.Text)).Replaces, newer.ID)
}

func TestAKeyKeepsItsHistoryEvenIfTheClockGoesBack(t *testing.T) {
	w := open(t)
	var ids []string
	for _, text := range []string{"Redis", "Postgres", "NATS", "Redis"} {
		ids = append(ids, w.remember(draft{Text: text, Key: "queue"}).ID)
		w.store.Advance(-day)
	}
	for _, id := range ids {
		want(t, "history", texts(w.show(id).History), "Redis|Postgres|NATS|Redis")
	}
	want(t, "active", w.list(""), "Redis")
}

func TestSupersedingIntoAnotherNoteJoinsBothHistories(t *testing.T) {
	w := open(t)
	nats := w.supersede(w.remember(draft{Text: "Kafka"}).ID, "NATS")
	guard := w.remember(draft{Text: "Redis", Key: "queue", Trigger: afterword.Trigger{WhenCommand: "redis *", Block: true}})
	successor := w.supersede(guard.ID, "nats")
	want(t, "successor", fmt.Sprintln(successor.ID, successor.Key, successor.Block), fmt.Sprintln(nats.ID, "queue", true))
	want(t, "history", texts(w.show(nats.ID).History), "Kafka|Redis|NATS")
}

func TestRetireAndRestoreAreReversible(t *testing.T) {
	w := open(t)
	note := w.remember(draft{Text: "Seed the database first"})
	w.retire(note.ID)
	want(t, "found while retired", w.recall("seed"), "")
	Refused(w.Accept(t.Context(), afterword.NoteRequest{ID: note.ID}))(t, afterword.Conflict, "restore")
	want(t, "restored", fmt.Sprint(w.restore(note.ID)), fmt.Sprint(note))
	want(t, "found again", w.recall("seed"), note.Text)

	proposal := w.learn(wire.Finding{Draft: draft{Text: "A stranger's word"}, Proposed: true}).Note
	w.retire(proposal.ID)
	want(t, "a rejected proposal returns as", w.restore(proposal.ID).State, afterword.StateProposed)
}

func TestAProposalReplacesNothingUntilItIsAccepted(t *testing.T) {
	w := open(t)
	rule := w.remember(draft{Text: "Deploy on Mondays", Kind: afterword.KindConstraint})
	proposal := w.agent().supersede(rule.ID, "Deploy on any day")
	want(t, "active", w.list(""), rule.Text)
	Refused(w.agent().Supersede(t.Context(), afterword.SupersedeRequest{ID: rule.ID, Text: proposal.Text}))(t, afterword.Conflict, proposal.ID)
	w.accept(proposal.ID)
	want(t, "active, once accepted", w.list(""), proposal.Text)
	want(t, "history", texts(w.show(proposal.ID).History), "Deploy on Mondays|Deploy on any day")
}

func TestPurgeErasesTheTextAndItsCopies(t *testing.T) {
	w := open(t)
	first := w.remember(draft{Text: "The codename is unset", Key: "codename"})
	secret := w.remember(draft{Text: "The codename is quokkaburrow", Key: "codename", Tags: []string{"wombatden"}})
	w.remember(draft{Text: secret.Text, Kind: afterword.KindContext})
	want(t, "seeded", Must(w.Handoff(t.Context(), afterword.HandoffRequest{Worker: "w1", Task: "the codename quokkaburrow"}))(t).Seeded > 0, true)
	w.remember(draft{Text: "The codename is public", Key: "codename"})

	want(t, "purged", len(w.purge(secret.ID).Purged), 3)
	want(t, "history", texts(w.show(first.ID).History), "The codename is unset|The codename is public")
	Refused(w.Show(t.Context(), afterword.NoteRequest{ID: secret.ID}))(t, afterword.NotFound, "no note")
	want(t, "purged again, to finish an interrupted purge", fmt.Sprint(w.purge(secret.ID).Purged), "["+secret.ID+"]")
	relearned := fromCI(secret.Text, "log")
	relearned.Kind = afterword.KindPitfall
	want(t, "learned as another kind", w.learn(relearned).Outcome, wire.Suppressed)

	files, _ := filepath.Glob(w.store.Location + "*") // none on PostgreSQL
	for _, file := range files {
		content, _ := os.ReadFile(file) // the log may have gone since
		want(t, "traces in "+file, regexp.MustCompile("quokkaburrow|wombatden").Match(content), false)
	}
}

func TestPurgeTakesALessonOutOfNotebooks(t *testing.T) {
	w := open(t)
	lesson := Must(w.AddLesson(t.Context(), afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: "sharding", Status: "dead"}, Body: "tenants are too uneven"}))(t).Note
	want(t, "seeded", Must(w.Handoff(t.Context(), afterword.HandoffRequest{Worker: "w1", Task: "sharding uneven tenants"}))(t).Seeded, 1)
	w.purge(lesson.ID)
	want(t, "left", w.with(func(c *afterword.Caller) { c.Worker = "w1" }).list("all"), "")
}

func TestPurgeNamesWhatElseHoldsTheWords(t *testing.T) {
	w := open(t)
	note := w.remember(draft{Text: `The "key" is <100%> quokka`})
	quoting := w.remember(draft{Text: "Rotate it", Quote: "She said: " + note.Text})
	w.remember(draft{Text: `The "key" is <100 or more> quokka`})
	Must(w.AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: note.Text + ", it seems"}))(t)
	want(t, "warning", w.purge(note.ID).Warnings[0], "the same words are also in journal#1, "+quoting.ID+", which you can purge too")
}
