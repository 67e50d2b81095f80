package session

import (
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/statement"
	"github.com/afterword/afterword/internal/wire"
)

// OwnWords returns a prompt without any brief in it, and nothing for one that a loop wrote.
func OwnWords(prompt string) string {
	if strings.HasPrefix(strings.TrimSpace(prompt), wire.LoopPrompt) {
		return ""
	}
	return strings.TrimSpace(brief.Strip(prompt))
}

// Statements returns the notes that a user's own words call for.
func Statements(ownWords string) []wire.Finding {
	var findings []wire.Finding
	for _, found := range statement.Find(ownWords) {
		findings = append(findings, wire.Finding{
			Draft:   afterword.Draft{Text: found.Text, Kind: afterword.Kind(found.Kind), Quote: found.Quote},
			Channel: wire.ChannelStatement, Proposed: found.Leans, Lasting: true,
		})
	}
	return findings
}

// Task returns what a prompt says that its session is for. A word such as "hi" or "continue" says nothing.
func Task(ownWords string) string {
	const longestWord = 16 // bytes; in Chinese a whole sentence has no space
	if len(ownWords) <= longestWord && len(strings.Fields(ownWords)) < 2 {
		return ""
	}
	return ownWords
}

// TakesBack reports whether a user's own words may withdraw a rule. It costs little to be wrong: nothing is retired by it.
func TakesBack(ownWords string) bool {
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(ownWords), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	return slices.ContainsFunc([]string{
		"forget what", "forget about", "forget the rule", "forget that", "ignore what i", "disregard", "scratch that", "changed my mind", "take that back",
		"drop the rule", "that rule", "no longer", "anymore", "any more",
	}, func(cue string) bool { return strings.Contains(words, " "+cue+" ") })
}
