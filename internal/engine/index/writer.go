package index

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index/words"
)

// rowsPerStatement saves round trips to PostgreSQL, and stays short of where SQLite binds slowly.
const rowsPerStatement = 32

// Writer collects changes to the index within one transaction. The caller makes sure that
// no two transactions write to one shelf at a time.
type Writer struct {
	tx       *db.Tx
	splitter words.Splitter
	pending  map[place]*blockEdits
}

// place names one block of one shelf.
type place struct {
	shelf string
	block int64
}

func (p place) key(slot int) Key { return Key{p.shelf, p.block<<blockBits + int64(slot)} }

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.shelf, b.shelf), cmp.Compare(a.block, b.block))
}

type blockEdits struct {
	entries, words int64 // by how much the shelf's totals change
	lastNum        int64
	removed        []int64
	byTerm         map[int64][]posting
}

// NewWriter returns a Writer whose changes take effect on [Writer.Flush].
func NewWriter(tx *db.Tx) *Writer {
	return &Writer{tx: tx, pending: make(map[place]*blockEdits)}
}

// Add files text under a key that is not in the index.
func (w *Writer) Add(key Key, text string) { w.edit(key, text, 1) }

// Remove takes out what Add filed for the same key and text, and the entry's vectors.
func (w *Writer) Remove(key Key, text string) { w.edit(key, text, -1) }

func (w *Writer) edit(key Key, text string, sign int64) {
	at := key.place()
	edits := w.pending[at]
	if edits == nil {
		edits = &blockEdits{byTerm: make(map[int64][]posting)}
		w.pending[at] = edits
	}
	tokens := w.splitter.Split(text)
	if sign < 0 {
		edits.removed = append(edits.removed, key.Num)
	}
	edits.lastNum = max(edits.lastNum, key.Num)
	edits.entries += sign
	edits.words += sign * int64(len(tokens))

	ids := make([]int64, len(tokens))
	for i, token := range tokens {
		ids[i] = termID(token.Term)
	}
	slices.Sort(ids)
	for start, end := 0, 0; start < len(ids); start = end {
		for end < len(ids) && ids[end] == ids[start] {
			end++
		}
		p := posting{slot: key.slot(), length: packLength(len(tokens))}
		if sign > 0 {
			p.count = uint8(min(end-start, math.MaxUint8))
		}
		edits.byTerm[ids[start]] = append(edits.byTerm[ids[start]], p)
	}
}

// Flush writes the collected changes. Call it before the transaction searches or commits.
func (w *Writer) Flush() error {
	for _, at := range slices.SortedFunc(maps.Keys(w.pending), comparePlaces) {
		if err := w.flushBlock(at, w.pending[at]); err != nil {
			return fmt.Errorf("update the word index: %w", err)
		}
		delete(w.pending, at)
	}
	return nil
}

func (w *Writer) flushBlock(at place, edits *blockEdits) error {
	for terms := range slices.Chunk(slices.Sorted(maps.Keys(edits.byTerm)), rowsPerStatement) {
		if err := w.flushTerms(at, terms, edits); err != nil {
			return err
		}
	}
	if len(edits.removed) > 0 {
		if err := removeVectors(w.tx, at.shelf, edits.removed); err != nil {
			return err
		}
	}
	return adjustShelf(w.tx, at.shelf, edits)
}

func (w *Writer) flushTerms(at place, terms []int64, edits *blockEdits) error {
	stored, err := readBlock(w.tx, at, terms)
	if err != nil {
		return err
	}
	var changed []postingRow
	var emptied []int64
	for _, term := range terms {
		postings, err := decodePostings(nil, stored[term])
		if err != nil {
			return err
		}
		slices.SortStableFunc(edits.byTerm[term], func(a, b posting) int { return cmp.Compare(a.slot, b.slot) })
		if postings = applyEdits(postings, edits.byTerm[term]); len(postings) == 0 {
			emptied = append(emptied, term)
		} else {
			changed = append(changed, postingRow{term: term, entries: int64(len(postings)), data: encodePostings(postings)})
		}
	}
	if err := deleteRows(w.tx, at, emptied); err != nil {
		return err
	}
	return writeRows(w.tx, at, changed)
}
