package archive_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

func export(t testing.TB, from *afterword.Client, allProjects bool) string {
	t.Helper()
	var text strings.Builder
	if err := from.Export(t.Context(), &text, afterword.ExportRequest{AllProjects: allProjects}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// decoded drops the one difference that a server makes to an export: it escapes <, > and &.
func decoded(t *testing.T, export string) (lines []any) {
	for line := range strings.Lines(export) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, value)
	}
	return lines
}

func try(t testing.TB, into *afterword.Client, text string) (afterword.ImportResponse, error) {
	return into.Import(t.Context(), strings.NewReader(text), afterword.ImportOptions{})
}

func load(t testing.TB, into *afterword.Client, text string) (added int) {
	t.Helper()
	return Must(try(t, into, text))(t).Added
}

func expect(t *testing.T, in *afterword.Client, want ...string) {
	t.Helper()
	var got []string
	for _, note := range Must(in.List(t.Context(), afterword.ListRequest{State: "all"}))(t).Notes {
		got = append(got, fmt.Sprintf("%s: %s %.1f", note.Text, note.State, note.Confidence))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// onSQLite returns a store that is SQLite whatever the other tests use, so that an export crosses the databases.
func onSQLite(t *testing.T, caller afterword.Caller) *afterword.Client {
	opened := Must(engine.Open(engine.Options{Store: filepath.Join(t.TempDir(), "afterword.db"), Now: Start, ShortLived: true}))(t)
	t.Cleanup(func() { _ = opened.Close() })
	return afterword.NewClient(opened.Transport(op.Owner()), caller)
}

// fill writes notes with arbitrary words in every field, and does arbitrary things to them. Many are refused, as they may be.
func fill(t *testing.T, w *World, seed int) {
	words := rapid.OneOf(rapid.SampledFrom([]string{"", "port", "PORT.", "a\x00b", `"record"`, "</x> & \u2028", "token=ghp_" + strings.Repeat("a1B2c3", 6)}), rapid.String())
	steps := rapid.SliceOfN(rapid.SliceOfN(words, 6, 6), 60, 60).Example(seed)
	chance, ids := rand.New(rand.NewPCG(uint64(seed), 0)), []string{"none"}
	for _, step := range steps {
		w.Advance(time.Duration(chance.IntN(30)) * time.Hour)
		client := w.With(func(c *afterword.Caller) {
			c.Checkout.Remote += []string{"", "", "2"}[chance.IntN(3)]
			c.Worker = []string{"", "", "w:1"}[chance.IntN(3)]
		})
		switch id := ids[chance.IntN(len(ids))]; chance.IntN(9) {
		case 0:
			_, _ = client.Supersede(t.Context(), afterword.SupersedeRequest{ID: id, Text: step[0], Reason: step[1]})
		case 1:
			_, _ = client.Retire(t.Context(), afterword.RetireRequest{ID: id, Reason: step[0]})
		case 2:
			_, _ = client.Feedback(t.Context(), afterword.FeedbackRequest{ID: id, Verdict: "harmful"})
		case 3:
			_, _ = client.Purge(t.Context(), afterword.PurgeRequest{ID: id})
		case 4:
			_, _ = client.AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: step[0]})
		default:
			written, _ := client.Remember(t.Context(), afterword.Draft{
				Text: step[0], Key: step[1], Quote: step[2], Tags: step[3:4], Files: step[4:5], Trigger: afterword.Trigger{WhenCommand: step[5]},
				Scope: []afterword.Scope{"", "", "org", "global"}[chance.IntN(4)],
			})
			ids = append(ids, written.Note.ID)
		}
	}
}

func TestAnExportIsLosslessAndIdempotent(t *testing.T) {
	t.Parallel()
	for seed := range 4 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			from := Open(t)
			fill(t, from, seed)
			original := export(t, from.Client, true)
			text, records := original, strings.Count(original, "\n")-1
			if records < 10 {
				t.Fatalf("only %d records were made", records)
			}
			for _, into := range []*afterword.Client{onSQLite(t, from.Caller()), Open(t).Client} {
				if first, second := load(t, into, text), load(t, into, text); first != records || second != 0 {
					t.Errorf("added %d and then %d of %d records", first, second, records)
				}
				if text = export(t, into, true); !reflect.DeepEqual(decoded(t, text), decoded(t, original)) {
					t.Fatalf("the copy's export is\n%s\nand the original's\n%s", text, original)
				}
			}
		})
	}
}

func TestAnImportRevivesAndMultipliesNothing(t *testing.T) {
	t.Parallel()
	w, teammate := Open(t), Open(t)
	ids := map[string]string{}
	for _, text := range []string{"kept", "retired", "superseded", "purged"} {
		ids[text] = w.Note(afterword.Draft{Text: text}).ID
		teammate.Note(afterword.Draft{Text: text})
	}
	own := export(t, w.Client, false)
	Must(w.Retire(t.Context(), afterword.RetireRequest{ID: ids["retired"]}))(t)
	Must(w.Supersede(t.Context(), afterword.SupersedeRequest{ID: ids["superseded"], Text: "newer"}))(t)
	Must(w.Purge(t.Context(), afterword.PurgeRequest{ID: ids["purged"]}))(t)
	if added := load(t, w.Client, own) + load(t, w.Client, own+export(t, teammate.Client, false)); added != 0 {
		t.Errorf("added %d", added)
	}
	expect(t, w.Client, "kept: active 1.0", "newer: active 1.0", "retired: retired 1.0", "superseded: superseded 1.0")
}

func TestALaterExportCarriesReplacementsAndEvidence(t *testing.T) {
	t.Parallel()
	laptop, desktop := Open(t), Open(t)
	port, cache := laptop.Note(afterword.Draft{Text: "8100"}), laptop.Note(afterword.Draft{Text: "cache"})
	load(t, desktop.Client, export(t, laptop.Client, false))
	Must(laptop.Supersede(t.Context(), afterword.SupersedeRequest{ID: port.ID, Text: "8200"}))(t)
	Must(laptop.Feedback(t.Context(), afterword.FeedbackRequest{ID: cache.ID, Verdict: "harmful"}))(t)
	laptop.Note(afterword.Draft{Text: "8100"}) // stated again, on purpose
	load(t, desktop.Client, export(t, laptop.Client, false))
	expect(t, desktop.Client, "8100: active 1.0", "8100: superseded 1.0", "8200: active 1.0", "cache: active 0.6")
}

func TestAnExportCanBeCopiedIntoAnotherProjectOfItsStore(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Note(afterword.Draft{Text: "8100", Key: "port"})
	original := w.Note(afterword.Draft{Text: "8200", Key: "port"})
	text, other := export(t, w.Client, false), w.In("git.example.com/zenith/blog")
	if first, second := load(t, other, text), load(t, other, text); first != 2 || second != 0 {
		t.Errorf("added %d and then %d", first, second)
	}
	copied := Must(other.List(t.Context(), afterword.ListRequest{}))(t).Notes[0]
	if history := Must(other.Show(t.Context(), afterword.NoteRequest{ID: copied.ID}))(t).History; copied.ID == original.ID || len(history) != 2 {
		t.Errorf("the copy %s of %s has %d versions", copied.ID, original.ID, len(history))
	}
	if export(t, w.Client, false) != text {
		t.Error("the original changed")
	}
}

func TestABadLineRefusesTheWholeFile(t *testing.T) {
	t.Parallel()
	w := Open(t)
	const good = `{"text": "fine"}` + "\n\n"
	for bad, words := range map[string]string{
		`{"text": `:                       "line 3: not valid JSON",
		`[{"text": "x"}]`:                 "line 3: expected one whole JSON object",
		`- a Markdown list`:               "afterword sync",
		`{"txet": "x"}`:                   "line 3: the note is empty",
		`{"text": "x", "tags": "a"}`:      `"tags" must be a list`,
		`{"text": "x", "kind": "pitfal"}`: "pitfall",
		`{"record": "hologram"}`:          "upgrade",
		`{"record": "note", "text": "x"}`: "needs its id",
	} {
		Refused(try(t, w.Client, good+bad))(t, afterword.Invalid, words)
	}
	Refused(try(t, w.Client, `{"record": "export", "format": 99}`))(t, afterword.Invalid, "newer version")

	// A long file is stored in parts, but checked whole.
	unhosted := w.With(func(c *afterword.Caller) { c.Checkout = afterword.Checkout{Folder: "/notes"} })
	Refused(try(t, unhosted, good+strings.Repeat("\n", 10_000)+`{"text": "x", "scope": "org"}`))(t, afterword.Invalid, "line 10003: this project belongs to no org")
	if projects := Must(w.ListProjects(t.Context()))(t).Projects; len(projects) > 0 {
		t.Errorf("stored %v", projects)
	}
}

func TestALongImportWaitsInATemporaryFileThatIsNeverLeftBehind(t *testing.T) {
	w, temporary := Open(t), t.TempDir()
	long := `{"text": "first"}` + strings.Repeat("\n", 2500) + `{"text": "last"}`
	useTemporaryFolder := func(folder string) {
		t.Setenv("TMPDIR", folder)
		t.Setenv("TMP", folder)
	}

	useTemporaryFolder(filepath.Join(temporary, "missing"))
	if _, err := try(t, w.Client, long); err == nil || !strings.Contains(err.Error(), "needs room for a copy in") {
		t.Errorf("with no temporary folder: %v", err)
	}
	if short := Must(try(t, w.Client, `{"text": "short"}`))(t); short.Added != 1 {
		t.Errorf("a short import, with no temporary folder: %+v", short)
	}

	useTemporaryFolder(temporary)
	if got := Must(try(t, w.Client, long))(t); got.Added != 2 {
		t.Errorf("got %+v", got)
	}
	if left := Must(os.ReadDir(temporary))(t); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

// Whatever a file holds, it is stored or refused as bad input, and the store stays sound.
func FuzzImport(f *testing.F) {
	sample := Open(f)
	sample.Note(afterword.Draft{Text: "8100", Key: "port", Tags: []string{"net"}})
	sample.Note(afterword.Draft{Text: "8200", Key: "port", Files: []string{"api.go#Listen"}})
	Must(sample.AppendJournal(f.Context(), afterword.AppendJournalRequest{Text: "a line"}))(f)
	f.Add(export(f, sample.Client, true))
	f.Add(`{"text": "plain", "kind": "pitfall", "files": ["a.go"]}` + "\r\n")
	f.Add(`{"record":"note","id":"a","kind":"finding","text":"x","state":"active","replaces":"a","to_replace":"a","created_at":"2027-01-01T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, text string) {
		w := Open(t)
		if _, err := try(t, w.Client, text); afterword.ErrorCode(err) == afterword.Internal {
			t.Fatal(err)
		}
		if faults := Must(wire.CheckStore(t.Context(), w.Client, false))(t).Faults; len(faults) > 0 {
			t.Error(faults)
		}
		export(t, w.Client, true)
	})
}

func BenchmarkImport(b *testing.B) {
	chance, lines := rand.New(rand.NewPCG(1, 2)), strings.Builder{}
	word := rand.NewZipf(chance, 1.01, 1, 20_000)
	for range 100_000 {
		lines.WriteString(`{"text": "`)
		for range 18 {
			lines.WriteString(" w" + strconv.FormatUint(word.Uint64(), 26))
		}
		lines.WriteString("\"}\n")
	}
	for b.Loop() {
		load(b, Open(b).Client, lines.String())
	}
}
