package index

import (
	"encoding/binary"
	"errors"
	"math"
)

// blockSize is how many consecutive entry numbers share a row. It bounds what one write rewrites.
const (
	blockBits = 14
	blockSize = 1 << blockBits
)

// errDamaged reports stored data that this package cannot have written.
var errDamaged = errors.New("the index is damaged: `afterword doctor --repair` rebuilds it")

// posting says that one entry of a block holds a term.
type posting struct {
	slot   uint16 // the entry's number within its block
	count  uint8  // how often the term occurs; in a pending edit, 0 removes the entry
	length uint8  // the entry's length, as packed by packLength
}

// encodePostings writes postings, which are ordered by slot. Each is a varint of the gap from
// the slot before with a low bit for "occurs more than once", then that count if so, then the length.
func encodePostings(postings []posting) []byte {
	data := make([]byte, 0, 3*len(postings))
	var previous uint16
	for _, p := range postings {
		gap := uint64(p.slot-previous) << 1
		if p.count > 1 {
			data = append(binary.AppendUvarint(data, gap|1), p.count, p.length)
		} else {
			data = append(binary.AppendUvarint(data, gap), p.length)
		}
		previous = p.slot
	}
	return data
}

// decodePostings appends the postings in data to dst.
func decodePostings(dst []posting, data []byte) ([]posting, error) {
	var slot uint64
	for len(data) > 0 {
		head, size := binary.Uvarint(data)
		slot += head >> 1
		end := size + int(head&1)
		if size <= 0 || end >= len(data) || slot >= blockSize {
			return nil, errDamaged
		}
		p := posting{slot: uint16(slot), count: 1, length: data[end]}
		if head&1 == 1 {
			p.count = data[size]
		}
		dst, data = append(dst, p), data[end+1:]
	}
	return dst, nil
}

// applyEdits merges edits into stored. Both are ordered by slot, and a slot's last edit wins.
func applyEdits(stored, edits []posting) []posting {
	merged := make([]posting, 0, len(stored)+len(edits))
	for i, edit := range edits {
		if i+1 < len(edits) && edits[i+1].slot == edit.slot {
			continue
		}
		for len(stored) > 0 && stored[0].slot <= edit.slot {
			if stored[0].slot < edit.slot {
				merged = append(merged, stored[0])
			}
			stored = stored[1:]
		}
		if edit.count > 0 {
			merged = append(merged, edit)
		}
	}
	return append(merged, stored...)
}

// Lengths up to exactLengths are stored as they are, and longer ones in steps of lengthStep terms.
const (
	exactLengths = 128
	lengthStep   = 16
)

func packLength(length int) uint8 {
	if length > exactLengths {
		length = exactLengths + (length-exactLengths)/lengthStep
	}
	return uint8(min(length, math.MaxUint8))
}

func unpackLength(packed uint8) int {
	if packed > exactLengths {
		return exactLengths + int(packed-exactLengths)*lengthStep
	}
	return int(packed)
}
