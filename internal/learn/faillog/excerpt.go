package faillog

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/afterword/afterword/internal/brief"
)

const (
	recentBytes = 4 << 20 // the end of a step is kept whole, from half of this to all of it
	recentLines = 30_000
	keptBytes   = 4 << 20
	keptLines   = 20_000
	linesBefore = 3
	linesAfter  = 40
	judgedBits  = 14
	settingSize = 3
	maxSettings = 100_000
	maxTries    = 40
)

// An excerpt holds a step's output in bounded memory: its end, and from before that
// only the surroundings of the lines that a rule recognises.
type excerpt struct {
	recent      []byte
	recentCount int
	kept        []byte
	keptCount   int
	tries       map[setting]int
	judged      []uint64 // hashes of recent lines
	scratch     []byte
}

func (e *excerpt) add(raw []byte) {
	if len(raw) > maxRawLine {
		raw = lastDrawn(raw)
		raw = raw[:min(len(raw), maxRawLine)]
	}
	e.recent = append(append(e.recent, raw...), '\n')
	if e.recentCount++; len(e.recent) > recentBytes || e.recentCount > recentLines {
		e.thin()
	}
}

func (e *excerpt) reset() {
	*e = excerpt{recent: e.recent[:0], kept: e.kept[:0]}
}

// thin drops the older half of the recent lines, except for what may explain a failure.
func (e *excerpt) thin() {
	cut := linesEnd(e.recent, len(e.recent)/2, 1)
	old := e.recent[:cut]
	keptTo, nextEscape := 0, -1
	for at := 0; at < len(old); {
		if nextEscape < at { // colours can hide a word from the index
			if nextEscape = bytes.IndexByte(old[at:], escape) + at; nextEscape < at {
				nextEscape = len(old)
			}
		}
		place := rulebook().suspects.next(old[:nextEscape], at)
		if place < 0 {
			if place = nextEscape; place == len(old) {
				break
			}
		}
		start := bytes.LastIndexByte(old[:place], '\n') + 1
		at = linesEnd(old, place, 1)
		if e.worthKeeping(old[start : at-1]) {
			from, to := max(keptTo, linesStart(old, start, linesBefore)), linesEnd(e.recent, at, linesAfter)
			e.kept = append(e.kept, e.recent[from:to]...)
			e.keptCount += bytes.Count(e.recent[from:to], []byte("\n"))
			keptTo = to
		}
	}
	e.recent = e.recent[:copy(e.recent, e.recent[max(cut, keptTo):])]
	e.recentCount = bytes.Count(e.recent, []byte("\n"))
}

// linesEnd returns the place after the next count line ends.
func linesEnd(text []byte, at, count int) int {
	for ; count > 0 && at < len(text); count-- {
		at += bytes.IndexByte(text[at:], '\n') + 1
	}
	return at
}

// linesStart goes back count lines from the start of one.
func linesStart(text []byte, at, count int) int {
	for ; count > 0 && at > 0; count-- {
		at = bytes.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// worthKeeping saves half of the room for tools' own reports, so that noise cannot crowd them out.
func (e *excerpt) worthKeeping(raw []byte) bool {
	if len(e.kept) > keptBytes || e.keptCount > keptLines || e.isRepeat(raw) {
		return false
	}
	if bytes.IndexByte(raw, escape) >= 0 {
		e.scratch = visible(e.scratch[:0], raw)
		raw = e.scratch
	}
	if !e.isSuspect(bytes.TrimSpace(raw)) {
		return false
	}
	found := rulebook().match(newLine(raw).body).weight()
	halfFull := len(e.kept) > keptBytes/2 || e.keptCount > keptLines/2
	return found == report || found >= hint && !halfFull
}

// isRepeat says whether a line like this one, digits aside, was judged lately. It hashes eight bytes at a time.
func (e *excerpt) isRepeat(raw []byte) bool {
	const ones, odd = 0x0101010101010101, 0x9e3779b97f4a7c15
	if len(raw) < 8 {
		return false
	}
	sum := uint64(len(raw))
	for at := 0; at < len(raw); at += 8 {
		word := binary.LittleEndian.Uint64(raw[min(at, len(raw)-8):])
		digits := word >> 4 & (word >> 5) &^ (word >> 6) & ones // 1 in each byte from '0' to '?'
		sum = (sum ^ sum>>32 ^ word&^(digits*0x0f)) * odd
	}
	if e.judged == nil {
		e.judged = make([]uint64, 1<<judgedBits)
	}
	slot := &e.judged[sum>>(64-judgedBits)]
	repeat := *slot == sum
	*slot = sum
	return repeat
}

// isSuspect tries the rules whose words are in the line. Patterns are too slow for every line that
// has "error" in it, so a word that keeps turning up in the same setting is given up on.
func (e *excerpt) isSuspect(body []byte) bool {
	book := rulebook()
	var room [16]hit
	for _, h := range book.suspects.find(room[:0], body) {
		key := setting{h.keyword, shapeOf(body[max(0, h.at-settingSize):h.at]), shapeOf(body[h.at+len(h.word):])}
		if e.tries[key] >= maxTries {
			continue
		}
		if e.tries == nil || len(e.tries) >= maxSettings {
			e.tries = map[setting]int{}
		}
		e.tries[key]++
		if book.rules[h.rule].start.regexp().Match(body) {
			return true
		}
	}
	return false
}

// A setting is a keyword with the shape of the bytes on either side.
type setting struct {
	keyword       *keyword
	before, after uint32
}

// shapeOf keeps the punctuation of the first bytes, and only the kind of each letter or digit.
func shapeOf(text []byte) (shape uint32) {
	for _, b := range text[:min(len(text), settingSize)] {
		switch {
		case isDigit(b):
			b = '0'
		case b|0x20 >= 'a' && b|0x20 <= 'z':
			b = 'a'
		}
		shape = shape<<8 | uint32(b)
	}
	return shape
}

// lines returns the excerpt, each line with the rule that it matches.
func (e *excerpt) lines() []line {
	lines := make([]line, 0, e.keptCount+e.recentCount)
	inBrief := false
	for _, part := range [][]byte{e.kept, e.recent} {
		for raw := range bytes.Lines(part) {
			l := newLine(raw[:len(raw)-1])
			// An agent's prompt in the log quotes old failures, which must not count as new ones.
			if inBrief = brief.Echoes(l.text) || inBrief && strings.HasPrefix(l.body, "|"); inBrief {
				continue
			}
			l.match = rulebook().match(l.body)
			lines = append(lines, l)
		}
	}
	return lines
}
