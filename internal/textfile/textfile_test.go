package textfile

import (
	"strings"
	"testing"
)

func TestEveryFormReadsAsTheCleanOneAndIsWrittenBack(t *testing.T) {
	for name, saved := range map[string]string{
		"clean":          "é\nb\n",
		"bom":            "\xef\xbb\xbfé\nb\n",
		"crlf":           "é\r\nb\r\n",
		"cr":             "é\rb\r",
		"windows-1252":   "\xe9\r\nb\r\n",
		"utf-16le":       "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00",
		"utf-16be":       "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
		"utf-16, no bom": "\xe9\x00\n\x00b\x00\n\x00",
	} {
		text, format, err := Decode(name, []byte(saved))
		if err != nil || text != "é\nb\n" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
		if again := format.BOM + string(format.Encode(text)); again != saved {
			t.Errorf("%s: written back as %q", name, again)
		}
		if kept := format.KeepLines([]byte(saved), func(line int) bool { return line == 2 }); string(kept) != format.BOM+string(format.Encode("b\n")) {
			t.Errorf("%s: its second line is %q", name, kept)
		}
	}
}

func TestOneDamagedByteLeavesTheRestAlone(t *testing.T) {
	if text, _, _ := Decode("f", []byte("缓存 \xe7")); text != "缓存 \uFFFD" {
		t.Errorf("got %q", text)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for input, want := range map[string]string{"a\r\x00b": "f is binary, not text: line 2", strings.Repeat("x", 2049): "limit of 2 KiB"} {
		if _, _, err := ReadFrom("f", strings.NewReader(input), 2048); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
