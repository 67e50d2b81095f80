package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"
)

// commandLine returns what the agent typed, without the `bash -lc` that Codex wraps around it.
func commandLine(command gjson.Result) string {
	var words []string
	if command.IsArray() {
		for _, word := range command.Array() {
			words = append(words, word.Str)
		}
	} else {
		words = literalWords(command.Str)
	}
	if n := len(words); n >= 3 && (strings.HasSuffix(words[0], "sh") || strings.HasSuffix(words[0], ".exe")) &&
		slices.Contains([]string{"-lc", "-c", "-Command"}, words[n-2]) {
		return words[n-1]
	}
	return cmp.Or(command.Str, strings.Join(words, " "))
}

// literalWords undoes the quoting of a simple command line, and returns nil for any other.
func literalWords(line string) (words []string) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			return nil
		}
		text, ok := unquote(word.Parts)
		if !ok {
			return nil
		}
		words = append(words, text)
	}
	return words
}

func unquote(parts []syntax.WordPart) (text string, ok bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.Lit:
			text += strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\$`, `$`, "\\`", "`").Replace(part.Value)
		case *syntax.DblQuoted:
			inner, ok := unquote(part.Parts)
			if !ok {
				return "", false
			}
			text += inner
		default:
			return "", false
		}
	}
	return text, true
}
