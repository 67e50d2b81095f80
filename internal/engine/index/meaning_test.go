package index

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/engine/db"
)

const testModel = "test"

// topic returns a unit vector that is close to others of the same subject, and far from the rest.
// Lean pulls all vectors toward one direction, as some real models do.
func topic(subject, variant int64, lean float64) []float32 {
	source := func(seed int64) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }
	common, own, shared := source(subject), source(-variant-1), source(1<<40)
	vector, norm := make([]float32, 384), 0.0
	for i := range vector {
		value := common.NormFloat64() + 0.6*own.NormFloat64() + lean*shared.NormFloat64()
		vector[i], norm = float32(value), norm+value*value
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(norm))
	}
	return vector
}

// embed gives each entry that lacks one a vector whose subject is the entry's number.
func (l *library) embed(lean float64) int {
	return l.embedAs(lean, func(num int64) []float32 { return topic(num, num, lean) })
}

func (l *library) embedAs(lean float64, vectorOf func(num int64) []float32) (stored int) {
	l.transact(func(tx *db.Tx) error {
		backlogs, err := Backlogs(tx, testModel)
		if err != nil {
			return err
		}
		for _, backlog := range backlogs {
			for {
				keys, err := backlog.Next(tx, 500)
				if err != nil {
					return err
				}
				if len(keys) == 0 {
					break
				}
				vectors := map[Key][]float32{}
				for _, key := range keys {
					vectors[key] = vectorOf(key.Num)
				}
				stored += len(keys)
				if err := backlog.Store(tx, vectors, l.query("").Load); err != nil {
					return err
				}
			}
		}
		return Calibrate(tx, testModel, [][]float32{topic(-10, 1, lean), topic(-11, 2, lean), topic(-12, 3, lean)})
	})
	return stored
}

func (l *library) meaning(text string, vector []float32) Query {
	q := l.query(text)
	q.Meaning = &Meaning{Model: testModel, Embed: func() []float32 { return vector }}
	return q
}

func TestMeaningFindsAParaphraseAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, lean := range []float64{0, 1.5} {
		l := newLibrary(t, filler(sheafSize+200)...)
		l.embed(lean)
		for _, num := range []int64{1, sheafSize - 1, sheafSize, sheafSize + 200} {
			hits := l.run(Select, l.meaning("shopper billed twice", topic(num, 0, lean)))
			if !slices.Equal(numbers(hits), []int64{num}) || !strings.Contains(hits[0].Why, "meaning 0.") {
				t.Errorf("lean %v: the subject of %d brings %v", lean, num, hits)
			}
		}
		if hits := l.run(Select, l.meaning("sourdough starter smells", topic(-1, 0, lean))); len(hits) > 0 {
			t.Errorf("lean %v: another subject brings %v", lean, hits)
		}
	}
}

func TestEntriesWithoutAVectorAreFoundAndCaughtUp(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, filler(30)...)
	l.embed(0)
	l.write(func(w *Writer) { l.add(w, Key{mainShelf, 31}, "Thumbnails break on CMYK images") })
	if got := numbers(l.run(Select, l.meaning("CMYK thumbnails", topic(-1, 0, 0)))); !slices.Equal(got, []int64{31}) {
		t.Errorf("found %v", got)
	}
	if first, second := l.embed(0), l.embed(0); first != 1 || second != 0 {
		t.Errorf("caught up on %d entries, then on %d", first, second)
	}
}

func TestAnotherModelsVectorsAreNotCompared(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Invoices round half to even")
	l.embed(0)
	q := l.query("invoice")
	q.Meaning = &Meaning{Model: "other", Embed: func() []float32 {
		t.Error("the query was embedded, with no vector to compare it to")
		return nil
	}}
	if got := numbers(l.run(Search, q)); !slices.Equal(got, []int64{1}) {
		t.Errorf("found %v", got)
	}
}

func TestARemovedEntryKeepsNoVector(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "The codename is quokkaburrow")
	key := Key{mainShelf, 1}
	var backlogs []*Backlog
	l.transact(func(tx *db.Tx) (err error) {
		backlogs, err = Backlogs(tx, testModel)
		return err
	})
	l.embed(0)
	l.write(func(w *Writer) { w.Remove(key, l.texts[key]) })
	delete(l.texts, key)
	l.transact(func(tx *db.Tx) error {
		// Another process was still embedding the text when it was removed.
		if err := backlogs[0].Store(tx, map[Key][]float32{key: topic(1, 1, 0)}, l.query("").Load); err != nil {
			return err
		}
		rows, _, err := db.One(tx, db.Column[int], `SELECT (SELECT count(*) FROM index_vectors) + (SELECT count(*) FROM index_sketches)`)
		if rows != 0 {
			t.Errorf("%d rows are left", rows)
		}
		return err
	})
}

func TestAKeywordFindsTheLongEntryThatHoldsItThoughOthersAreCloser(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, append(filler(30), strings.Join(filler(15), ". ")+". Thumbnails break on CMYK images")...)
	l.embed(0)
	q := l.meaning("CMYK", blend([]float32{0.3, 0.95}, topic(5, 5, 0), topic(-1, 2000, 0)))
	if found, selected := numbers(l.run(Search, q)), numbers(l.run(Select, q)); !slices.Contains(found, 31) || !slices.Contains(selected, 31) {
		t.Errorf("found %v, and selected %v", found, selected)
	}
}
