package review

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/afterword/afterword/internal/textfile"
)

// The score that a remark needs. The less a reviewer stood behind it, the more it must show.
const (
	barRequested = 1 // in a review that requests changes
	barInline    = 3
	barAside     = 4 // in an approval, a mere comment or the conversation
)

const (
	maxWords     = 480 // bytes of a reviewer's words in one note
	maxExcerpt   = 4   // sentences in one note
	maxSentences = 60  // read from one remark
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
	return strings.ToLower(strings.ReplaceAll(text, "’", "'"))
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
	question := strings.HasSuffix(t, "?")
	s.rule = c.rule.MatchString(t) && !question
	request, hazard := requestStrength(t), points(t, c.hazard, 3)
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
	} else {
		s.score -= points(t, c.wording, 3) + points(t, c.tidying, 2)
	}
	s.score -= points(t, c.doubt, 2) + points(t, c.patch, 2)
	if question && !strings.Contains(t, " you ") {
		s.score--
	}
	if substance(t) < 2 {
		s.score -= 3
	}
	return s
}

// requestStrength is 3 for a plain request, 2 if it is softened, 1 for a suggestion and 0 for anything else.
func requestStrength(folded string) int {
	c := cuePatterns()
	switch {
	case c.firm.MatchString(folded), c.imperative.MatchString(folded), c.verbFirst.MatchString(folded) && !opensWithoutVerb(folded):
		return 3 - points(folded, c.opinion, 1)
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
		"its let's don't was are one all now "
	count := 0
	for _, word := range strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) && r != '§' && r != '\'' }) {
		switch {
		case word == "§" && cuePatterns().alternative.MatchString(folded):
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

// verdict is what a remark is worth keeping of.
type verdict struct {
	words   string // empty if nothing is
	general bool   // the words stand without the code that they were written beside
	why     string // the reason for keeping nothing
}

// judge picks the strongest sentence and the neighbours that it needs, if it reaches the bar.
func judge(prose []paragraph, bar int) verdict {
	var all []sentence
	for _, p := range prose {
		for i, text := range sentences(p.text) {
			if len(all) < maxSentences {
				s := weigh(text)
				s.item = p.item && i == 0
				all = append(all, s)
			}
		}
	}
	all = slices.DeleteFunc(all, func(s sentence) bool { return s.chatter })
	best := -1
	for i, s := range all {
		if (s.asks || bar <= barRequested && substance(s.folded) >= 3) && (best < 0 || s.score > all[best].score) {
			best = i
		}
	}
	switch {
	case best < 0:
		return verdict{why: SkipNoRequest}
	case all[best].score+support(all, best, bar) < bar:
		return verdict{why: SkipOneOff}
	}
	words := excerpt(all, best)
	return verdict{words: words, general: all[best].rule || !cuePatterns().deictic.MatchString(all[0].folded)}
}

// support is what the rest of a remark adds to its best sentence, or takes from it.
func support(all []sentence, best, bar int) int {
	c := cuePatterns()
	if !all[best].asks && bar <= barRequested && !strings.HasSuffix(all[best].text, "?") {
		return 1 // a plain statement, given as the reason for blocking a change
	}
	if best > 0 && strings.HasPrefix(all[best].folded, "consider ") && strings.Contains(all[0].folded, "§") {
		return 2 // a diagnosis, then its cure
	}
	argued, unsure, questions := 0, 0, 0
	for i, s := range all {
		if strings.Contains(s.folded, "?") {
			questions++
		}
		if i == best {
			continue
		}
		if s.score > 0 && (c.reason.MatchString(s.folded) || c.hazard.MatchString(s.folded)) {
			argued = 1
		}
		unsure = max(unsure, points(s.folded, c.doubt, 1))
	}
	if questions > 1 && !all[best].rule {
		unsure = 2
	}
	return argued - unsure
}

// excerpt grows a passage around the best sentence. It leaves out nothing in between but chatter, so as to keep the reviewer's meaning.
func excerpt(all []sentence, best int) string {
	from, to, size := best, best+1, len(all[best].text)
	take := func(i int) bool {
		if i < 0 || i >= len(all) || size+len(all[i].text) >= maxWords || to-from == maxExcerpt {
			return false
		}
		size += len(all[i].text) + 1
		return true
	}
	if best > 0 && !all[best-1].dangles() && cuePatterns().anaphor.MatchString(all[best].folded) && take(from-1) {
		from--
	}
	for to < len(all) && all[to].score >= 0 && !all[to].dangles() && (!all[to-1].dangles() || all[to].item) && take(to) {
		to++
	}
	for from > 0 && all[from-1].score >= 0 && !all[from-1].dangles() && take(from-1) {
		from--
	}
	return textfile.Clip(strings.TrimRight(join(all[from:to]), ":："), maxWords)
}

// dangles reports whether the sentence introduces code or a list.
func (s sentence) dangles() bool {
	return strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "：")
}

// join puts sentences on one line, with a mark where only a line break stood between two.
func join(all []sentence) string {
	text := all[0].text
	for i, s := range all[1:] {
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `)"*`))
		switch {
		case strings.ContainsRune(".?!:;,。！？：", last):
		case s.item && !all[i].item:
			text += ":"
		case s.item:
			text += ";"
		default:
			text += "."
		}
		text += " " + s.text
	}
	return text
}
