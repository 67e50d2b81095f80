package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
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

// KeepLines returns the bytes of a file in this format, with only the lines for whose number, counted from 1, keep holds.
func (f Format) KeepLines(file []byte, keep func(line int) bool) []byte {
	bare := Format{charset: f.charset}
	lf, cr := bare.Encode("\n"), bare.Encode("\r")
	out, line := []byte(f.BOM), 1
	for start, at := len(f.BOM), len(f.BOM); at < len(file); {
		char := file[at:min(at+len(lf), len(file))]
		at += len(char)
		if at == len(file) || bytes.Equal(char, lf) || bytes.Equal(char, cr) && !bytes.HasPrefix(file[at:], lf) {
			if keep(line) {
				out = append(out, file[start:at]...)
			}
			start, line = at, line+1
		}
	}
	return out
}

func detect(data []byte) Format {
	if format := marked(data); format != (Format{}) || utf8.Valid(data) || mostlyUTF8(data) {
		return format
	}
	return Format{charset: charmap.Windows1252}
}

// marked returns the format that a text's start gives away: by a BOM, or for UTF-16 by the zero half of most characters.
func marked(data []byte) Format {
	head := data[:min(len(data), 4<<10)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	utf16 := func(bom string, order unicode.Endianness) Format {
		return Format{BOM: bom, charset: unicode.UTF16(order, unicode.IgnoreBOM)}
	}
	switch most, few := len(head)*2/5, len(head)/20; {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return Format{BOM: "\xef\xbb\xbf"}
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return utf16("\xff\xfe", unicode.LittleEndian)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return utf16("\xfe\xff", unicode.BigEndian)
	case zeros[1] > max(most, 1) && zeros[0] <= few:
		return utf16("", unicode.LittleEndian)
	case zeros[0] > max(most, 1) && zeros[1] <= few:
		return utf16("", unicode.BigEndian)
	}
	return Format{}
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
