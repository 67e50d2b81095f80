package transcript

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword/internal/textfile"
)

// ErrUnrecognized means that the input holds nothing that a known agent wrote as JSON.
var ErrUnrecognized = errors.New("not a transcript or the JSON output of Claude Code, Codex or Gemini CLI")

// ErrIncomplete is the [ErrUnrecognized] of input that is empty, or that breaks off inside its only object.
var ErrIncomplete = fmt.Errorf("empty, half-written or broken JSON, so %w", ErrUnrecognized)

// A format folds one agent's rows into a session.
type format interface {
	row(row gjson.Result, at time.Time)
	spend() Spend
}

// Read reads a transcript or headless output to its end.
func Read(r io.Reader) (*Session, error) {
	p := newParser()
	if err := p.read(r); err != nil {
		return nil, err
	}
	return p.result()
}

// ReadFile is [Read] for a file. It adds the usage of Claude Code's subagents, which is kept in files of their own.
func ReadFile(path string) (*Session, error) {
	p := newParser()
	if err := p.readFile(path); err != nil {
		return nil, err
	}
	if c, ok := p.format.(*claude); ok {
		c.addSubagents(path)
	}
	session, err := p.result()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return session, nil
}

type parser struct {
	session *Session
	format  format
	// foreign is set by any input that is not the start of an object.
	foreign bool
}

func newParser() *parser { return &parser{session: newSession()} }

func (p *parser) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return p.read(file)
}

// read finds the JSON values in r: one a line, or one indented over many lines, amid any other output.
func (p *parser) read(r io.Reader) error {
	lines := bufio.NewReaderSize(textfile.Output(r), 64<<10)
	var indented strings.Builder
	for {
		raw, err := readLine(lines)
		switch line := strings.TrimRight(raw, " \t\r\n"); {
		case line == "{" || line == "[":
			p.value(indented.String())
			indented.Reset()
			indented.WriteString(line)
		case indented.Len() > 0 && !strings.HasPrefix(line, "{"):
			indented.WriteString(line)
			if line == "}" || line == "]" || indented.Len() > maxLine {
				p.value(indented.String())
				indented.Reset()
			}
		default:
			p.value(line)
		}
		if errors.Is(err, io.EOF) {
			p.value(indented.String())
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// maxLine is far above any real row. A longer line is cut, and so read as a damaged one, in bounded memory.
const maxLine = 64 << 20

func readLine(lines *bufio.Reader) (string, error) {
	var line strings.Builder
	for {
		piece, err := lines.ReadSlice('\n')
		line.Write(piece[:min(len(piece), maxLine-line.Len())])
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.String(), err
		}
	}
}

func (p *parser) value(text string) {
	if text == "" {
		return
	}
	valid := gjson.Valid(text)
	p.foreign = p.foreign || valid || text[0] != '{'
	if !valid {
		p.session.Skipped++
		return
	}
	for _, row := range gjson.Parse(text).Array() {
		p.row(row)
	}
}

func (p *parser) row(row gjson.Result) {
	if id := cmp.Or(row.Get("session_id").Str, row.Get("thread_id").Str); id != "" && p.session.ID != "" && id != p.session.ID {
		p.nextSession(row)
	}
	s := p.session
	if p.format == nil {
		if p.format = detect(row, s); p.format == nil {
			return
		}
	}
	at := timeOf(row)
	if !at.IsZero() && (s.Started.IsZero() || at.Before(s.Started)) {
		s.Started = at
	}
	if at.After(s.Ended) {
		s.Ended = at
	}
	p.format.row(row, at)
}

// nextSession closes the session so far if row opens the headless output of another.
func (p *parser) nextSession(row gjson.Result) {
	last, next := p.session, newSession()
	format := detect(row, next)
	if format == nil {
		return
	}
	last.finish(p.format.spend())
	next.Events, next.Skipped, next.Unreadable, next.Others = last.Events, last.Skipped, last.Unreadable, append(last.Others, last)
	last.Events, last.Others = nil, nil
	p.session, p.format = next, format
}

// detect picks the format from the first row that only one agent could have written.
func detect(row gjson.Result, s *Session) format {
	kind := row.Get("type").Str
	has := func(path string) bool { return row.Get(path).Exists() }
	switch {
	case kind == "thread.started", kind == "turn.completed", kind != "" && has("payload") && has("timestamp"):
		return newCodex(s)
	case has("projectHash"), kind == "gemini", kind == "init" && has("session_id"), has("stats.models"),
		kind == "" && has("session_id") && has("error.message"):
		return newGemini(s)
	case kind != "" && (has("sessionId") || has("session_id")), kind == "result" && has("total_cost_usd"),
		kind == "assistant" && has("message.usage"):
		return newClaude(s)
	}
	return nil
}

func (p *parser) result() (*Session, error) {
	if p.format == nil && !p.foreign {
		return nil, ErrIncomplete
	}
	if p.format == nil {
		return nil, ErrUnrecognized
	}
	p.session.finish(p.format.spend())
	return p.session, nil
}

func timeOf(row gjson.Result) time.Time {
	at, err := time.Parse(time.RFC3339, row.Get("timestamp").Str)
	if err != nil {
		return time.Time{}
	}
	return at.UTC()
}

// textOf returns content that is either a string or a list of parts with text.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str; text != "" && !part.Get("thought").Bool() {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// withoutBlocks removes each <tag>…</tag>, and the rest of the text after one that is never closed.
func withoutBlocks(text, tag string) string {
	var kept strings.Builder
	for text != "" {
		before, block, _ := strings.Cut(text, "<"+tag+">")
		kept.WriteString(before)
		_, text, _ = strings.Cut(block, "</"+tag+">")
	}
	return strings.TrimSpace(kept.String())
}
