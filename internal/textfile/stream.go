package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// pieceSize is how much of a stream is decoded at a time.
const pieceSize = 256 << 10

// Stream is [ReadFrom] for a text too large to hold: it returns a reader of the clean text.
func Stream(name string, source io.Reader, limit int64) io.Reader {
	raw := &io.LimitedReader{R: source, N: limit + 1}
	narrow := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	return &stream{name: name, limit: limit, raw: raw, pieces: bufio.NewReaderSize(narrow, pieceSize)}
}

type stream struct {
	name   string
	limit  int64
	raw    *io.LimitedReader
	pieces *bufio.Reader
	clean  string // decoded, and not yet read
}

func (s *stream) Read(p []byte) (n int, err error) {
	for s.clean == "" {
		if s.clean, err = s.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, s.clean)
	s.clean = s.clean[n:]
	return n, nil
}

func (s *stream) next() (string, error) {
	piece, err := s.pieces.Peek(pieceSize)
	switch {
	case s.raw.N == 0:
		return "", tooLarge(s.name, s.limit)
	case err == nil:
		piece = piece[:safeEnd(piece)]
	case !errors.Is(err, io.EOF):
		return "", unreadable(s.name, err)
	case len(piece) == 0:
		return "", io.EOF
	}
	text, _, err := Decode(s.name, piece)
	_, _ = s.pieces.Discard(len(piece)) // they are in the buffer
	return text, err
}

// safeEnd cuts after a line if it can, and never inside a CRLF or a character.
func safeEnd(piece []byte) int {
	if end := bytes.LastIndexByte(piece, '\n'); end >= 0 {
		return end + 1
	}
	end := len(piece) - 1
	for end > len(piece)-utf8.UTFMax && !utf8.RuneStart(piece[end]) {
		end--
	}
	return end
}
