package brief

import (
	"regexp"
	"strings"
	"sync"
)

var entryStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[n_[a-z2-7]{11}\] [a-z, ]+, \d{4}-\d\d-\d\d, |\[document:[^\]\n]+\] version \d`)
})

// Echoes reports whether text holds an entry of a brief.
func Echoes(text string) bool {
	return (strings.Contains(text, "[n_") || strings.Contains(text, "[document:")) && entryStart().MatchString(text)
}

// wakeEntry matches a journal line or a message of a wake, and wakeFrame the lines around them.
var (
	wakeEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^- (journal|p\d message)#\d+ \d{4}-\d\d-\d\d \d\d:\d\d `)
	})
	wakeFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^## (Journal \(|Inbox \(|Active campaigns \(|Current lessons$)|^- (none$|\(\d+ more: |.+ \(campaign#\d+\): )`)
	})
)

// Strip removes the lines of any brief or wake from a prompt, a transcript or a log, so that nothing is learned from them.
func Strip(text string) string {
	if !strings.Contains(text, "Afterword") && !Echoes(text) && !mayHoldWakeEntry(text) {
		return text
	}
	var kept strings.Builder
	inEntry, woken := false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		inEntry = Echoes(line) || mayHoldWakeEntry(line) && wakeEntry().MatchString(trimmed) ||
			inEntry && strings.HasPrefix(trimmed, strings.TrimSpace(continuation))
		wakes := strings.Contains(trimmed, "# Afterword wake: ")
		woken = woken || wakes
		if !inEntry && !wakes && !framesBrief(trimmed) && (!woken || !wakeFrame().MatchString(trimmed)) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func mayHoldWakeEntry(text string) bool {
	return strings.Contains(text, "- journal#") || strings.Contains(text, " message#")
}

func framesBrief(line string) bool {
	heading := "\n" + line + "\n"
	return strings.HasSuffix(heading, title) || heading == standingHeading || heading == taskHeading || heading == passageHeading ||
		strings.HasPrefix(line, omittedPrefix)
}
