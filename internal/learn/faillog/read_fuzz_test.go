package faillog

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// This covers what lies before Explain: gzip, UTF-16, line ends and JUnit XML.
func FuzzReadAnyForm(f *testing.F) {
	const junit = `<?xml version="1.0"?><testsuite><testcase classname="a.B" name="c" file="a.py"><failure message="no">at a.py:3</failure></testcase></testsuite>`
	for _, seed := range []string{junit, gzipped(compileError), "\xff\xfee\x00r\x00r\x00o\x00r\x00:\x00 \x00x\x00\r\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, log string) {
		failures, _ := read(strings.NewReader(log), Options{}, 1<<20)
		for _, failure := range failures {
			if failure.Summary == "" || len(failure.Summary) > maxSummary || !utf8.ValidString(failure.Summary+strings.Join(failure.Lines, "\n")) {
				t.Fatalf("got %#v", failure)
			}
		}
	})
}
