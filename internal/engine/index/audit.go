package index

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
)

// Audit compares the whole index with what it should hold.
type Audit struct {
	tx *db.Tx
	// expected holds, unflushed, every entry as if it were added to an empty index.
	expected *Writer
	entries  map[Key]bool
	names    map[int64]string
	wrong    map[int64]bool
	// dimensions are known only for the model in use.
	dimensions map[int64]int
}

// NewAudit returns an audit that expects an empty index.
func NewAudit(tx *db.Tx) *Audit {
	return &Audit{
		tx: tx, expected: NewWriter(tx), entries: map[Key]bool{}, names: map[int64]string{}, wrong: map[int64]bool{}, dimensions: map[int64]int{},
	}
}

// Expect names an entry that should be in the index.
func (a *Audit) Expect(key Key, text string) {
	a.expected.Add(key, text)
	a.entries[key] = true
}

// ExpectDimensions gives the length of a model's vectors. Another model's can only be held to the length of their sketches.
func (a *Audit) ExpectDimensions(model string, dimensions int) {
	a.dimensions[nameID(model)] = dimensions
}

// Finish returns how many shelves are wrong. In a transaction that may write it fills them afresh, without vectors.
func (a *Audit) Finish() (int, error) {
	for at := range a.expected.pending {
		a.names[nameID(at.shelf)] = at.shelf
	}
	if err := cmp.Or(a.compareTotals(), a.comparePostings(), a.compareVectors()); err != nil || !a.tx.Writable() {
		return len(a.wrong), err
	}
	for shelf := range a.wrong {
		if err := lockVectors(a.tx, a.names[shelf]); err != nil {
			return 0, err
		}
		for _, table := range []string{"index_postings", "index_vectors", "index_sketches", "index_shelves"} {
			if err := a.tx.Exec(`DELETE FROM `+table+` WHERE shelf = $1`, shelf); err != nil {
				return 0, err
			}
		}
	}
	maps.DeleteFunc(a.expected.pending, func(at place, _ *blockEdits) bool { return !a.wrong[nameID(at.shelf)] })
	return len(a.wrong), a.expected.Flush()
}

func (a *Audit) require(shelf int64, agrees bool) {
	if !agrees {
		a.wrong[shelf] = true
	}
}

func (a *Audit) compareTotals() error {
	unmet := map[int64]blockEdits{}
	for at, edits := range a.expected.pending {
		sum := unmet[nameID(at.shelf)]
		unmet[nameID(at.shelf)] = blockEdits{entries: sum.entries + edits.entries, words: sum.words + edits.words, lastNum: max(sum.lastNum, edits.lastNum)}
	}
	err := a.tx.Each(func(row db.Row) error {
		var shelf, entries, words, lastNum int64
		err := row.Scan(&shelf, &entries, &words, &lastNum)
		sum := unmet[shelf]
		a.require(shelf, entries == sum.entries && words == sum.words && lastNum >= sum.lastNum)
		delete(unmet, shelf)
		return err
	}, `SELECT shelf, entries, words, last_num FROM index_shelves`)
	for shelf := range unmet {
		a.wrong[shelf] = true
	}
	return err
}

func (a *Audit) comparePostings() error {
	rows := map[place]int{}
	err := a.tx.Each(func(row db.Row) error {
		var shelf, term, block int64
		var entries int
		var data sql.RawBytes
		err := row.Scan(&shelf, &term, &block, &entries, &data)
		at := place{a.names[shelf], block}
		var postings []posting
		if edits := a.expected.pending[at]; edits != nil {
			postings = edits.byTerm[term]
		}
		slices.SortFunc(postings, func(a, b posting) int { return cmp.Compare(a.slot, b.slot) })
		a.require(shelf, entries > 0 && entries == len(postings) && bytes.Equal(data, encodePostings(postings)))
		rows[at]++
		return err
	}, `SELECT shelf, term, block, entries, data FROM index_postings`)
	for at, edits := range a.expected.pending {
		a.require(nameID(at.shelf), rows[at] == len(edits.byTerm))
	}
	return err
}

// compareVectors allows an entry to have none yet, but no vector without its entry and its sketch, or of the wrong length.
func (a *Audit) compareVectors() error {
	sketchSizes := map[sheafID]map[int64]int{} // what each vector calls for, by its number
	err := a.tx.Each(func(row db.Row) error {
		var id sheafID
		var num int64
		var size int
		err := row.Scan(&id.shelf, &id.model, &num, &size)
		dimensions := size - scaleBytes
		a.require(id.shelf, a.entries[Key{a.names[id.shelf], num}] && dimensions == cmp.Or(a.dimensions[id.model], dimensions))
		if id.sheaf = num >> sheafBits; sketchSizes[id] == nil {
			sketchSizes[id] = map[int64]int{}
		}
		sketchSizes[id][num] = sketchSize(dimensions)
		return err
	}, `SELECT shelf, model, num, length(data) FROM index_vectors`)
	if err != nil {
		return err
	}
	sheaves, err := db.All(a.tx, func(row db.Row) (id sheafID, err error) {
		err = row.Scan(&id.shelf, &id.model, &id.sheaf)
		return id, err
	}, `SELECT shelf, model, sheaf FROM index_sketches`)
	for _, id := range sheaves {
		sketches, err := readSheaf(a.tx, id)
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		a.require(id.shelf, err == nil && maps.EqualFunc(sketches, sketchSizes[id], func(sketch []byte, size int) bool { return len(sketch) == size }))
		delete(sketchSizes, id)
	}
	for id := range sketchSizes {
		a.wrong[id.shelf] = true
	}
	return err
}
