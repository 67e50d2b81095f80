// Package textfile turns files as people save them into clean text, so that every reader treats them alike.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/afterword/afterword"
)

// Decode returns data as UTF-8 with LF line ends and no BOM. It refuses binary data, calling it by name.
func Decode(name string, data []byte) (string, Format, error) { return decode(name, data, 1) }

func decode(name string, data []byte, firstLine int) (string, Format, error) {
	format := detect(data)
	data = data[len(format.BOM):]
	if format.charset != nil {
		var err error
		if data, err = format.charset.NewDecoder().Bytes(data); err != nil {
			return "", format, afterword.Errorf(afterword.Invalid, "%s cannot be decoded: %v; save it as UTF-8", name, err)
		}
	}
	text := strings.ToValidUTF8(string(data), "\uFFFD")
	crlf, lf := strings.Count(text, "\r\n"), strings.Count(text, "\n")
	switch {
	case 2*crlf > lf:
		format.lineEnd = "\r\n"
	case lf == 0 && strings.Contains(text, "\r"):
		format.lineEnd = "\r"
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if before, _, binary := strings.Cut(text, "\x00"); binary {
		return "", format, afterword.Errorf(afterword.Invalid, "%s is binary, not text: line %d holds a NUL byte", name, firstLine+strings.Count(before, "\n"))
	}
	return text, format, nil
}

// Read returns the clean text of a file of at most limit bytes. A missing file's error matches [fs.ErrNotExist].
func Read(path string, limit int64) (string, Format, error) {
	data, err := Bytes(path, limit)
	if err != nil {
		return "", Format{}, err
	}
	return Decode(path, data)
}

// Bytes is [Read] without the decoding.
func Bytes(path string, limit int64) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(bounded(path, file, limit))
}

// Open refuses a folder, and a file of more than limit bytes.
func Open(path string, limit int64) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, afterword.Errorf(afterword.Invalid, "%s is a folder, not a file", path)
	} else if err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return os.Open(path)
}

// ReadFrom is [Read] for a stream, such as standard input.
func ReadFrom(name string, source io.Reader, limit int64) (string, Format, error) {
	data, err := io.ReadAll(bounded(name, source, limit))
	if err != nil {
		return "", Format{}, err
	}
	return Decode(name, data)
}

func tooLarge(name string, limit int64) error {
	return afterword.Errorf(afterword.Invalid, "%s is over the limit of %s", name, Size(limit))
}

// Size spells a limit as the docs do: "16 KiB".
func Size(count int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if count < 1024 || count%1024 != 0 {
			break
		}
		count, unit = count/1024, larger
	}
	return fmt.Sprintf("%d %s", count, unit)
}
