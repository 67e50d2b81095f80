package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentence is a stretch of a prompt in three forms that share their byte offsets.
type sentence struct {
	exact string
	plain string // with quotations and inline code masked
	words words
}

func newSentence(exact, plain string) sentence {
	start := len(plain) - len(strings.TrimLeft(plain, " \t"))
	end := max(start, len(strings.TrimRight(plain, " \t")))
	return sentence{exact[start:end], plain[start:end], split(plain[start:end])}
}

// sentences cuts a line at its full stops, outside quotations.
func sentences(text string) []sentence {
	plain := maskQuotes(text)
	var all []sentence
	start := 0
	for at, r := range plain {
		end := min(at+utf8.RuneLen(r), len(plain))
		latin := strings.ContainsRune(".!?", r) && strings.HasPrefix(plain[end:], " ") && !runsOn(plain[start:end], plain[end+1:])
		if latin || strings.ContainsRune("。！？", r) {
			all = append(all, newSentence(text[start:end], plain[start:end]))
			start = end
		}
	}
	if start < len(text) {
		all = append(all, newSentence(text[start:], plain[start:]))
	}
	return all
}

// runsOn recognises a dot that belongs to an abbreviation, or to a path as in `git add .` and `go test ./...`.
func runsOn(before, after string) bool {
	word := strings.ToLower(before[strings.LastIndexAny(before, " (")+1:])
	next, _ := utf8.DecodeRuneInString(after)
	isPath := word == "." || word == ".." || strings.HasSuffix(word, "/...") || strings.HasSuffix(word, "/..")
	return oneOf(word, "e.g.|i.e.|vs.|cf.|eg.|ie.") || (isPath || word == "etc.") && !unicode.IsUpper(next)
}

// maskQuotes overwrites quotations and inline code with as many bytes that read as one unknown word.
func maskQuotes(text string) string {
	masked := []byte(text)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		closer := closerOf(r, at == 0 || text[at-1] == ' ')
		length := -1
		if closer != "" {
			length = strings.Index(text[at+size:], closer)
		}
		if length < 0 {
			at += size
			continue
		}
		for end := at + size + length + len(closer); at < end; at++ {
			masked[at] = '0'
		}
	}
	return string(masked)
}

func closerOf(opener rune, startsWord bool) string {
	switch opener {
	case '`', '"':
		return string(opener)
	case '“':
		return "”"
	case '«':
		return "»"
	case '「':
		return "」"
	case '\'':
		if startsWord {
			return "'"
		}
	}
	return ""
}

// from returns the sentence from the first of rest, which are its own last words.
func (s sentence) from(rest words) sentence {
	if len(rest) == 0 {
		return sentence{}
	}
	at := rest[0].at
	for at > 0 && strings.ContainsRune("./~@$-_", rune(s.plain[at-1])) { // part of a name, as in .env
		at--
	}
	return newSentence(s.exact[at:], s.plain[at:])
}

func (s sentence) withoutLeadIn() sentence { return s.from(s.words.withoutLeadIn()) }

// clause is the rest of a sentence from some point. One that stands alone makes sense without
// what came before, unlike the second half of "when in doubt, always ask".
type clause struct {
	sentence
	standsAlone bool
}

// clauses returns the sentence, then its rest from each point at which a new command may begin.
func (s sentence) clauses() []clause {
	all := []clause{{sentence: s}}
	for i := 1; i < len(s.words); i++ {
		head, gap := s.words[:i], s.gapBefore(i)
		labelled := strings.Contains(gap, ":") && (head.hasAny(ruleLabels) || head.startsWith("i|i'm|i've")) && !head.hasAny(pasteWords+"|lint|add|got|get|see")
		joined := strings.ContainsAny(gap, ",;—–(") || strings.Contains(gap, " - ") || oneOf(s.words[i].text, "and|but|so")
		if labelled || joined && opensToCommand(head, s.words[i:]) {
			conditional := head.startsWith("when|if|before|after|for|in|on|while")
			all = append(all, clause{s.from(s.words[i:]), !conditional && (labelled || s.words[i:].startsWith("and|but|also"))})
		}
	}
	return all
}

const ruleLabels = "rule|policy|convention|preference|reminder|thing|note|important|tip|lesson|again|request|told you|last time"

// opensToCommand tells "when in doubt, always ask" from "they retry and always fail".
func opensToCommand(head, rest words) bool {
	if head.hasAny("says|said|saying|wrote|titled|called|named|claims|claim|that it|should|to say") {
		return false
	}
	if rest.startsWith("so we|so you|so that") {
		return false // a purpose, not a rule
	}
	if rest.withoutLeadIn().startsWith("please|you|we|i") || rest.startsWith("please|so") {
		return true
	}
	if rest.startsWith("and|but") {
		return isImperative(head) && !head.startsWith("make|write|create|implement|build|add")
	}
	return !head.startsWith("make|write|create|implement|build|it|they")
}

func (s sentence) gapBefore(i int) string { return s.plain[s.words[i-1].end:s.words[i].at] }

// word is a lower-case word and its place.
type word struct {
	text    string
	at, end int
}

type words []word

// split finds the words of a text. Hyphens, dots and apostrophes inside a word belong to it.
func split(text string) words {
	var all words
	start, end := -1, 0
	flush := func() {
		if start >= 0 {
			all = append(all, word{normal(text[start:end]), start, end})
		}
		start = -1
	}
	for at, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if start < 0 {
				start = at
			}
			end = at + utf8.RuneLen(r)
		case at != end || !strings.ContainsRune("-'’._/", r):
			flush()
		}
	}
	flush()
	return all
}

func normal(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	if text == "dont" {
		return "don't"
	}
	return text
}

// oneOf reports whether text is among the choices, which are separated by "|".
func oneOf(text, choices string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == text {
			return true
		}
	}
	return false
}

// cut removes the first of the phrases, separated by "|", with which the words begin.
func (w words) cut(phrases string) (words, bool) {
	if len(w) == 0 {
		return w, false
	}
next:
	for phrase := range strings.SplitSeq(phrases, "|") {
		if !strings.HasPrefix(phrase, w[0].text) {
			continue
		}
		n := 0
		for part := range strings.SplitSeq(phrase, " ") {
			if n == len(w) || w[n].text != part {
				continue next
			}
			n++
		}
		return w[n:], true
	}
	return w, false
}

func (w words) startsWith(phrases string) bool {
	_, ok := w.cut(phrases)
	return ok
}

// around returns the words before and after the first of the phrases to occur.
func (w words) around(phrases string) (before, after words, ok bool) {
	for i := range w {
		if rest, found := w[i:].cut(phrases); found {
			return w[:i], rest, true
		}
	}
	return nil, nil, false
}

func (w words) hasAny(phrases string) bool {
	_, _, ok := w.around(phrases)
	return ok
}

// skip removes any run of the phrases from the front.
func (w words) skip(phrases string) words {
	for ok := true; ok; {
		w, ok = w.cut(phrases)
	}
	return w
}

func (w words) withoutLeadIn() words {
	return w.skip("ok|okay|oh|also|and|but|so|please|pls|plz|btw|by the way|hey|hi|well|actually|just so you know|just|" +
		"yes|yeah|yep|no no|nope|thanks|thank you|great|good|cool|right|alright|again|seriously|fyi|heads up|ps|p.s|" +
		"important|note to self|reminder|one more thing|finally|lastly|ugh|hmm|sorry|claude|codex|gemini|then|plus|now")
}
