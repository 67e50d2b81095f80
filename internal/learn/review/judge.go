package review

import (
	"slices"
	"strings"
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
	// A reviewer who stops at a line to state one thing about it wants it changed, whatever the words.
	if len(all) == 1 && bar <= barInline && !all[0].chatter && !all[0].asks && all[0].states() {
		all[0].asks, all[0].score = true, barInline
	}
	all = slices.DeleteFunc(all, func(s sentence) bool { return s.chatter })
	best := -1
	for i, s := range all {
		if (s.asks || bar <= barRequested && s.hasWeight()) && (best < 0 || s.score > all[best].score) {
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
	return verdict{words: words, general: all[best].rule || strings.Count(words, " ") > 2 && !cuePatterns().deictic.MatchString(all[0].folded)}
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
		if s.score > 0 && (c.reason.MatchString(s.folded) || c.hazard.MatchString(s.folded) || c.precedent.MatchString(s.folded)) {
			argued = 1
		}
		unsure = max(unsure, points(s.folded, c.doubt, 1))
	}
	if questions > 1 && !all[best].rule {
		unsure = questions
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
	leans := best > 0 && (cuePatterns().anaphor.MatchString(all[best].folded) || strings.HasPrefix(all[best-1].folded, "what "))
	if leans && !all[best-1].dangles() && take(from-1) {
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
