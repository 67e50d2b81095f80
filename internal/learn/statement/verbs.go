package statement

import (
	"strings"
	"unicode"
)

// Programmers make verbs of anything ("never hardcode", "always memoize"), so a word counts as a
// verb unless its ending or these lists say otherwise.
const (
	functionWords = "the|a|an|this|that|these|those|my|our|your|their|its|his|her|i|you|we|they|he|she|it|there|here|" +
		"all|every|each|any|some|no|none|one|two|both|everything|nothing|something|anything|someone|" +
		"in|on|at|to|of|for|from|with|without|by|about|after|before|when|whenever|while|if|unless|until|since|because|as|than|" +
		"and|or|but|so|not|what|which|who|why|how|is|are|was|were|am|will|would|can|could|should|must|might|may|" +
		"up|down|off|out|over|once|again|too|very|more|less|same|other|new|now|still|ever|always|never"
	adjectives = "happy|glad|good|great|nice|fun|bad|true|false|null|nil|zero|empty|slow|fast|late|ready|available|visible|" +
		"wrong|fine|red|green|blank|stuck|broken|busy|sure|ok|okay|enough|better|best|worse|mind|gonna|wanna"
	pastForms = "seen|been|had|got|gotten|did|done|said|saw|thought|knew|known|heard|felt|found|made|meant|ran|went|gone|came|" +
		"took|taken|gave|given|wrote|written|sent|told|understood|shown|hidden|built|kept|left|lost|broke|chose|began|caught|paid"
)

// isImperative reports whether words begin as a command does.
func isImperative(w words) bool {
	w = w.skip("please|always|never|don't|do not|only|also|ever")
	// In "tests are slow" or "build always fails" the first word is a noun.
	return isVerbPhrase(w) && !w[1:].startsWith("uses|runs|listens|returns|sets|is|are|was|were|has|isn't|doesn't|always|never|should|must|will|fails|failed")
}

// isVerbPhrase reports whether words begin with the bare form of a verb.
func isVerbPhrase(w words) bool {
	for len(w) > 1 && isAdverb(w[0].text) {
		w = w[1:]
	}
	return len(w) > 0 && isBareVerb(w[0].text)
}

func isAdverb(text string) bool {
	return oneOf(text, "just|first") || strings.HasSuffix(text, "ly") && !oneOf(text, "apply|reply|rely|supply|multiply|comply|reapply")
}

func isBareVerb(text string) bool {
	foreign := func(r rune) bool { return r != '-' && !unicode.Is(unicode.Latin, r) }
	if strings.ContainsFunc(text, foreign) || oneOf(text, functionWords) || oneOf(text, adjectives) || oneOf(text, pastForms) {
		return false
	}
	switch {
	case strings.HasPrefix(text, "always-"), strings.HasPrefix(text, "never-"):
		return false
	case strings.HasSuffix(text, "ed"):
		return oneOf(text, "embed|seed|feed|proceed|exceed|speed|shed")
	case strings.HasSuffix(text, "ing"):
		return oneOf(text, "bring|ping|string")
	case strings.HasSuffix(text, "s"):
		return strings.HasSuffix(text, "ss") || oneOf(text, "focus|alias|bias")
	}
	return true
}
