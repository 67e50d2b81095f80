package mirror_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/proptest"
	"github.com/afterword/afterword/internal/wire"
)

const (
	twoRetries   = "The login test needs two retries"
	threeRetries = "The login test needs three retries"
	seed         = "Seed the database before the checkout suite"
	port         = "Staging listens on port 8100"
)

func request(checkout string, texts ...string) wire.SyncFileRequest {
	r := wire.SyncFileRequest{FileCopy: wire.FileCopy{Path: "m.md", Checkout: checkout, Digest: "of " + strings.Join(texts, "|")}}
	for i, text := range texts {
		r.Entries = append(r.Entries, wire.FileEntry{Text: text, Kind: afterword.KindLearning, Line: i + 1, Guidance: true})
	}
	return r
}

type store struct {
	*enginetest.World
	t *testing.T
}

func open(t *testing.T) store {
	t.Helper()
	return store{enginetest.Open(t), t}
}

func (s store) sync(r wire.SyncFileRequest) wire.SyncCounts {
	s.t.Helper()
	return enginetest.Must(wire.SyncFile(s.t.Context(), s.Client, r))(s.t)
}

func (s store) active() map[string]afterword.Note {
	s.t.Helper()
	notes := map[string]afterword.Note{}
	for _, note := range enginetest.Must(s.List(s.t.Context(), afterword.ListRequest{}))(s.t).Notes {
		if _, twice := notes[note.Text]; twice {
			s.t.Errorf("%q is active twice", note.Text)
		}
		notes[note.Text] = note
	}
	return notes
}

func (s store) expect(r wire.SyncFileRequest, counts wire.SyncCounts, active ...string) {
	s.t.Helper()
	if got := s.sync(r); got != counts {
		s.t.Errorf("got %+v, want %+v", got, counts)
	}
	if got := s.active(); len(got) != len(active) || slices.ContainsFunc(active, func(text string) bool { return got[text].ID == "" }) {
		s.t.Errorf("active: got %v, want %q", got, active)
	}
}

func TestALongFileFindsTheNotesThatCameFromElsewhere(t *testing.T) {
	t.Parallel()
	s := open(t)
	stated := s.Note(afterword.Draft{Text: port, Kind: afterword.KindDecision})
	texts := []string{port}
	for i := range 2500 {
		texts = append(texts, "lesson "+strconv.Itoa(i))
	}
	notes := enginetest.Must(wire.FileNotes(t.Context(), s.Client, wire.FileNotesRequest{Path: "m.md", Entries: request("a", texts...).Entries}))(t).Notes
	if notes[0].ID != stated.ID || notes[1].ID != "" {
		t.Errorf("got %+v", notes[:2])
	}
}

func TestNotesFollowEntries(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.expect(request("a", twoRetries, seed), wire.SyncCounts{Added: 2}, twoRetries, seed)
	first := s.active()
	s.expect(request("a", seed, twoRetries), wire.SyncCounts{Unchanged: 2}, twoRetries, seed)
	s.expect(request("a", threeRetries), wire.SyncCounts{Superseded: 1, Retired: 1}, threeRetries)
	s.expect(request("a", twoRetries, seed), wire.SyncCounts{Added: 1, Superseded: 1}, twoRetries, seed)
	if got := s.active()[seed]; got.ID != first[seed].ID || got.Occurrences != 1 {
		t.Errorf("the entry that returned has the note %+v", got)
	}
	if history := enginetest.Must(s.Show(t.Context(), afterword.NoteRequest{ID: first[twoRetries].ID}))(t).History; len(history) != 3 {
		t.Errorf("got %d versions, want 3", len(history))
	}
}

func TestWhatSomeoneEndedStaysOut(t *testing.T) {
	t.Parallel()
	s := open(t)
	all := request("a", twoRetries, seed, port)
	s.sync(all)
	notes := s.active()
	enginetest.Must(s.Retire(t.Context(), afterword.RetireRequest{ID: notes[seed].ID}))(t)
	enginetest.Must(s.Purge(t.Context(), afterword.PurgeRequest{ID: notes[port].ID}))(t)
	enginetest.Must(s.Supersede(t.Context(), afterword.SupersedeRequest{ID: notes[twoRetries].ID, Text: threeRetries}))(t)
	s.expect(request("a"), wire.SyncCounts{}, threeRetries)
	all.Force = true
	s.expect(all, wire.SyncCounts{Unchanged: 3}, threeRetries)
}

func TestAStatedNoteOutlivesAnEqualEntry(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.Note(afterword.Draft{Text: seed, Kind: afterword.KindConstraint})
	s.expect(request("a", seed), wire.SyncCounts{Unchanged: 1}, seed)
	s.expect(request("a"), wire.SyncCounts{}, seed)
}

func TestACopyThatIsBehindUndoesNothing(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.sync(request("a", twoRetries, seed))
	s.sync(request("b", twoRetries, seed))
	s.sync(request("a", threeRetries, port))
	s.expect(request("b", twoRetries, seed), wire.SyncCounts{Behind: 4}, threeRetries, port)

	clone := request("c", twoRetries, seed)
	clone.Earlier = []string{twoRetries, seed}
	s.expect(clone, wire.SyncCounts{Behind: 4}, threeRetries, port)

	removedBeforeItsFirstSync := request("d", threeRetries)
	removedBeforeItsFirstSync.Earlier = []string{threeRetries, port}
	s.expect(removedBeforeItsFirstSync, wire.SyncCounts{Unchanged: 1, Retired: 1}, threeRetries)

	clone.Force = true
	s.expect(clone, wire.SyncCounts{Added: 1, Superseded: 1}, twoRetries, seed)
}

func TestAnEntryInTwoFiles(t *testing.T) {
	t.Parallel()
	s := open(t)
	other := request("a", seed)
	other.Path = "other.md"
	s.sync(other)
	s.expect(request("a", seed), wire.SyncCounts{Unchanged: 1}, seed)
	s.sync(request("a"))
	status := enginetest.Must(wire.FileStatuses(t.Context(), s.Client, wire.FileStatusRequest{Copies: []wire.FileCopy{other.FileCopy}}))(t)
	if status.Statuses[0].Current {
		t.Error("the other file is not due for a sync")
	}
	s.expect(other, wire.SyncCounts{Added: 1}, seed)
}

func TestOnlyDatedEntriesDecay(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.Client = s.With(func(caller *afterword.Caller) { caller.Settings.DecayClock = "calendar" })
	file := request("a", seed, port)
	file.Entries[1].Guidance, file.Entries[1].Date = false, s.Now()
	s.sync(file)
	s.Advance(200 * 24 * time.Hour)
	enginetest.Must(s.Prune(t.Context(), afterword.PruneRequest{}))(t)
	s.expect(file, wire.SyncCounts{Unchanged: 2}, seed)
	file.Entries[1].Date = s.Now()
	s.expect(file, wire.SyncCounts{Added: 1, Unchanged: 1}, seed, port)
}

func TestAFileCannotMakeARule(t *testing.T) {
	t.Parallel()
	file := request("a", seed)
	file.Entries[0].Kind = afterword.KindConstraint
	enginetest.Refused(wire.SyncFile(t.Context(), open(t).Client, file))(t, afterword.Invalid, "line 1")
}

func TestOneCopyIsAlwaysMirrored(t *testing.T) {
	t.Parallel()
	s := open(t)
	proptest.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfDistinct(rapid.SampledFrom([]string{twoRetries, threeRetries, seed, port}), rapid.ID).Draw(t, "file")
		s.sync(request("a", texts...))
		active := []string{}
		for text := range s.active() {
			active = append(active, text)
		}
		slices.Sort(active)
		slices.Sort(texts)
		if diff := cmp.Diff(texts, active); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAnExportedNoteIsNotLearnedBack(t *testing.T) {
	t.Parallel()
	s := open(t)
	id := enginetest.Must(s.Remember(t.Context(), afterword.Draft{Text: port}))(t).Note.ID
	exported := request("a", port+" (deploy.yml)", seed)
	exported.Entries[0].Exported, exported.Entries[1].Exported = id, "n_elsewhere"
	s.expect(exported, wire.SyncCounts{Added: 1, Unchanged: 1}, port, seed)
	enginetest.Must(s.Purge(t.Context(), afterword.PurgeRequest{ID: id}))(t)
	s.expect(exported, wire.SyncCounts{Unchanged: 2}, seed)
}
