package faillog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxElement bounds memory: the XML decoder holds an element's text whole.
const maxElement = 16 << 20

var errElementTooLarge = errors.New("one element is over the limit of 16 MiB")

func isJUnit(in *bufio.Reader) bool {
	head, _ := in.Peek(sniffSize) // a short report is no error, and a failed read fails again
	head = bytes.TrimLeft(head, bom+" \t\r\n")
	return hasPrefix(head, "<") && bytes.Contains(head, []byte("<testsuite"))
}

// A testCase is a <testcase> of a JUnit report.
type testCase struct {
	Name     string        `xml:"name,attr"`
	Class    string        `xml:"classname,attr"`
	File     string        `xml:"file,attr"`
	Failures []caseFailure `xml:"failure"`
	Errors   []caseFailure `xml:"error"`
}

type caseFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// readJUnit streams a JUnit XML report, a test case at a time.
func readJUnit(in *bufio.Reader, opts Options) ([]Failure, error) {
	source := &xmlSource{runes: in}
	decoder := xml.NewDecoder(source)
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the source is UTF-8 already
	var found []Failure
	for {
		source.sinceToken = 0
		token, err := decoder.Token()
		var c testCase
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			err = decoder.DecodeElement(&c, &start)
		}
		switch {
		case errors.Is(err, io.EOF):
			return found, nil
		case errors.Is(err, ErrTooLarge), errors.Is(err, ErrNotText):
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("%w: the JUnit report is damaged (%w); pass the job's log instead", ErrNotText, err)
		}
		if problems := append(c.Failures, c.Errors...); len(problems) > 0 && len(found) < maxFailures {
			found = addFailure(found, c.describe(problems[0], opts))
		}
	}
}

func (c *testCase) describe(problem caseFailure, opts Options) Failure {
	name := shown([]byte(c.Name))
	if c.Class != "" && !strings.Contains(c.Name, c.Class) {
		name = shown([]byte(c.Class + "." + c.Name))
	}
	text := problem.Text
	if first, _, _ := strings.Cut(problem.Message, "\n"); !strings.Contains(text, first) {
		text = problem.Message + "\n" + text
	}
	lines := []line{{body: cmp.Or(name, "a test") + " failed"}}
	lines[0].text = lines[0].body
	for raw := range strings.Lines(text) {
		if len(lines) < maxBlock {
			lines = append(lines, newLine([]byte(raw[:min(len(raw), maxRawLine)])))
		}
	}
	b := block{rule: &compiledRule{rule: rule{title: true}}, weight: report, category: TestFailure, rows: span(0, len(lines))}
	if name != "" {
		b.tests = []string{name}
	}
	f := describe(lines, b, opts.Command, opts.Root)
	f.Files = filesIn(append([]string{c.File}, f.Files...), opts.Root)
	if len(f.Lines) > 1 {
		f.Lines = f.Lines[1:] // the first is ours, not the report's
	}
	return f
}

// An xmlSource bounds an element's size, and drops the control characters that test runners write and XML forbids.
type xmlSource struct {
	runes      *bufio.Reader
	sinceToken int
}

func (s *xmlSource) Read(p []byte) (int, error) {
	if s.sinceToken > maxElement {
		return 0, errElementTooLarge
	}
	out := p[:0]
	for len(out)+utf8.UTFMax <= len(p) {
		r, _, err := s.runes.ReadRune()
		if err != nil {
			return len(out), err
		}
		switch {
		case r == escape:
			out, r = append(out, '^'), '['
		case r < ' ' && !unicode.IsSpace(r), r == '\v', r == '\f':
			continue
		}
		out = utf8.AppendRune(out, r)
	}
	s.sinceToken += len(out)
	return len(out), nil
}
