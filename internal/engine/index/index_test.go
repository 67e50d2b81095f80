package index

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
	"github.com/afterword/afterword/internal/proptest"
)

// library is a store and the texts that are filed in it.
type library struct {
	t     testing.TB
	store *db.DB
	texts map[Key]string
}

const mainShelf = "main"

// newLibrary files texts on mainShelf, numbered from 1.
func newLibrary(t testing.TB, texts ...string) *library {
	l := &library{t: t, store: dbtest.Open(t), texts: map[Key]string{}}
	l.write(func(w *Writer) {
		for i, text := range texts {
			l.add(w, Key{mainShelf, int64(i + 1)}, text)
		}
	})
	return l
}

func (l *library) add(w *Writer, key Key, text string) {
	l.texts[key] = text
	w.Add(key, text)
}

func (l *library) write(change func(*Writer)) {
	l.t.Helper()
	l.transact(func(tx *db.Tx) error {
		w := NewWriter(tx)
		change(w)
		return w.Flush()
	})
}

func (l *library) transact(work func(*db.Tx) error) {
	l.t.Helper()
	if err := l.store.Write(l.t.Context(), work); err != nil {
		l.t.Fatal(err)
	}
}

func (l *library) query(text string) Query {
	return Query{Text: text, Shelves: []string{mainShelf}, Limit: 10, Load: func([]Key) (map[Key]string, error) { return l.texts, nil }}
}

func (l *library) run(find func(*db.Tx, Query) ([]Hit, error), q Query) (hits []Hit) {
	l.t.Helper()
	err := l.store.Read(l.t.Context(), func(tx *db.Tx) (err error) {
		hits, err = find(tx, q)
		return err
	})
	if err != nil {
		l.t.Fatal(err)
	}
	return hits
}

func numbers(hits []Hit) []int64 {
	var nums []int64
	for _, hit := range hits {
		nums = append(nums, hit.Num)
	}
	return nums
}

func TestQueriesArePlainText(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Dedupe webhooks by event id", "改税率后要清缓存",
		"Wrap with fmt.Errorf so that callers can unwrap", "RoundCents is the only place for it")
	for query, want := range map[string][]int64{
		"fix the double charge after a webhook retry": {1},
		"缓存":                                       {2},
		`fmt.Errorf("%w") can't wrap (NOT -x*)`:    {3},
		"where do we round cents":                  {4},
		`can't parse key="a" (NOT -x*); DROP $1 '`: nil,
		"": nil,
	} {
		if got := numbers(l.run(Search, l.query(query))); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}

func TestShelvesAndFilters(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "invoice one", "invoice two")
	l.write(func(w *Writer) { l.add(w, Key{"other", 7}, "invoice three") })
	q := l.query("invoice")
	if got := numbers(l.run(Search, q)); len(got) != 2 || slices.Contains(got, 7) {
		t.Errorf("one shelf gives %v", got)
	}
	q.Shelves = append(q.Shelves, "other", "empty")
	q.Only = func(key Key) bool { return key.Num > 2 }
	if got := numbers(l.run(Search, q)); !slices.Equal(got, []int64{7}) {
		t.Errorf("the filter gives %v", got)
	}
}

func TestALongQueryKeepsItsEnds(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Thumbnails break on CMYK images", "Invoices round half to even")
	var paste strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&paste, "line x%dy ", i)
	}
	for _, text := range []string{"CMYK thumbnails\n" + paste.String(), paste.String() + "CMYK thumbnails"} {
		if got := numbers(l.run(Search, l.query(text))); !slices.Equal(got, []int64{1}) {
			t.Errorf("found %v", got)
		}
	}
}

func TestSimilar(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Use tabs", "The API listens on port 8100", "Tabs in the settings page lose focus when the modal closes",
		"Stripe delivers events more than once and out of order, so dedupe them on the event id in processed_events")
	for text, want := range map[string][]int64{
		"Never use tabs":               {1},
		"The API listens on port 8200": {2},
		"Stripe can deliver an event more than once, out of order: dedupe on its id, through processed_events": {4},
		"Stripe needs the raw request body": nil,
	} {
		if got := numbers(l.run(Similar, l.query(text))); !slices.Equal(got, want) {
			t.Errorf("%q is like %v, want %v", text, got, want)
		}
	}
}

func TestDamagedPostingsAreAnError(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "invoice")
	l.transact(func(tx *db.Tx) error { return tx.Exec(`UPDATE index_postings SET data = $1`, []byte{0xff}) })
	err := l.store.Read(t.Context(), func(tx *db.Tx) error {
		_, err := Search(tx, l.query("invoice"))
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

// However entries came and went, the index is the one that adding the survivors would build.
func TestHistoryLeavesNoTrace(t *testing.T) {
	t.Parallel()
	store := dbtest.Open(t)
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"cart", "tax", "RoundCents", "缓存", "the"}), 0, 4)
	proptest.Check(t, func(r *rapid.T) {
		must := func(err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		must(store.Write(t.Context(), func(tx *db.Tx) error {
			w, live := NewWriter(tx), map[int64]string{}
			for range rapid.IntRange(1, 12).Draw(r, "steps") {
				num := rapid.SampledFrom([]int64{1, 2, 200, blockSize - 1, blockSize, 3 * blockSize}).Draw(r, "num")
				if old, ok := live[num]; ok {
					w.Remove(Key{"edited", num}, old)
					delete(live, num)
				} else {
					live[num] = strings.Join(text.Draw(r, "text"), " ")
					w.Add(Key{"edited", num}, live[num])
				}
				if rapid.Bool().Draw(r, "flush") {
					must(w.Flush())
				}
			}
			for _, num := range slices.Sorted(maps.Keys(live)) {
				w.Add(Key{"fresh", num}, live[num])
			}
			must(w.Flush())
			if diff := cmp.Diff(dumpShelf(r, tx, "fresh"), dumpShelf(r, tx, "edited")); diff != "" {
				r.Fatal(diff)
			}
			must(tx.Exec(`DELETE FROM index_postings`))
			return tx.Exec(`DELETE FROM index_shelves`)
		}))
	})
}

func dumpShelf(r *rapid.T, tx *db.Tx, shelf string) []string {
	rows, err := db.All(tx, func(row db.Row) (string, error) {
		var term, block, entries int64
		var data []byte
		err := row.Scan(&term, &block, &entries, &data)
		return fmt.Sprintf("%d %d %d %x", term, block, entries, data), err
	}, `SELECT term, block, entries, data FROM index_postings WHERE shelf = $1 ORDER BY term, block`, nameID(shelf))
	if err != nil {
		r.Fatal(err)
	}
	totals, err := readShelves(tx, []string{shelf})
	if err != nil {
		r.Fatal(err)
	}
	return append(rows, fmt.Sprint(totals.entries, totals.words))
}

func FuzzDecodePostings(f *testing.F) {
	f.Add(encodePostings([]posting{{0, 1, 5}, {300, 4, 200}, {blockSize - 1, 255, 0}}))
	f.Add([]byte{0x81})
	f.Fuzz(func(t *testing.T, data []byte) {
		postings, _ := decodePostings(nil, data)
		for _, p := range postings {
			if p.slot >= blockSize {
				t.Fatalf("slot %d is outside its block", p.slot)
			}
		}
	})
}
