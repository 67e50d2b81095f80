package faillog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/afterword/afterword/internal/textfile"
)

const (
	bufferSize = 64 << 10
	sniffSize  = 4 << 10
)

// open undoes gzip and any encoding, and refuses what is not text.
func open(r io.Reader, limit int64, copyTo io.Writer) (*bufio.Reader, error) {
	r, err := unzipped(r, limit)
	if err != nil {
		return nil, err
	}
	if copyTo != nil {
		r = io.TeeReader(r, copyTo)
	}
	in := bufio.NewReaderSize(textfile.Output(r), bufferSize)
	switch head, err := in.Peek(sniffSize); {
	case err != nil && !errors.Is(err, io.EOF):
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
	in := bufio.NewReaderSize(textfile.Limit(r, limit, ErrTooLarge), len(magic)) // so small that later reads pass it by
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
	return textfile.Limit(archiveReader{archive}, limit, ErrTooLarge), nil
}

// isBinary allows for the stray control bytes of real logs. Random data has 9% of them.
func isBinary(head []byte) bool {
	odd := 0
	for _, b := range head {
		if b < '\a' || b > 0x0f && b < ' ' && b != escape {
			odd++
		}
	}
	return odd*25 > utf8.RuneCount(head)
}

// eachLine passes on every line without its end. The bytes are valid only during the call.
func eachLine(in *bufio.Reader, visit func([]byte)) error {
	var long []byte
	for {
		raw, err := in.ReadSlice('\n')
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
		if n := len(raw); n > 0 && raw[n-1] == '\n' {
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

// joinLong keeps the start of an overlong line, or of the last redrawing of it.
func joinLong(start, more []byte) []byte {
	if bytes.IndexByte(bytes.TrimRight(more, "\r\n"), '\r') >= 0 {
		start, more = start[:0], lastDrawn(more)
	}
	return append(start, more[:min(len(more), maxRawLine-len(start))]...)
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
