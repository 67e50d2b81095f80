package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestAStreamGivesTheCleanTextWhereverItsPiecesEnd(t *testing.T) {
	t.Parallel()
	for name, format := range map[string]Format{
		"clean":        {},
		"bom":          {BOM: "\xef\xbb\xbf", lineEnd: "\r\n"},
		"cr":           {lineEnd: "\r"},
		"windows-1252": {charset: charmap.Windows1252, lineEnd: "\r\n"},
		"utf-16":       {BOM: "\xff\xfe", charset: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), lineEnd: "\r\n"},
	} {
		for short := range 8 {
			want := strings.Repeat("x", pieceSize-short) + "€\né\nlast"
			got, err := io.ReadAll(Stream(name, strings.NewReader(format.BOM+string(format.Encode(want))), 1<<20))
			if err != nil || string(got) != want {
				t.Errorf("%s, %d short of a piece: got …%q, %v", name, short, strings.TrimLeft(string(got), "x"), err)
			}
		}
	}
}

func TestOutputIsRepairedAndKeepsItsRedrawing(t *testing.T) {
	t.Parallel()
	for printed, want := range map[string]string{
		"caf\xe9 缓存\x00\n":    "café 缓存\x00\n",
		"\ufeff1%\r100%\r\n":  "1%\r100%\r\n",
		"a\rb\r":              "a\nb\n",
		"\x00a\x00\r\x00\xe9": "a\né",
	} {
		if got, err := io.ReadAll(Output(iotest.OneByteReader(strings.NewReader(printed)))); err != nil || string(got) != want {
			t.Errorf("%q gave %q, %v", printed, got, err)
		}
	}
}

func TestAStreamsRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	lines := strings.Repeat("a line\n", pieceSize/2)
	for want, source := range map[string]io.Reader{
		"f is binary, not text: line 131073": strings.NewReader(lines + "\x00"),
		"f is over the limit of 1 MiB":       strings.NewReader(lines + lines),
		"cannot read f: unexpected EOF":      io.MultiReader(strings.NewReader(lines), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		if _, err := io.ReadAll(Stream("f", source, 1<<20)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
