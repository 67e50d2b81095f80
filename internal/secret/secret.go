// Package secret masks credentials in text before it is stored or sent anywhere.
//
// Every field of every write passes through it, so its rules are plain scans: linear in the text, with nothing
// to compile and no allocation when there is no secret.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// span is the byte range of one secret.
type span struct{ start, end int }

// Mask replaces each secret in text with [Marker], and counts them. Masking its result changes nothing.
func Mask(text string) (masked string, count int) {
	// Removing one secret can uncover another, so look again until none is left.
	for {
		spans := find(text)
		if len(spans) == 0 {
			return text, count
		}
		var replaced int
		text, replaced = replace(text, spans)
		count += replaced
	}
}

func find(text string) []span {
	spans := findPrivateKeys(nil, text)
	spans = findTokens(spans, text)
	spans = findURLPasswords(spans, text)
	spans = findWebhookURLs(spans, text)
	spans = findAssignments(spans, text)
	return findPhrases(spans, text)
}

// replace puts one marker in place of each group of overlapping spans.
func replace(text string, spans []span) (masked string, count int) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(Marker)
			count++
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String(), count
}
