package review

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// sentence is one sentence of a remark, with what it is worth on a later task.
type sentence struct {
	text    string
	folded  string // the form that cues match
	score   int
	asks    bool // it asks for a change, states a rule or names a hazard
	rule    bool
	chatter bool
	item    bool // it opens a list item
}

func fold(text string) string {
	c := cuePatterns()
	text = c.identifier.ReplaceAllString(markupPatterns().code.ReplaceAllString(text, "§"), "§")
	text = strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	return strings.ReplaceAll(text, "i must have ", "i have ") // a guess, and no rule
}

func points(text string, cue *regexp.Regexp, worth int) int {
	if cue.MatchString(text) {
		return worth
	}
	return 0
}

func weigh(text string) sentence {
	c := cuePatterns()
	s := sentence{text: text, folded: fold(text)}
	if isForeign(s.folded) {
		return weighForeign(s)
	}
	t := s.folded
	question := isOpenQuestion(t)
	request, hazard := requestStrength(t), points(t, c.hazard, 3)
	s.rule = !question && (c.rule.MatchString(asStatement(t)) || isTerseRule(t))
	if c.cured.MatchString(t) {
		request, hazard = min(request, 1), 0
	}
	polite := c.chatter.MatchString(t) || c.praise.MatchString(t)
	asks := s.rule || request > 0 || hazard > 0
	if s.chatter = polite && (!asks || !c.earnest.MatchString(t)); s.chatter {
		return s
	}
	s.asks = asks
	s.score = max(request, hazard) + min(request, hazard, 1) +
		points(t, c.alternative, 2) + points(t, c.precedent, 1) + points(t, c.practice, 1) + points(t, c.reason, 1)
	if s.rule {
		s.score = max(s.score, 1) + 3
	} else if !isHabit(t) {
		s.score -= points(t, c.wording, 3) + points(t, c.tidying, 2)
	}
	s.score -= points(t, c.doubt, 2) + points(t, c.patch, 2)
	if question && !strings.Contains(t, " you ") {
		s.score--
	}
	if said := substance(t); said == 0 || said == 1 && hazard == 0 && (!s.rule || c.local.MatchString(t)) {
		s.score -= 3
	}
	return s
}

// asStatement lets "Don't we use…?" state a rule, and keeps "Can we use…?" and "Never mind" from doing so.
func asStatement(folded string) string {
	folded = cuePatterns().idiom.ReplaceAllString(folded, "…")
	return strings.NewReplacer("don't we ", "we ", "can we ", "can ", "can't we ", "can ", "could we ", "can ", "should we ", "should ").Replace(folded)
}

// isTerseRule recognises a rule by its shape alone: "Cents, not floats", "No magic numbers", "Named exports only".
func isTerseRule(folded string) bool {
	c := cuePatterns()
	return c.terse.MatchString(folded) && !slices.ContainsFunc([]*regexp.Regexp{c.local, c.wording, c.tidying, c.patch}, func(cue *regexp.Regexp) bool {
		return cue.MatchString(folded)
	})
}

// isHabit recognises a request for every occasion of a kind. It outlasts the patch even if it is about wording or tidying.
func isHabit(folded string) bool {
	c := cuePatterns()
	return c.occasion.MatchString(folded) && !c.deictic.MatchString(folded)
}

// isOpenQuestion tells a question from a point that is only put as one, as in "Don't we always…?".
func isOpenQuestion(folded string) bool {
	return strings.HasSuffix(folded, "?") && !makesPoint(folded)
}

// makesPoint holds for a question that expects a yes, or that raises a matter of practice: "Should this take the lock?".
func makesPoint(folded string) bool {
	c := cuePatterns()
	return c.leading.MatchString(folded) || c.probing.MatchString(folded) && c.practice.MatchString(folded)
}

// states reports whether the sentence says how the code is or must be.
func (s sentence) states() bool {
	return s.score >= 0 && !isForeign(s.folded) && !strings.Contains(s.folded, "?") && s.hasWeight()
}

// hasWeight reports whether the sentence is about something, and is not said in passing.
func (s sentence) hasWeight() bool {
	c := cuePatterns()
	return substance(s.folded) >= 3 && !c.passing.MatchString(s.folded) && !c.idiom.MatchString(s.folded)
}

// requestStrength is 3 for a plain request, 2 if it is softened, 1 for a suggestion and 0 for anything else.
func requestStrength(folded string) int {
	c := cuePatterns()
	switch {
	case c.firm.MatchString(folded), c.imperative.MatchString(folded), c.verbFirst.MatchString(folded) && !opensWithoutVerb(folded):
		return 3 - points(folded, c.opinion, 1)
	case makesPoint(folded):
		return 2
	case c.hedged.MatchString(folded):
		return 1
	}
	return 0
}

// opensWithoutVerb keeps "Is the…" and "Since the…" from being read as a command like "Flush the…".
func opensWithoutVerb(folded string) bool {
	first, _, _ := strings.Cut(folded, " ")
	const others = " is are was were does do did has have can could will would if when since as for in on at with from to of by and but or so then also " +
		"maybe perhaps why what how where isn't not now here all both just only after before while because given like note see same about without "
	inflected := len(first) > 4 && (strings.HasSuffix(first, "ing") || strings.HasSuffix(first, "ly") || strings.HasSuffix(first, "ed"))
	return inflected || strings.Contains(others, " "+first+" ")
}

// substance counts the words that could tell a later reader what the sentence is about.
func substance(folded string) int {
	const empty = " this that these those here there please should could would need needs have also maybe just think with from into them " +
		"change changed update updated adjusted accordingly well same thing instead something missing make sure the and you for not too can fix use add " +
		"line remove its let's don't was are one all now "
	c, count := cuePatterns(), 0
	for _, word := range strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) && r != '§' && r != '\'' }) {
		switch {
		case word == "§" && (c.alternative.MatchString(folded) || c.rule.MatchString(folded)), c.practice.MatchString(word):
			count += 2
		case word == "§", len(word) > 2 && !strings.Contains(empty, " "+word+" "):
			count++
		}
	}
	return count
}

func isForeign(folded string) bool {
	c := cuePatterns()
	latin, other := 0, 0
	for _, r := range folded {
		if unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) {
			other++
		}
	}
	return other*4 > latin || len(c.foreign.FindAllString(folded, 2)) > len(c.english.FindAllString(folded, 2))
}

// weighForeign judges a language that the cues cannot read: a statement of some length counts as a request.
func weighForeign(s sentence) sentence {
	const shortest = 30 // bytes, so about five words or ten Chinese characters
	s.chatter = cuePatterns().foreignChatter.MatchString(s.folded)
	if !s.chatter && len(s.text) >= shortest && !strings.HasSuffix(s.text, "?") && !strings.HasSuffix(s.text, "？") {
		s.asks, s.score = true, barInline
	}
	return s
}
