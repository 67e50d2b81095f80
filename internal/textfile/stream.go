package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// pieceSize is how much of a stream is decoded at a time.
const pieceSize = 256 << 10

// Stream is [ReadFrom] for a text too large to hold: it returns a reader of the clean text.
func Stream(name string, source io.Reader, limit int64) io.Reader {
	line := 1
	return newStream(bounded(name, source, limit), func(piece []byte) ([]byte, error) {
		text, _, err := decode(name, piece, line)
		line += bytes.Count(piece, []byte("\n"))
		return []byte(text), err
	})
}

// Output streams what programs printed, as UTF-8. It refuses nothing, since one log may hold the bytes of many programs.
// Carriage returns stay, because they redraw a line, unless they are the only line ends.
func Output(source io.Reader) io.Reader {
	var started, endsInCR bool
	return newStream(source, func(piece []byte) ([]byte, error) {
		if !started {
			started, endsInCR = true, bytes.IndexByte(piece, '\n') < 0 && bytes.IndexByte(piece, '\r') >= 0
		}
		if endsInCR {
			piece = bytes.ReplaceAll(bytes.ReplaceAll(piece, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		}
		return repaired(piece), nil
	})
}

// repaired takes each byte that is not UTF-8 for Windows-1252.
func repaired(data []byte) []byte {
	if utf8.Valid(data) {
		return data
	}
	text := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		char, size := utf8.DecodeRune(data)
		if char == utf8.RuneError && size == 1 {
			char = charmap.Windows1252.DecodeByte(data[0])
		}
		text, data = utf8.AppendRune(text, char), data[size:]
	}
	return text
}

// A stream undoes a BOM and UTF-16, and cleans the rest a piece at a time.
type stream struct {
	source  *bufio.Reader
	started bool
	clean   func(piece []byte) ([]byte, error)
	unread  []byte
	err     error
}

func newStream(source io.Reader, clean func([]byte) ([]byte, error)) *stream {
	return &stream{source: bufio.NewReaderSize(source, pieceSize), clean: clean}
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.unread, s.err = s.next()
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stream) next() ([]byte, error) {
	piece, err := s.source.Peek(pieceSize)
	switch {
	case err != nil && (len(piece) == 0 || !errors.Is(err, io.EOF)):
		return nil, err
	case !s.started:
		s.started = true
		format := marked(piece)
		_, _ = s.source.Discard(len(format.BOM)) // it is in the buffer
		if format.charset != nil {
			s.source = bufio.NewReaderSize(format.charset.NewDecoder().Reader(s.source), pieceSize)
		}
		return nil, nil
	case err == nil:
		piece = piece[:safeEnd(piece)]
	}
	_, _ = s.source.Discard(len(piece)) // the bytes stay in the buffer until the next Peek
	return s.clean(piece)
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

// Limit returns a reader that fails with tooLarge if source holds more than limit bytes.
func Limit(source io.Reader, limit int64, tooLarge error) io.Reader {
	return &limited{source, limit, tooLarge}
}

type limited struct {
	source   io.Reader
	left     int64
	tooLarge error
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, l.tooLarge
	}
	return n, err
}

func bounded(name string, source io.Reader, limit int64) io.Reader {
	return Limit(named{name, source}, limit, tooLarge(name, limit))
}

// named says in a reader's errors what could not be read.
type named struct {
	name   string
	source io.Reader
}

func (r named) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("cannot read %s: %w", r.name, err)
	}
	return n, err
}
