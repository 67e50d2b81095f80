package faillog

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword/internal/textfile"
)

const (
	escape       = 0x1b
	maxRawLine   = 4 << 10
	maxLine      = 400
	bom          = "\ufeff"
	noBreakSpace = "\u00a0"
)

// A line is one line of a step's output.
type line struct {
	text   string // as a terminal shows it
	body   string // what the rules see: without indentation, or a wrapper's prefix
	indent int
	match  match
}

// wrapperPrefix is what BuildKit, Compose, Turborepo, concurrently and timestampers put before a tool's lines.
var wrapperPrefix = newPattern(`^(?:#\d+ \d+\.\d+ |[\w.-]+[_-]\d+ +\| |[@\w/.-]+:(?:build|test|lint|typecheck)[\w:-]*: |\[\d\] |\[?\d\d:\d\d:\d\d(?:\.\d+)?\]? )`)

func newLine(raw []byte) line {
	text := string(visible(nil, lastDrawn(raw)))
	if strings.HasPrefix(text, `{"Time":`) || strings.HasPrefix(text, `{"ImportPath":`) { // go test -json
		text = string(visible(nil, []byte(gjson.Get(text, "Output").Str)))
	}
	text = strings.ToValidUTF8(string(plainSpaces([]byte(text))), "") // a long line is cut anywhere
	text = textfile.Clip(strings.TrimRightFunc(strings.TrimPrefix(text, "##[error]"), unicode.IsSpace), maxLine)
	inner := text
	if prefix := wrapperPrefix.find(text); prefix != nil {
		inner = text[len(prefix[0]):]
	}
	body := strings.TrimLeftFunc(inner, unicode.IsSpace)
	margin := inner[:len(inner)-len(body)]
	return line{text: text, body: body, indent: len(margin) + 3*strings.Count(margin, "\t")}
}

// plainSpaces undoes the no-break spaces of a log that was copied from a web page.
func plainSpaces(raw []byte) []byte {
	if bytes.IndexByte(raw, noBreakSpace[0]) < 0 {
		return raw
	}
	return bytes.ReplaceAll(raw, []byte(noBreakSpace), []byte(" "))
}

// lastDrawn is what remains of a line that carriage returns have redrawn.
func lastDrawn(raw []byte) []byte {
	for {
		at := bytes.LastIndexByte(raw, '\r')
		if at < 0 || len(bytes.TrimSpace(skipEscapes(raw[at+1:]))) > 0 {
			return raw[at+1:]
		}
		raw = raw[:at]
	}
}

// visible appends raw to dst without escape sequences and control characters.
func visible(dst, raw []byte) []byte {
	for len(raw) > 0 {
		plain := 0
		for plain < len(raw) && (raw[plain] >= ' ' && raw[plain] != '^' && raw[plain] != 0x7f || raw[plain] == '\t') {
			plain++
		}
		dst, raw = append(dst, raw[:plain]...), raw[plain:]
		if n := escapeLen(raw); n > 0 {
			raw = raw[n:]
		} else if len(raw) > 0 {
			if raw[0] == '^' {
				dst = append(dst, '^')
			}
			raw = raw[1:]
		}
	}
	return dst
}

func skipEscapes(raw []byte) []byte {
	for n := escapeLen(raw); n > 0; n = escapeLen(raw) {
		raw = raw[n:]
	}
	return raw
}

// escapeLen measures the escape sequence at the start of raw. gh spells the escape byte "^[".
func escapeLen(raw []byte) int {
	at := 1
	if hasPrefix(raw, "^[[") {
		at = 2
	} else if len(raw) < 2 || raw[0] != escape {
		return 0
	}
	switch raw[at] {
	case '[':
		for at++; at < len(raw) && raw[at] >= ' ' && raw[at] < '@'; {
			at++
		}
	case ']': // a title or a link, closed by a bell or by ESC \
		for at < len(raw) && raw[at] != '\a' && (raw[at] != '\\' || raw[at-1] != escape) {
			at++
		}
	case '(', ')':
		at++
	case '=', '>', '7', '8':
	default:
		return 1
	}
	return min(at+1, len(raw))
}

func hasPrefix(raw []byte, prefix string) bool {
	return len(raw) >= len(prefix) && string(raw[:len(prefix)]) == prefix
}
