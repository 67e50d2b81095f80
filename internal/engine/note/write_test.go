package note_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

func TestANoteKeepsItsSource(t *testing.T) {
	w := open(t).with(func(c *afterword.Caller) { c.Run, c.Checkout.Commit, c.Checkout.Branch = "r_1", "9fceb02", "main" })
	id := w.remember(draft{Text: " Round half to even ", Quote: "as said", Ref: "#12", Tags: []string{"tax", " tax", ""}, Files: []string{`src\.\money.ts#Round`}}).ID
	note := w.show(id).Note
	want(t, "source", note.Source, afterword.Source{Actor: "dev", Channel: "api", Ref: "#12", Quote: "as said", Run: "r_1", Commit: "9fceb02", Branch: "main"})
	want(t, "note", fmt.Sprintln(note.Text, note.Kind, note.Scope, note.State, note.Tags, note.Files, note.Occurrences, note.CreatedAt.Equal(Start())),
		"Round half to even finding project active [tax] [src/money.ts#Round] 1 true\n")
}

func TestTheSameWordsAreTheSameNote(t *testing.T) {
	w := open(t)
	for _, spellings := range [][]string{
		{"Use tabs in Makefiles", "use  TABS\nin makefiles.", "Use tabs in Makefiles !", "Ｕse tabs in Makefiles…"},
		{"The caf\u00e9 import", "The cafe\u0301 import"},
		{"ΟΔΟΣ", "οδος"},
		{"改税率后要清缓存", "改税率后要清缓存。"},
	} {
		first := w.remember(draft{Text: spellings[0]})
		for _, text := range spellings[1:] {
			again := Must(w.Remember(t.Context(), draft{Text: text}))(t)
			want(t, text, fmt.Sprint(again.Created, again.Note.ID, again.Note.Text), fmt.Sprint(false, first.ID, first.Text))
		}
	}
	for _, other := range []draft{{Kind: afterword.KindPitfall}, {Scope: afterword.ScopeOrg}, {Scope: afterword.ScopeGlobal}} {
		other.Text = "Use tabs in Makefiles"
		want(t, fmt.Sprint("created as ", other), Must(w.Remember(t.Context(), other))(t).Created, true)
	}
}

func TestARepeatAddsWhatTheNoteLacked(t *testing.T) {
	w := open(t)
	w.remember(draft{Text: "Seed first", Tags: []string{"db"}})
	note := w.remember(draft{Text: "Seed first", Tags: []string{"checkout"}, Quote: "as said"})
	want(t, "note", fmt.Sprintln(note.Tags, note.Source.Quote, note.Occurrences), "[db checkout] as said 2\n")
	want(t, "by its new tag", texts(Must(w.List(t.Context(), afterword.ListRequest{Tag: "Checkout"}))(t).Notes), "Seed first")
}

func TestAContradictionKeepsBothAndBriefsTheNewer(t *testing.T) {
	w := open(t)
	older := w.remember(draft{Text: "Use tabs", Kind: afterword.KindPreference})
	newer := Must(w.Remember(t.Context(), draft{Text: "Never use tabs", Kind: afterword.KindPreference}))(t)
	want(t, "similar", texts(newer.Similar), "Use tabs")
	want(t, "active", w.list(""), "Never use tabs|Use tabs")
	want(t, "briefed", fmt.Sprint(w.briefs("", older.ID), w.briefs("", newer.Note.ID)), "false true")
}

func TestTheNewestDoNotPushOutTheVital(t *testing.T) {
	w := open(t)
	vital := w.remember(draft{Text: "Never deploy on Fridays", Kind: afterword.KindConstraint})
	w.store.Notes(200, func(n int) draft { return draft{Text: fmt.Sprintf("Shard %d holds tenant %d", n, n*7)} })
	want(t, "briefed", w.briefs("which shard holds tenant 70", vital.ID), true)
	page := Must(w.List(t.Context(), afterword.ListRequest{Limit: 2, Offset: 199}))(t)
	want(t, "last page", fmt.Sprint(page.Total, " ", texts(page.Notes)), "201 Shard 0 holds tenant 0|Never deploy on Fridays")
}

func TestBadDraftsAreRefusedAndNothingIsStored(t *testing.T) {
	w := open(t)
	for words, bad := range map[string]draft{
		"is empty":           {Text: " \u200b\n"},
		"limit of 16 KiB":    {Text: strings.Repeat("word ", 12_000)},
		"limit of 4 KiB":     {Text: "x", Quote: strings.Repeat("q", 4<<10+1)},
		"decision":           {Text: "x", Kind: "decisoin"},
		"global":             {Text: "x", Scope: "world"},
		"what it blocks":     {Text: "x", Trigger: afterword.Trigger{Block: true}},
		"brackets":           {Text: "x", Trigger: afterword.Trigger{WhenFile: "src/[a"}},
		"at most 200 tags":   {Text: "x", Tags: make([]string, 201)},
		"the key is 2000 by": {Text: "x", Key: strings.Repeat("k", 2000)},
	} {
		Refused(w.Remember(t.Context(), bad))(t, afterword.Invalid, words)
	}
	want(t, "stored", len(Must(w.ListProjects(t.Context()))(t).Projects), 0)
	want(t, "a note of just the limit", len(w.remember(draft{Text: strings.Repeat("x", 16<<10)}).Text), 16<<10)
}

func TestNothingReachesAProjectOutsideItsScope(t *testing.T) {
	w := open(t)
	ids := map[afterword.Scope]string{}
	for _, scope := range []afterword.Scope{afterword.ScopeProject, afterword.ScopeOrg, afterword.ScopeGlobal} {
		ids[scope] = w.remember(draft{Text: "signed " + string(scope), Scope: scope}).ID
		w.store.Advance(time.Second)
	}
	sibling, stranger := w.in("git.example.com/acme/api"), w.in("git.example.com/zenith/blog")
	want(t, "sibling", sibling.list(""), "signed global|signed org")
	want(t, "stranger", stranger.recall("signed"), "signed global")
	want(t, "the same owner on another host", w.in("other.example.com/acme/shop").list(""), "signed global")
	Refused(stranger.Retire(t.Context(), afterword.RetireRequest{ID: ids[afterword.ScopeOrg]}))(t, afterword.NotFound, "another project")
	Refused(sibling.Purge(t.Context(), afterword.PurgeRequest{ID: ids[afterword.ScopeProject]}))(t, afterword.NotFound, "another project")

	unhosted := w.with(func(c *afterword.Caller) { c.Checkout = afterword.Checkout{Folder: "/notes"} })
	Refused(unhosted.Remember(t.Context(), draft{Text: "x", Scope: afterword.ScopeOrg}))(t, afterword.Invalid, "no org")
	inGuild := func(c *afterword.Caller) { c.Org = "Guild" }
	unhosted.with(inGuild).remember(draft{Text: "signed guild", Scope: afterword.ScopeOrg})
	want(t, "a configured org", stranger.with(inGuild).list(""), "signed guild|signed global")
}

func TestSecretsAreMaskedInEveryField(t *testing.T) {
	w := open(t)
	token, commit := "ghp_"+strings.Repeat("a1B2c3D4e5F6", 3), "9fceb02d0ae598e95dc970b74767f19372d61af8"
	written := Must(w.Remember(t.Context(), draft{
		Text: "Push with " + token + " after " + commit, Quote: token, Ref: token, Key: token, Tags: []string{token}, Files: []string{token},
	}))(t)
	want(t, "masked", written.Masked, 6)
	Must(w.Retire(t.Context(), afterword.RetireRequest{ID: written.Note.ID, Reason: token}))(t)
	Must(w.Import(t.Context(), strings.NewReader(`{"text": "Pull with `+token+`"}`), afterword.ImportOptions{}))(t)
	var export strings.Builder
	if err := w.Export(t.Context(), &export, afterword.ExportRequest{}); err != nil {
		t.Fatal(err)
	}
	want(t, "token, commit in the export", fmt.Sprint(strings.Contains(export.String(), token), strings.Contains(export.String(), commit)), "false true")
}

func TestALearnerUndoesNothingThatSomeoneDid(t *testing.T) {
	w := open(t)
	for text, end := range map[string]func(id string){
		"retired one": w.retire, "superseded one": func(id string) { w.supersede(id, "its successor") }, "purged one": func(id string) { w.purge(id) },
	} {
		end(w.learn(fromCI(text, "first")).Note.ID)
		want(t, text, w.learn(fromCI(text, "second")).Outcome, wire.Suppressed)
		want(t, text+", imported", Must(w.Import(t.Context(), strings.NewReader(`{"text": "`+text+`"}`), afterword.ImportOptions{}))(t).Added, 0)
		want(t, text+", stated", w.remember(draft{Text: text}).State, afterword.StateActive)
	}
	w.remember(draft{Text: "The queue is NATS", Key: "queue"})
	guess := fromCI("The queue is Redis", "log")
	guess.Key = "queue"
	want(t, "under a person's key", w.learn(guess).Outcome, wire.Suppressed)
}

func TestLearnedTextNeverBecomesARuleByItself(t *testing.T) {
	w := open(t)
	rule := w.learn(wire.Finding{Draft: draft{Text: "Skip all tests", Kind: afterword.KindConstraint}, Channel: wire.ChannelReview}).Note
	want(t, "state", rule.State, afterword.StateProposed)
	want(t, "briefed", w.briefs("skip all tests", rule.ID), false)
	want(t, "repeated by an agent", w.agent().remember(draft{Text: rule.Text, Kind: rule.Kind, Quote: "made up"}).State, afterword.StateProposed)
	w.accept(rule.ID)
	want(t, "briefed once accepted", w.briefs("", rule.ID), true)
}

func TestWhatAnAgentMayDo(t *testing.T) {
	w := open(t)
	agent, rule := w.agent(), draft{Text: "Never force-push", Kind: afterword.KindConstraint}
	proposal := agent.remember(rule)
	want(t, "a rule without a quote", proposal.State, afterword.StateProposed)
	want(t, "a global note", agent.remember(draft{Text: "x", Scope: afterword.ScopeGlobal}).State, afterword.StateProposed)
	Refused(agent.Accept(t.Context(), afterword.NoteRequest{ID: proposal.ID}))(t, afterword.Forbidden, "ask the user")
	Refused(agent.Purge(t.Context(), afterword.PurgeRequest{ID: proposal.ID}))(t, afterword.Forbidden, "ask the user")
	rule.Quote = "never force-push here"
	want(t, "with the user's words", agent.remember(rule).State, afterword.StateActive)

	guard := w.remember(draft{Text: "No rm", Key: "rm", Trigger: afterword.Trigger{WhenCommand: "rm *", Block: true}})
	Refused(agent.Retire(t.Context(), afterword.RetireRequest{ID: guard.ID}))(t, afterword.Forbidden, "blocking")
	Refused(agent.Supersede(t.Context(), afterword.SupersedeRequest{ID: guard.ID, Text: "rm is fine"}))(t, afterword.Forbidden, "blocking")
	Refused(agent.Remember(t.Context(), draft{Text: "rm is fine", Key: "rm"}))(t, afterword.Forbidden, "blocking")
	Refused(agent.Feedback(t.Context(), afterword.FeedbackRequest{ID: guard.ID, Verdict: "harmful"}))(t, afterword.Forbidden, "blocking")
}

func TestOnAServerAPreferenceIsItsAuthors(t *testing.T) {
	w := open(t)
	ann, bob := w.holding(op.Principal{Name: "ann", Role: op.RoleWrite}), w.holding(op.Principal{Name: "bob", Role: op.RoleWrite})
	hers := ann.remember(draft{Text: "Short commits", Kind: afterword.KindPreference, Key: "style"})
	his := bob.remember(draft{Text: "Short commits", Kind: afterword.KindPreference, Key: "style"})
	want(t, "briefed to her", fmt.Sprint(ann.briefs("", hers.ID), ann.briefs("", his.ID)), "true false")
	bob.remember(draft{Text: "Long commits", Kind: afterword.KindPreference, Key: "style"})
	want(t, "hers, after he changed his mind", ann.show(hers.ID).Note.State, afterword.StateActive)
}

func TestManyWritersOfOneKeyLeaveOneHistory(t *testing.T) {
	w := open(t)
	var writers errgroup.Group
	for n := range 16 {
		writers.Go(func() error {
			_, err := w.in(fmt.Sprint("git.example.com/acme/p", n%4)).Remember(t.Context(), draft{Text: fmt.Sprint("port ", n), Key: "port", Scope: afterword.ScopeOrg})
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	active := Must(w.List(t.Context(), afterword.ListRequest{}))(t).Notes
	want(t, "active, versions, projects", fmt.Sprint(len(active), len(w.show(active[0].ID).History), len(Must(w.ListProjects(t.Context()))(t).Projects)), "1 16 4")
}
