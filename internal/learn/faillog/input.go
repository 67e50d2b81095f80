package faillog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferSize = 64 << 10
	sniffSize  = 4 << 10
)

// open undoes gzip and UTF-16, and refuses what is not text.
func open(r io.Reader, limit int64, copyTo io.Writer) (*bufio.Reader, error) {
	r, err := unzipped(r, limit)
	if err != nil {
		return nil, err
	}
	if copyTo != nil {
		r = io.TeeReader(r, copyTo)
	}
	in := bufio.NewReaderSize(r, bufferSize)
	head, err := peek(in)
	if order, wide := utf16Order(head); wide {
		in = bufio.NewReaderSize(transform.NewReader(in, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), bufferSize)
		head, err = peek(in)
	}
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return nil, fmt.Errorf("%w: it is a zip archive; pipe it through `unzip -p`", ErrNotText)
	case isBinary(head):
		return nil, fmt.Errorf("%w: it holds binary data; pass a text log, plain or gzipped", ErrNotText)
	}
	return in, nil
}

// unzipped decompresses r if it is gzip. The limit holds before and after.
func unzipped(r io.Reader, limit int64) (io.Reader, error) {
	const magic = "\x1f\x8b"
	in := bufio.NewReaderSize(&limitedReader{r, limit}, len(magic)) // so small that later reads pass it by
	head, err := in.Peek(len(magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(head) != magic {
		return in, nil
	}
	archive, err := gzip.NewReader(bufio.NewReaderSize(in, bufferSize))
	if err != nil {
		return nil, damagedArchive(err)
	}
	return &limitedReader{archiveReader{archive}, limit}, nil
}

func peek(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(sniffSize)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

// utf16Order recognises UTF-16 by its mark, or by the zero half of most characters.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, few := len(head)*2/5, len(head)/20
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), zeros[1] > most && zeros[0] <= few:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), zeros[0] > most && zeros[1] <= few:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// isBinary allows for the stray control bytes of real logs. Random data has 9% of them.
func isBinary(head []byte) bool {
	odd := 0
	for _, b := range head {
		if b < '\a' || b > 0x0f && b < ' ' && b != escape {
			odd++
		}
	}
	return odd*25 > len(head)
}

// eachLine passes on every line without its end. The bytes are valid only during the call.
func eachLine(in *bufio.Reader, visit func([]byte)) error {
	end := lineEnd(in)
	var long []byte
	for {
		raw, err := in.ReadSlice(end)
		if err == nil && len(long) == 0 {
			visit(raw[:len(raw)-1])
			continue
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			long = joinLong(long, raw)
			continue
		}
		if len(long) > 0 {
			raw, long = joinLong(long, raw), long[:0]
		}
		if n := len(raw); n > 0 && raw[n-1] == end {
			visit(raw[:n-1])
		} else if n > 0 {
			visit(raw)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// lineEnd is a line feed, unless the log starts with carriage returns alone.
func lineEnd(in *bufio.Reader) byte {
	head, _ := in.Peek(bufferSize) // a short log is no error, and a failed read fails again
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// joinLong keeps the start of an overlong line, or of the last redrawing of it.
func joinLong(start, more []byte) []byte {
	if bytes.IndexByte(bytes.TrimRight(more, "\r\n"), '\r') >= 0 {
		start, more = start[:0], lastDrawn(more)
	}
	return append(start, more[:min(len(more), maxRawLine-len(start))]...)
}

type limitedReader struct {
	r    io.Reader
	left int64
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}

// archiveReader names the cause when decompression fails halfway.
type archiveReader struct{ r io.Reader }

func (a archiveReader) Read(p []byte) (int, error) {
	n, err := a.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, ErrTooLarge) {
		err = damagedArchive(err)
	}
	return n, err
}

func damagedArchive(cause error) error {
	return fmt.Errorf("%w: the gzip data is damaged or cut short (%w); download it again", ErrNotText, cause)
}
