package wordpiece

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"math"
	"math/bits"
)

var errDamaged = errors.New("not valid JSON: damaged or cut short")

// vocabulary maps tokens to ids. It is built on every prompt, so it is read in one pass into a flat
// hash table whose tokens stay in the file: a JSON decoder and a map take several times as long.
type vocabulary struct {
	text    []byte // the file, then the tokens that had escapes
	entries []entry
	slots   []int32 // 1 + an index of entries, or 0; at most half are taken
	seed    maphash.Seed
	size    int // one more than the highest id
}

type entry struct{ start, end, id int32 }

// cutVocabulary reads the object under the key "vocab", and returns the file with that object emptied.
// It returns a nil vocabulary if there is no such object.
func cutVocabulary(file []byte) (v *vocabulary, rest []byte, err error) {
	if len(file) > math.MaxInt32/4 { // unescaping can triple a token
		return nil, nil, errors.New("too large")
	}
	const key = `"vocab"`
	s := scanner{data: file}
	for found := false; !found; found = s.take(':') && s.take('{') {
		i := bytes.Index(file[s.at:], []byte(key))
		if i < 0 {
			return nil, file, nil
		}
		s.at += i + len(key)
	}
	opening := s.at
	v = &vocabulary{text: file[:len(file):len(file)], entries: make([]entry, 0, bytes.Count(file[opening:], []byte{':'}))}
	for more := true; more; more = s.take(',') {
		if err := v.readEntry(&s); err != nil {
			return nil, nil, err
		}
	}
	v.index()
	return v, append(file[:opening:opening], file[s.at:]...), nil
}

func (v *vocabulary) readEntry(s *scanner) error {
	start, end, escaped, ok := s.quoted()
	if !ok || !s.take(':') {
		return errDamaged
	}
	id, ok := s.number()
	if !ok {
		return errDamaged
	}
	if escaped {
		var token string
		if json.Unmarshal(s.data[start-1:end+1], &token) != nil {
			return errDamaged
		}
		start, end = len(v.text), len(v.text)+len(token)
		v.text = append(v.text, token...)
	}
	v.entries = append(v.entries, entry{int32(start), int32(end), int32(id)})
	v.size = max(v.size, id+1)
	return nil
}

func (v *vocabulary) index() {
	v.seed = maphash.MakeSeed()
	v.slots = make([]int32, 2<<bits.Len(uint(len(v.entries))))
	for i, e := range v.entries {
		*v.slot(v.text[e.start:e.end]) = int32(i + 1)
	}
}

// slot returns the slot that holds token, or else the empty one where it belongs.
func (v *vocabulary) slot(token []byte) *int32 {
	for i := maphash.Bytes(v.seed, token); ; i++ {
		slot := &v.slots[i&uint64(len(v.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if e := v.entries[*slot-1]; bytes.Equal(v.text[e.start:e.end], token) {
			return slot
		}
	}
}

func (v *vocabulary) find(token []byte) (id int32, ok bool) {
	if slot := *v.slot(token); slot != 0 {
		return v.entries[slot-1].id, true
	}
	return 0, false
}

// scanner reads the few kinds of JSON values that a vocabulary has, each after any white space.
type scanner struct {
	data []byte
	at   int
}

func (s *scanner) skipSpace() {
	for s.at < len(s.data) && s.data[s.at] <= ' ' {
		s.at++
	}
}

func (s *scanner) take(c byte) bool {
	if s.skipSpace(); s.at == len(s.data) || s.data[s.at] != c {
		return false
	}
	s.at++
	return true
}

// quoted returns the bounds of a string's contents.
func (s *scanner) quoted() (start, end int, escaped, ok bool) {
	if !s.take('"') {
		return 0, 0, false, false
	}
	for start, end = s.at, s.at; end < len(s.data); end++ {
		switch s.data[end] {
		case '"':
			s.at = end + 1
			return start, end, escaped, true
		case '\\':
			escaped = true
			end++
		}
	}
	return 0, 0, false, false
}

// number reads up to nine digits, which fit an id.
func (s *scanner) number() (n int, ok bool) {
	s.skipSpace()
	for end := min(s.at+9, len(s.data)); s.at < end && s.data[s.at]-'0' <= 9; s.at++ {
		n, ok = n*10+int(s.data[s.at]-'0'), true
	}
	return n, ok
}
