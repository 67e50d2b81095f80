package faillog

import "encoding/binary"

const (
	gramSize = 4
	gramBits = 15
	foldCase = 0x20202020
)

// A keyword is a word, in lower case, that a rule requires.
type keyword struct {
	word []byte
	rule int
}

// A wordIndex finds hundreds of words in one pass over a line, whatever their case: it looks up
// every four bytes of the line among the words' first four.
type wordIndex struct {
	slots   [1 << gramBits]uint16 // a hash, to a place in buckets counted from 1
	buckets [][]keyword
}

func (x *wordIndex) add(k keyword) {
	slot := &x.slots[gramHash(k.word)]
	if *slot == 0 {
		x.buckets = append(x.buckets, nil)
		*slot = uint16(len(x.buckets)) //nolint:gosec // there are no more buckets than slots
	}
	x.buckets[*slot-1] = append(x.buckets[*slot-1], k)
}

// A hit is a keyword at a place in a line.
type hit struct {
	*keyword
	at int
}

// find appends the words that are in text.
func (x *wordIndex) find(hits []hit, text []byte) []hit {
	for at := x.next(text, 0); at >= 0; at = x.next(text, at+1) {
		bucket := x.buckets[x.slots[gramHash(text[at:])]-1]
		for i := range bucket {
			if startsWithFolded(text[at:], bucket[i].word) {
				hits = append(hits, hit{&bucket[i], at})
			}
		}
	}
	return hits
}

// next returns the first place from at where a word may start, or -1. A huge log spends its time here.
func (x *wordIndex) next(text []byte, at int) int {
	for ; at+8 <= len(text); at += 4 {
		eight := binary.LittleEndian.Uint64(text[at:])
		if x.slots[hash(eight)]|x.slots[hash(eight>>8)]|x.slots[hash(eight>>16)]|x.slots[hash(eight>>24)] != 0 {
			break
		}
	}
	for ; at+gramSize <= len(text); at++ {
		if x.slots[gramHash(text[at:])] != 0 {
			return at
		}
	}
	return -1
}

func gramHash(text []byte) uint32 { return hash(uint64(binary.LittleEndian.Uint32(text))) }

// hash takes the low four bytes.
func hash(gram uint64) uint32 {
	const knuth = 2654435761
	return (uint32(gram) | foldCase) * knuth >> (32 - gramBits) //nolint:gosec // the cut is meant
}

// startsWithFolded may take one punctuation mark for another, which only costs a pattern's run.
func startsWithFolded(text, word []byte) bool {
	if len(text) < len(word) {
		return false
	}
	for i := len(word) - 1; i >= 0; i-- {
		if text[i]|0x20 != word[i]|0x20 {
			return false
		}
	}
	return true
}
