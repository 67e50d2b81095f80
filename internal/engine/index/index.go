// Package index finds the stored texts that bear on a query.
//
// It keeps postings in the database and ranks them in Go, so SQLite and PostgreSQL give the
// same answers. A [Writer] files texts, [Search] ranks and judges them, and [Similar] finds
// near-duplicates. docs/recall.md explains the method.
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

// Query says what to look for, and where.
type Query struct {
	Text    string
	Shelves []string
	Limit   int
	// Only, if set, leaves out the entries for which it returns false.
	Only func(Key) bool
	// Load returns the texts of candidates, as they were added. A key that it leaves out is dropped.
	Load func([]Key) (map[Key]string, error)
}

// Hit is an entry that matches a query.
type Hit struct {
	Key
	// Score is positive, and comparable only within one search.
	Score float64
	// Relevant says that the entry deserves a place in a brief.
	Relevant bool
	// Why explains the score and the verdict to a person.
	Why string
}

// compareHits puts the best first, and among equals the newest.
func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Num, a.Num), cmp.Compare(a.Shelf, b.Shelf))
}

// shelfID uses a strong hash because shelves separate projects, whose names users choose.
func shelfID(shelf string) int64 {
	sum := sha256.Sum256([]byte(shelf))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func termID(term string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(term)) // a hash accepts every write
	return int64(hash.Sum64())
}
