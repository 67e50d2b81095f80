package workspace

import (
	"errors"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/afterword/afterword/internal/suggest"
)

// salvage parses a document without the lines that are not TOML. It returns nothing if there are many.
func salvage(source string) map[string]any {
	const mostBadLines = 20
	lines := strings.Split(source, "\n")
	for range mostBadLines {
		var document map[string]any
		err := toml.Unmarshal([]byte(strings.Join(lines, "\n")), &document)
		if err == nil {
			return document
		}
		decode, placed := errors.AsType[*toml.DecodeError](err)
		if !placed {
			break
		}
		line, _ := decode.Position()
		line = min(line, len(lines))
		for line > 1 && strings.TrimSpace(lines[line-1]) == "" { // a list that is never closed fails at the end
			line--
		}
		lines[max(line, 1)-1] = ""
	}
	return nil
}

// mayTurnHooksOff reports whether a file with mistakes holds anything like enabled = false.
func mayTurnHooksOff(source string) bool {
	return mentionsSetting(source, "enabled", "true") || mentionsSetting(source, "disabled", "false")
}

func mayNameAStore(source string) bool { return mentionsSetting(source, "store", "local") }

// mentionsSetting looks outside comments for a word like key that is not followed by the harmless value.
func mentionsSetting(source, key, harmless string) bool {
	for line := range strings.Lines(strings.ToLower(source)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		for i, word := range words {
			if suggest.Nearest(word, []string{key}) != "" && (i+1 == len(words) || words[i+1] != harmless) {
				return true
			}
		}
	}
	return false
}
