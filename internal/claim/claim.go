// Package claim tells when one rule plainly negates another.
package claim

import (
	"slices"
	"strings"
	"unicode"
)

// Claim is what a rule is about and which side it takes. Two rules negate each other when one's
// claim is the other's [Claim.Opposite], so a map finds every such pair in one pass.
type Claim struct {
	subject string
	against bool
}

// Opposite is the claim that negates c.
func (c Claim) Opposite() Claim { return Claim{c.subject, !c.against} }

// Of reduces a rule to its claim: "Use tabs" and "Never use tabs" are opposites, and so are
// "Prefer tabs over spaces" and "Use spaces instead of tabs".
func Of(rule string) Claim {
	var (
		chosen, rejected     []string
		side                 = &chosen
		against, recommended bool
	)
	for _, word := range words(rule) {
		switch {
		case recommended && !against && len(chosen) > 0 && contrasts(word):
			side = &rejected
		case negates(word) || len(chosen) == 0 && (word == "stop" || word == "no"):
			against = true
		case word == "use" || word == "prefer":
			recommended = true
		case !isFiller(word):
			*side = append(*side, stem(word))
		}
	}
	first, second := strings.Join(chosen, " "), strings.Join(rejected, " ")
	switch {
	case first == "":
		return Claim{subject: rule} // about nothing, so nothing negates it
	case second == "":
		return Claim{first, against}
	}
	return Claim{min(first, second) + " / " + max(first, second), first > second}
}

// words keeps inner punctuation, so that os.path and C++ stay what they are.
func words(rule string) []string {
	rule = strings.ReplaceAll(strings.ToLower(rule), "’", "'")
	for _, phrase := range []string{"from now on", "going forward", "in the future"} {
		rule = strings.ReplaceAll(rule, phrase, "")
	}
	all := strings.FieldsFunc(strings.ReplaceAll(rule, "no longer", "not"), unicode.IsSpace)
	for i, word := range all {
		all[i] = strings.Trim(word, ".,;:!`'\"()*")
	}
	return slices.DeleteFunc(all, func(word string) bool { return word == "" })
}

func contrasts(word string) bool {
	return word == "instead" || word == "rather" || word == "over" || word == "not" || word == "never"
}

func negates(word string) bool {
	return word == "never" || word == "not" || word == "dont" || word == "cannot" || word == "avoid" || strings.HasSuffix(word, "n't")
}

func isFiller(word string) bool {
	switch word {
	case "always", "ever", "do", "please", "you", "we", "i", "should", "must", "can", "the", "a", "an", "any", "of", "than",
		"using", "anymore", "again", "actually", "remember", "that":
		return true
	}
	return false
}

// stem makes "squashing commits" and "squash commit" alike. It need only be consistent.
func stem(word string) string {
	if len(word) > 5 {
		word = strings.TrimSuffix(word, "ing")
	}
	if len(word) > 3 {
		word = strings.TrimSuffix(strings.TrimSuffix(word, "s"), "e")
	}
	if last := len(word) - 1; last > 2 && word[last] == word[last-1] && word[last] >= 'a' && word[last] <= 'z' {
		word = word[:last]
	}
	return word
}
