package textfile

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzDecodeGivesCleanTextThatCanBeWrittenBack(f *testing.F) {
	for _, seed := range []string{"a\r\nb\n", "\xef\xbb\xbfcafé\r", "\xff\xfea\x00\r\x00\n\x00", "\xfe\xff\xd8\x3d", "caf\xe9", "\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if printed, err := io.ReadAll(Output(bytes.NewReader(data))); err != nil || !utf8.Valid(printed) {
			t.Fatalf("as output it is %q, %v", printed, err)
		}
		text, format, err := Decode("file", data)
		if err != nil {
			return
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Fatalf("%q is not clean", text)
		}
		// Without a BOM the encoding is a guess, and a character that it lacks is lost.
		if format.BOM == "" {
			return
		}
		if again, _, err := Decode("file", append([]byte(format.BOM), format.Encode(text)...)); err != nil || again != text {
			t.Fatalf("%q came back as %q, %v", text, again, err)
		}
	})
}
