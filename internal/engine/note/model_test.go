package note_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

// The model is the rules of notes written a second time, as plainly as possible: a list, and loops over it.
type model struct {
	notes  []*modelNote
	buried map[[2]string]bool // by shelf and text
}

type modelNote struct {
	id, shelf, text, key string
	state                afterword.State
	next                 *modelNote
	// wasProposed is the state that a retired note returns to; toReplace is what accepting it supersedes.
	wasProposed bool
	toReplace   *modelNote
}

func (n *modelNote) live() bool {
	return n.state == afterword.StateActive || n.state == afterword.StateProposed
}

// viewer is a caller with the shelves that it sees, by the scope that writes to each.
type viewer struct {
	world
	shelves map[afterword.Scope]string
	project string
}

func (v viewer) sees(n *modelNote) bool {
	return n.shelf == v.project || slices.Contains(slices.Collect(maps.Values(v.shelves)), n.shelf)
}

func viewers(w world) (all []viewer) {
	for _, who := range [][3]string{{"acme", "shop", ""}, {"acme", "shop", "w1"}, {"acme", "shop", "w2"}, {"acme", "api", ""}, {"zenith", "blog", ""}} {
		v := w.in("git.example.com/" + who[0] + "/" + who[1]).with(func(c *afterword.Caller) { c.Worker = who[2] })
		all = append(all, viewer{v, map[afterword.Scope]string{"project": who[1] + who[2], "org": who[0], "global": "global"}, who[1]})
	}
	return all
}

// best returns the most current note on a shelf that passes a test.
func (m *model) best(shelf string, test func(*modelNote) bool) *modelNote {
	for _, state := range []afterword.State{"active", "proposed", "retired", "superseded"} {
		for _, n := range slices.Backward(m.notes) {
			if n.shelf == shelf && n.state == state && test(n) {
				return n
			}
		}
	}
	return nil
}

func (m *model) twin(of *modelNote, but *modelNote) *modelNote {
	return m.best(of.shelf, func(n *modelNote) bool {
		return n != of && n != but && n.text == of.text && (n.key == "" || of.key == "" || n.key == of.key)
	})
}

func (m *model) holder(of *modelNote) *modelNote {
	return m.best(of.shelf, func(n *modelNote) bool { return n != of && n.key != "" && n.key == of.key && n.state != "superseded" })
}

func (m *model) replace(older, newer *modelNote) {
	if older != nil && older.state != "superseded" {
		older.state, older.next = "superseded", newer
	}
}

func (m *model) activate(n *modelNote) {
	m.replace(n.toReplace, n)
	n.state, n.toReplace = "active", nil
	if holder := m.holder(n); holder != nil && holder.state == "active" {
		m.replace(holder, n)
	}
}

func (m *model) add(fresh, older *modelNote) *modelNote {
	fresh.toReplace, m.notes = older, append(m.notes, fresh)
	if fresh.state == "active" {
		m.activate(fresh)
	}
	return fresh
}

func (m *model) remember(fresh *modelNote) *modelNote {
	if same := m.twin(fresh, nil); same != nil && same.state != "superseded" {
		same.key = cmp.Or(same.key, fresh.key)
		m.activate(same)
		return same
	}
	delete(m.buried, [2]string{fresh.shelf, fresh.text})
	return m.add(fresh, m.holder(fresh))
}

// propose is a learner's finding that awaits acceptance. It returns nil if it makes no note.
func (m *model) propose(fresh *modelNote) *modelNote {
	holder := m.holder(fresh)
	if m.twin(fresh, nil) != nil || m.buried[[2]string{fresh.shelf, fresh.text}] || holder != nil && holder.state == "retired" {
		return nil
	}
	return m.add(fresh, holder)
}

func (m *model) supersede(older *modelNote, text string) *modelNote {
	if older.state == "superseded" || older.text == text {
		return nil
	}
	fresh := &modelNote{shelf: older.shelf, text: text, key: older.key, state: "active"}
	if same := m.twin(fresh, older); same != nil && same.live() {
		same.key = cmp.Or(same.key, fresh.key)
		m.replace(older, same)
		m.activate(same)
		return same
	}
	delete(m.buried, [2]string{fresh.shelf, text})
	return m.add(fresh, older)
}

func (m *model) retire(n *modelNote) bool {
	if n.live() {
		n.wasProposed, n.state = n.state == "proposed", "retired"
	}
	return n.state == "retired"
}

func (m *model) restore(n *modelNote) bool {
	if same := m.twin(n, nil); n.state != "retired" || same != nil && same.live() {
		return n.live()
	}
	if n.state = "proposed"; !n.wasProposed {
		m.activate(n)
	}
	return true
}

func (m *model) accept(n *modelNote) bool {
	if n.live() {
		m.activate(n)
	}
	return n.live()
}

// purge also takes the same words out of the notebooks of the project that wrote the note.
func (m *model) purge(target *modelNote, notebooksToo bool) {
	for _, gone := range slices.Clone(m.notes) {
		if gone.text != target.text || gone.shelf != target.shelf && (!notebooksToo || !strings.HasPrefix(gone.shelf, "shopw")) {
			continue
		}
		m.buried[[2]string{gone.shelf, gone.text}] = true
		m.notes = slices.DeleteFunc(m.notes, func(n *modelNote) bool { return n == gone })
		for _, n := range m.notes {
			if n.next == gone {
				n.next = gone.next
			}
		}
	}
}

// history returns the sorted ids of the notes that lead to a note, and of those that it leads to.
func (m *model) history(of *modelNote) (ids []string) {
	leads := func(from, to *modelNote) bool {
		for from != nil && from != to {
			from = from.next
		}
		return from == to
	}
	for _, n := range m.notes {
		if leads(n, of) || leads(of, n) {
			ids = append(ids, n.id)
		}
	}
	return slices.Sorted(slices.Values(ids))
}

// trial runs the same random operations on a store and on the model.
type trial struct {
	model
	t       *testing.T
	chance  *rand.Rand
	viewers []viewer
	writers map[*modelNote]string // the project that wrote each note
}

func pick[T any](tr *trial, among ...T) T { return among[tr.chance.IntN(len(among))] }

func (tr *trial) text() string {
	return pick(tr, "alpha", "bravo", "charlie", "delta", "echo", "foxtrot")
}

// agree checks that the store answered with the note that the model did, which gets its id if it is new.
func (tr *trial) agree(v viewer, got afterword.Note, wanted *modelNote) {
	if wanted.id == "" {
		wanted.id, tr.writers[wanted] = got.ID, v.project
	}
	want(tr.t, "the note", got.ID, wanted.id)
}

func (tr *trial) write(v viewer) {
	d := draft{Text: tr.text(), Key: pick(tr, "", "k1", "k2"), Scope: pick[afterword.Scope](tr, "project", "project", "org", "global")}
	fresh := &modelNote{shelf: v.shelves[d.Scope], text: d.Text, key: d.Key, state: "active"}
	if tr.chance.IntN(3) > 0 {
		tr.t.Log("remember", *fresh)
		tr.agree(v, v.remember(d), tr.remember(fresh))
		return
	}
	fresh.state = "proposed"
	tr.t.Log("propose", *fresh)
	got, wanted := v.learn(wire.Finding{Draft: d, Proposed: true}), tr.propose(fresh)
	if want(tr.t, "created", got.Outcome == wire.Created, wanted != nil); wanted != nil && got.Note != nil {
		tr.agree(v, *got.Note, wanted)
	}
}

func (tr *trial) change(v viewer, n *modelNote) {
	ctx, request, name := tr.t.Context(), afterword.NoteRequest{ID: n.id}, pick(tr, "supersede", "supersede", "retire", "retire", "restore", "restore", "accept", "accept", "purge")
	// Whoever directs the workers reaches their notebooks by id.
	reaches := v.sees(n) || v.shelves["project"] == "shop" && strings.HasPrefix(n.shelf, "shopw")
	tr.t.Log(name, *n, "by", v.shelves["project"])
	var err error
	allowed := reaches
	switch name {
	case "supersede":
		var got afterword.NoteResponse
		text := tr.text()
		got, err = v.Supersede(ctx, afterword.SupersedeRequest{ID: n.id, Text: text})
		if reaches {
			successor := tr.supersede(n, text)
			if allowed = successor != nil; allowed {
				tr.agree(v, got.Note, successor)
			}
		}
	case "retire":
		_, err = v.Retire(ctx, afterword.RetireRequest{ID: n.id})
		allowed = reaches && tr.retire(n)
	case "restore":
		_, err = v.Restore(ctx, request)
		allowed = reaches && tr.restore(n)
	case "accept":
		_, err = v.Accept(ctx, request)
		allowed = reaches && tr.accept(n)
	case "purge":
		if _, err = v.Purge(ctx, afterword.PurgeRequest{ID: n.id}); reaches {
			tr.purge(n, tr.writers[n] == "shop")
		}
	}
	if (err == nil) != allowed || (afterword.ErrorCode(err) == afterword.NotFound) == reaches {
		tr.t.Errorf("got the error %v; the model has allowed %v, visible %v", err, allowed, reaches)
	}
}

// compare checks what one viewer lists, finds, and is shown of one note's past.
func (tr *trial) compare(v viewer) {
	var listed, found, modelListed, modelFound []string
	word := tr.text()
	for _, n := range Must(v.List(tr.t.Context(), afterword.ListRequest{State: "all", Limit: 1000}))(tr.t).Notes {
		listed = append(listed, fmt.Sprintln(n.ID, n.Text, n.Key, n.State, n.ReplacedBy))
	}
	for _, match := range Must(v.Recall(tr.t.Context(), afterword.RecallRequest{Query: word, Limit: 100}))(tr.t).Notes {
		found = append(found, match.ID)
	}
	visible := slices.DeleteFunc(slices.Clone(tr.notes), func(n *modelNote) bool { return !v.sees(n) })
	for _, n := range visible {
		modelListed = append(modelListed, fmt.Sprintln(n.id, n.text, n.key, n.state, cmp.Or(n.next, &modelNote{}).id))
		if n.text == word && n.state == "active" {
			modelFound = append(modelFound, n.id)
		}
	}
	sorted := func(lines []string) string { return fmt.Sprint(slices.Sorted(slices.Values(lines))) }
	want(tr.t, "listed", sorted(listed), sorted(modelListed))
	want(tr.t, "found by "+word, sorted(found), sorted(modelFound))
	if len(visible) > 0 {
		var history []string
		n := pick(tr, visible...)
		for _, version := range v.show(n.id).History {
			history = append(history, version.ID)
		}
		want(tr.t, "history of "+n.id, sorted(history), sorted(tr.history(n)))
	}
}

// exportAll returns the store's export, with its lines sorted.
func exportAll(w world) (text string, lines []string) {
	var export strings.Builder
	if err := w.Export(w.t.Context(), &export, afterword.ExportRequest{AllProjects: true}); err != nil {
		w.t.Fatal(err)
	}
	return export.String(), slices.Sorted(strings.Lines(export.String()))
}

// AFTERWORD_TEST_SEEDS asks for more seeds than the usual few.
func TestTheStoreAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("AFTERWORD_TEST_SEEDS"))
	for seed := range max(seeds, 3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := open(t)
			tr := &trial{model{buried: map[[2]string]bool{}}, t, rand.New(rand.NewPCG(uint64(seed), 0)), viewers(w), map[*modelNote]string{}}
			for step := 0; step < 150 && !t.Failed(); step++ {
				v := pick(tr, tr.viewers...)
				if len(tr.notes) == 0 || tr.chance.IntN(5) < 2 {
					tr.write(v)
				} else {
					tr.change(v, pick(tr, tr.notes...))
				}
				w.store.Advance(time.Duration(tr.chance.IntN(5)-2) * time.Minute)
				tr.compare(pick(tr, v, pick(tr, tr.viewers...)))
			}
			want(t, "faults", fmt.Sprint(Must(wire.CheckStore(t.Context(), w.Client, false))(t).Faults), "[]")

			// Whatever the operations have led to, it survives an export whole.
			other := Open(t)
			text, lines := exportAll(w)
			Must(other.Import(t.Context(), strings.NewReader(text), afterword.ImportOptions{}))(t)
			_, copied := exportAll(world{other.Client, other, t})
			for _, line := range slices.Concat(lines, copied) {
				if !slices.Contains(copied, line) || !slices.Contains(lines, line) {
					t.Errorf("in the first store %v, in the copy %v: %s", slices.Contains(lines, line), slices.Contains(copied, line), line)
				}
			}
		})
	}
}
