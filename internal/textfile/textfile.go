// Package textfile turns files as people save them into clean text, so that every reader treats them alike.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/afterword/afterword"
)

// Format is how a file was saved. The zero value is UTF-8 with LF line ends.
type Format struct {
	// BOM is the byte-order mark that the file starts with, if any.
	BOM     string
	charset encoding.Encoding
	lineEnd string
}

// Encode spells clean text as the file does, without the BOM. A character that the encoding lacks becomes "?".
func (f Format) Encode(text string) []byte {
	if f.lineEnd != "" {
		text = strings.ReplaceAll(text, "\n", f.lineEnd)
	}
	if f.charset == nil {
		return []byte(text)
	}
	// With unsupported characters replaced, an encoder cannot fail.
	encoded, _ := encoding.ReplaceUnsupported(f.charset.NewEncoder()).Bytes([]byte(text))
	if f.charset == charmap.Windows1252 {
		return bytes.ReplaceAll(encoded, []byte{encoding.ASCIISub}, []byte("?"))
	}
	return encoded
}

// Decode returns data as UTF-8 with LF line ends and no BOM. It refuses binary data, calling it by name.
func Decode(name string, data []byte) (string, Format, error) {
	format := detect(data)
	data = data[len(format.BOM):]
	if format.charset != nil {
		var err error
		if data, err = format.charset.NewDecoder().Bytes(data); err != nil {
			return "", format, afterword.Errorf(afterword.Invalid, "%s cannot be decoded: %v; save it as UTF-8", name, err)
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", format, afterword.Errorf(afterword.Invalid, "%s is binary, not text", name)
	}
	text := strings.ToValidUTF8(string(data), "\uFFFD")
	crlf, lf := strings.Count(text, "\r\n"), strings.Count(text, "\n")
	switch {
	case 2*crlf > lf:
		format.lineEnd = "\r\n"
	case lf == 0 && strings.Contains(text, "\r"):
		format.lineEnd = "\r"
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), format, nil
}

func detect(data []byte) Format {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return Format{BOM: "\xef\xbb\xbf"}
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return Format{BOM: "\xff\xfe", charset: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return Format{BOM: "\xfe\xff", charset: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	case utf8.Valid(data) || mostlyUTF8(data):
		return Format{}
	}
	return Format{charset: charmap.Windows1252}
}

// mostlyUTF8 keeps one damaged character from turning a whole UTF-8 file into mojibake.
func mostlyUTF8(data []byte) bool {
	balance := 0
	for len(data) > 0 {
		char, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if char == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance > 0
}

// Read returns the clean text of a file of at most limit bytes. A missing file's error matches [fs.ErrNotExist].
func Read(path string, limit int64) (string, Format, error) {
	file, err := Open(path, limit)
	if err != nil {
		return "", Format{}, err
	}
	defer file.Close()
	return ReadFrom(path, file, limit)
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
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	if err != nil {
		return "", Format{}, unreadable(name, err)
	}
	if int64(len(data)) > limit {
		return "", Format{}, tooLarge(name, limit)
	}
	return Decode(name, data)
}

func unreadable(name string, cause error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, cause)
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
