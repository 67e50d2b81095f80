package statement

import (
	"strings"
)

// longPrompt is the size above which a prompt is taken to hold pasted text in its middle.
const longPrompt = 4000

// line is a line that the user seems to have written.
type line struct {
	text       string
	listedRule bool
}

// ownLines leaves out code, quotations, markup and whatever follows a line that announces pasted text.
func ownLines(prompt string) []line {
	var (
		lines     []line
		closer    string // ends the fence or element being skipped
		announced bool   // the line before promised pasted text
		underRule bool
	)
	for raw := range strings.Lines(edges(prompt)) {
		text := strings.TrimSpace(raw)
		switch {
		case text == "":
			continue
		case closer != "":
			if strings.Contains(text, closer) {
				closer = ""
			}
			continue
		}
		if end, opens := blockEnd(text); opens {
			closer, announced = end, false
			continue
		}
		item, listed := cutBullet(text)
		if announced {
			return lines // pasted text without a fence has no visible end
		}
		if !listed && isIndented(raw) || looksLikeCode(item) {
			continue
		}
		lines = append(lines, line{item, listed && underRule})
		if !listed {
			underRule = announcesRules(text)
			announced = !underRule && announcesPaste(text)
		}
	}
	return lines
}

// edges keeps the first and last paragraphs of a long prompt, where people write their own words.
func edges(prompt string) string {
	prompt = strings.TrimRight(strings.ReplaceAll(prompt, "\r\n", "\n"), " \n")
	if len(prompt) <= longPrompt {
		return prompt
	}
	first, _, _ := strings.Cut(prompt, "\n\n")
	if len(first) > longPrompt {
		first, _, _ = strings.Cut(first[:longPrompt], "\n")
	}
	last := prompt[strings.LastIndex(prompt, "\n\n")+1:]
	if len(last) > maxSentence || strings.Contains(last, "```") {
		return first
	}
	if strings.Contains(first, "```") {
		return first + "\n```\n" + last
	}
	return first + "\n" + last
}

// blockEnd reports whether a line opens a fence or an element, and what closes it ("" if this line does).
func blockEnd(text string) (string, bool) {
	for _, fence := range []string{"```", "~~~", `"""`} {
		if rest, ok := strings.CutPrefix(text, fence); ok {
			if strings.Contains(rest, fence) {
				return "", true
			}
			return fence, true
		}
	}
	name, rest, ok := strings.Cut(text, ">")
	if !ok || !strings.HasPrefix(name, "<") {
		return "", false
	}
	name, _, _ = strings.Cut(name[1:], " ")
	if end := "</" + name + ">"; !strings.Contains(rest, end) {
		return end, true
	}
	return "", true
}

func cutBullet(text string) (string, bool) {
	mark, rest, ok := strings.Cut(text, " ")
	number := strings.TrimRight(mark, ".)")
	numbered := number != mark && number != "" && strings.Trim(number, "0123456789") == ""
	if ok && (numbered || oneOf(mark, "-|*|•")) {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

func isIndented(raw string) bool {
	return strings.HasPrefix(raw, "\t") || strings.HasPrefix(raw, "    ")
}

func looksLikeCode(text string) bool {
	if text == "" || strings.ContainsAny(text[:1], ">#/+-$@|[{};%") {
		return true
	}
	plain := maskQuotes(text)
	return strings.ContainsAny(plain[len(plain)-1:], "{};") || strings.Contains(plain, "\t") ||
		strings.Contains(plain, " // ") || strings.Contains(plain, " # ") || strings.Contains(plain, "@(")
}

// announcesRules recognises the heading of a list of rules.
func announcesRules(text string) bool {
	w := split(maskQuotes(text))
	if !strings.HasSuffix(text, ":") || len(w) > 12 || w.hasAny(pasteWords+"|"+oneOffPhrases) {
		return false
	}
	return w.hasAny(lastingPhrases+"|remember|ground rules|house rules|my rules|our rules|few rules|some rules|my preferences|our conventions") ||
		len(w) == 1 && w.hasAny("rules|conventions|preferences")
}

const pasteWords = "wrote|says|said|saying|reads|sent|summarise|summarize|translate|proofread|rewrite|rephrase|review|" +
	"explain|here is|here's|here are|following|below|log|logs|output|error|email|message|readme|docs|article|text|" +
	"prompt|comment|ticket|issue|file|snippet|excerpt|contents|transcript|from the|requirements|spec|criteria"

func announcesPaste(text string) bool {
	w := split(maskQuotes(text))
	if !strings.HasSuffix(text, ":") {
		return w.hasAny("pasted|pasting|copied from|the following") || w.hasAny("below") && w.hasAny("is|are|see|read|review|text")
	}
	return w.hasAny(pasteWords) || len(w) > 0 && oneOf(w[len(w)-1].text, "this|these|it")
}

// asksForText recognises a request to write or work on prose, whose own sentences are not the user's rules.
func asksForText(plain string) bool {
	w := split(plain).withoutLeadIn()
	w, _ = w.cut("can you|could you|help me")
	if w.startsWith("translate|summarise|summarize|proofread|rephrase|paraphrase") {
		return true
	}
	return w.startsWith("write|create|draft|compose|generate") && w[:min(len(w), 7)].hasAny(
		"prompt|post|poem|story|essay|email|article|speech|slogan|tweet|letter|song|guide|policy")
}
