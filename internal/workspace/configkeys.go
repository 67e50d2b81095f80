package workspace

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyLines maps each key of a TOML document, and each table above it, to the line where it first appears.
type keyLines map[string]int

func findKeyLines(source string) keyLines {
	lines := keyLines{}
	var parser unstable.Parser
	parser.Reset([]byte(source))
	var table []string
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		var key []string
		if expression.Kind == unstable.KeyValue {
			key = slices.Clone(table)
		}
		for parts := expression.Key(); parts.Next(); {
			offset := max(counted, int(parts.Node().Raw.Offset))
			line, counted = line+strings.Count(source[counted:offset], "\n"), offset
			key = append(key, string(parts.Node().Data))
			if name := strings.Join(key[:min(len(key), 4)], "\x00"); lines[name] == 0 { // no setting lies deeper
				lines[name] = line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}

// of falls back on the enclosing key, for a key inside an inline table.
func (l keyLines) of(key []string) int {
	for ; len(key) > 0; key = key[:len(key)-1] {
		if line := l[strings.Join(key, "\x00")]; line > 0 {
			return line
		}
	}
	return 1
}
