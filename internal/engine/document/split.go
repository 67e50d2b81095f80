package document

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// passageSize is about a long paragraph, in bytes: enough to make sense alone, and little of a brief's budget.
const passageSize = 900

// split cuts a text into passages of whole paragraphs. Each starts with the Markdown headings that it stands under.
func split(text string) []string {
	var s splitter
	fence := ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		level := len(trimmed) - len(strings.TrimLeft(trimmed, "#"))
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
			s.paragraph.WriteString(line)
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			fence = trimmed[:3]
			s.paragraph.WriteString(line)
		case level >= 1 && level <= len(s.headings) && strings.HasPrefix(line[level:], " ") && line[0] == '#' && len(trimmed) <= passageSize/4:
			s.heading(level, strings.TrimSpace(trimmed[level:]))
		case trimmed == "":
			s.endParagraph()
		default:
			s.paragraph.WriteString(line)
		}
	}
	s.heading(1, "")
	return s.passages
}

type splitter struct {
	headings [6]string
	// bare is the level of the last heading while nothing stands under it.
	bare      int
	paragraph strings.Builder
	body      string
	passages  []string
}

func (s *splitter) heading(level int, title string) {
	s.endParagraph()
	// A heading with nothing under it may be the whole statement.
	if s.body != "" || s.bare >= level {
		s.endPassage()
	}
	clear(s.headings[level-1:])
	s.headings[level-1], s.bare = title, level
}

func (s *splitter) endParagraph() {
	paragraph := strings.TrimRight(s.paragraph.String(), " \t\n")
	s.paragraph.Reset()
	for paragraph != "" {
		piece := paragraph[:cut(paragraph)]
		paragraph = strings.TrimLeft(paragraph[len(piece):], " \n")
		if s.body != "" && len(s.body)+len(piece) > passageSize {
			s.endPassage()
		}
		s.body, s.bare = strings.TrimLeft(s.body+"\n"+piece, "\n"), 0
	}
}

func (s *splitter) endPassage() {
	trail := strings.Join(slices.DeleteFunc(slices.Clone(s.headings[:]), func(title string) bool { return title == "" }), " / ")
	if passage := strings.TrimSpace(trail + "\n" + s.body); passage != "" {
		s.passages = append(s.passages, passage)
	}
	s.body = ""
}

// cut returns where a paragraph's first piece ends: at a line's, a sentence's or a word's end if there is one.
func cut(paragraph string) int {
	if len(paragraph) <= passageSize {
		return len(paragraph)
	}
	for _, end := range []string{"\n", ". ", "。", " "} {
		if at := strings.LastIndex(paragraph[:passageSize], end); at > passageSize/3 {
			return at + len(strings.TrimRight(end, " \n"))
		}
	}
	at := passageSize
	for at > passageSize-utf8.UTFMax && !utf8.RuneStart(paragraph[at]) {
		at--
	}
	return at
}
