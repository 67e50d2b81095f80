// Package index finds the stored texts that bear on a query.
//
// It keeps postings in the database and ranks them in Go, so SQLite and PostgreSQL give the
// same answers. A [Writer] files texts, [Search] ranks them, [Select] keeps those that belong in
// a brief, and [Similar] finds near-duplicates. A [Backlog] adds vectors, with which searches
// also match by meaning. docs/recall.md explains the method.
package index

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"hash/fnv"
)

// Key names an entry. A shelf is any set of entries that is searched together, such as one
// scope's active notes. Numbers on a shelf should be nearly consecutive.
type Key struct {
	Shelf string
	Num   int64
}

func (k Key) place() place { return place{k.Shelf, k.Num >> blockBits} }
func (k Key) slot() uint16 { return uint16(k.Num & (blockSize - 1)) }

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Num, b.Num), cmp.Compare(a.Shelf, b.Shelf))
}

// Query says what to look for, and where.
type Query struct {
	Text    string
	Shelves []string
	Limit   int
	// Only, if set, leaves out the entries for which it returns false.
	Only func(Key) bool
	// Load is required: candidates are judged on their text.
	Load Loader
	// Meaning is optional. Without it, entries match by their words.
	Meaning *Meaning
}

// Loader returns the texts of entries as they were added, and leaves out the keys that are not on their shelf.
type Loader func([]Key) (map[Key]string, error)

// Hit is an entry that matches a query.
type Hit struct {
	Key
	// Score is positive, and comparable only within one search.
	Score float64
	// Relevant says that the entry deserves a place in a brief.
	Relevant bool
	// Why explains the score and the verdict to a person.
	Why string

	own float32 // the score without what neighbours add
}

// compareHits puts the best first, and among equals the newest.
func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), compareKeys(b.Key, a.Key))
}

// nameID identifies a shelf or a model. It uses a strong hash because shelves separate projects, whose names users choose.
func nameID(name string) int64 {
	sum := sha256.Sum256([]byte(name))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func termID(term string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(term)) // a hash accepts every write
	return int64(hash.Sum64())
}
