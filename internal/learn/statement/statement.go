// Package statement finds, in a prompt, the sentences in which the user lays down something meant
// to outlast the task: "always…", "never…", "remember that…", "from now on…".
//
// A false find is briefed to every later run, so the rules prefer to miss. Start with [Find].
package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the kind of note that a statement becomes.
type Kind string

// The kinds of statement.
const (
	Constraint Kind = "constraint"
	Preference Kind = "preference"
	Context    Kind = "context"
)

// Statement is one sentence worth keeping.
type Statement struct {
	// Quote is the sentence exactly as the user wrote it.
	Quote string
	// Text is the sentence without its lead-in, such as "ok, remember that".
	Text string
	Kind Kind
	// Leans reports that the sentence needs its conversation ("never do that") or is temporary.
	Leans bool
}

const (
	maxSentence   = 600
	maxStatements = 12
)

// Find returns the statements of a prompt, in order.
func Find(prompt string) []Statement {
	var found []Statement
	specifying := false // the user has asked for something new, which bare rules may only describe
	for _, line := range ownLines(prompt) {
		for _, s := range sentences(line.text) {
			if asksForText(s.plain) {
				return found // what follows describes that text
			}
			if len(s.exact) > maxSentence {
				continue
			}
			if statement, ok := read(s, line.listedRule); ok {
				statement.Leans = statement.Leans || specifying && s.words.startsWith("always|never")
				found = append(found, statement)
			}
			specifying = specifying || s.words.withoutLeadIn().startsWith("write a|write an|create a|create an|implement a|implement an|build a|build an")
			if len(found) == maxStatements {
				return found
			}
		}
	}
	return found
}

// read judges one sentence. A listed rule stands under a line such as "from now on:".
func read(s sentence, listedRule bool) (Statement, bool) {
	body := s.withoutLeadIn()
	if isQuestion(body) || body.words.hasAny(oneOffPhrases) {
		return Statement{}, false
	}
	kept, kind, ok := match(body)
	if !ok && listedRule && len(body.words) >= 2 {
		kept, kind, ok = body, ruleKind(body.words), true
	}
	if !ok {
		return Statement{}, false
	}
	return Statement{Quote: s.exact, Text: tidy(kept.exact), Kind: kind, Leans: leans(kept.words)}, true
}

// match returns the part of the sentence to keep as a note, if any rule knows the sentence.
func match(s sentence) (sentence, Kind, bool) {
	if rest, ok := remembered(s); ok {
		return rest, factKind(rest.words), true
	}
	if kind, ok := otherLanguage(s); ok {
		return s, kind, true
	}
	for _, c := range s.clauses() {
		rest := c.withoutLeadIn()
		if fact, ok := remembered(rest); ok && c.standsAlone {
			return fact, factKind(fact.words), true
		}
		w := rest.words
		isRule := commands(w) || forbidsForGood(w) || prescribes(w) || prefers(w) || namesCustom(w)
		if c.standsAlone && (isRule || w.startsWith(lastingPhrases) && looksAhead(rest)) {
			return rest, ruleKind(w), true
		}
		if isRule {
			return s, ruleKind(s.words), true
		}
	}
	if setsHabit(s) || looksAhead(s) || corrects(s) {
		return s, ruleKind(s.words), true
	}
	return sentence{}, "", false
}

func ruleKind(w words) Kind {
	if w.hasAny("never|ever|must|under no circumstances") {
		return Constraint
	}
	return Preference
}

// factKind keeps a remembered fact out of the standing notes unless it tells how to work.
func factKind(w words) Kind {
	if w.hasAny("always|never|ever|must|prefer|should|we use|i use|don't|do not") {
		return ruleKind(w)
	}
	return Context
}

func tidy(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "**", "")), " ")
	text = strings.TrimRight(text, "?")
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); !isPlainVerbOrLead(word) {
		return text // may be a name such as pnpm, whose case matters
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func isPlainVerbOrLead(word string) bool {
	return oneOf(word, "always|never|don't|do|the|we|i|you|our|my|from|use|when|whenever|in|going|all|every|before|after")
}
