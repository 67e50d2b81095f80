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

// nearest returns the candidate that name is most likely a slip for, or "".
func nearest(name string, candidates []string) string {
	best, bestDistance := "", min(len(name)/3+1, 3)+1
	for _, candidate := range candidates {
		if distance := editDistance(strings.ToLower(name), candidate); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
