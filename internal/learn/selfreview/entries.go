package selfreview

import "strings"

// entry is a list item, a table row, a paragraph, or a heading with the text under it.
type entry struct {
	lines    []string
	listed   bool // it stands where findings are listed
	aside    bool // it stands under a heading such as "Strengths"
	titled   bool // it began with a heading, and takes what follows
	fallback string
}

// splitter cuts a review into entries, a line at a time.
type splitter struct {
	entries []entry
	section entry // what new entries inherit from their heading
	open    bool  // whether the last entry may take more lines
	blank   bool  // whether the last line was empty
}

func entries(text string) []entry {
	var s splitter
	lines := strings.Split(text, "\n")
	lastFence := len(lines) - 1
	for lastFence > 0 && !isFence(lines[lastFence]) {
		lastFence--
	}
	fenced, endsInFence := false, strings.TrimSpace(strings.Join(lines[lastFence+1:], "")) == ""
	for i, raw := range lines {
		line := strings.TrimSpace(raw)
		switch {
		case isFence(line):
			// Agents like to wrap a whole answer in a fence.
			language := strings.TrimLeft(line, "`~")
			wraps := language == "markdown" || len(s.entries) == 0 && (language == "" || endsInFence)
			fenced = !fenced && !wraps && i < lastFence
		case fenced, isRule(line) && line != "":
		case line == "":
			s.blank = true
		case strings.HasPrefix(line, "|") && i+1 < len(lines) && strings.Contains(lines[i+1], "-") && isRule(lines[i+1]): // a table's header
		default:
			s.take(line, raw[0] == ' ' || raw[0] == '\t')
			s.blank = false
		}
	}
	return s.entries
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

func isRule(line string) bool { return strings.Trim(line, "-=*_|: \t") == "" }

func (s *splitter) take(line string, indented bool) {
	p := prosePatterns()
	bare := strings.ReplaceAll(p.item.ReplaceAllString(line, ""), "**", "")
	isItem := p.item.MatchString(line)
	marked := isItem || p.mark.MatchString(line) || p.location.MatchString(bare) || strings.HasPrefix(line, "|")
	heading := p.heading.FindStringSubmatch(line)
	var last *entry
	if s.open {
		last = &s.entries[len(s.entries)-1]
	}
	switch {
	case last != nil && p.field.MatchString(bare):
		last.lines = append(last.lines, bare)
	case heading != nil:
		s.startSection(strings.Join(heading[1:], ""))
	case last != nil && last.continuesWith(marked, indented, s.blank):
		last.lines = append(last.lines, bare)
	default:
		if last != nil && last.titled && len(last.lines) == 1 {
			s.entries = s.entries[:len(s.entries)-1] // the heading only named a group of items
		}
		e := s.section
		e.lines, e.listed = []string{bare}, e.listed || isItem
		s.entries, s.open = append(s.entries, e), true
	}
}

// continuesWith reports whether the next line belongs to the entry. A marked line looks like the start of a finding.
func (e entry) continuesWith(marked, indented, afterBlank bool) bool {
	if marked {
		introduces := len(e.lines) == 1 && strings.HasSuffix(e.lines[0], ":")
		return indented && !introduces
	}
	// A tool prints each finding on one line.
	return indented || e.titled || !afterBlank && !prosePatterns().location.MatchString(e.lines[0])
}

func (s *splitter) startSection(title string) {
	p := prosePatterns()
	title = strings.ReplaceAll(title, "**", "")
	s.open = false
	switch name := strings.Trim(title, "`: "); {
	case p.asideHeading.MatchString(title):
		s.section = entry{aside: true}
	case p.findingsHeading.MatchString(title):
		s.section = entry{listed: true}
	case p.file.FindString(name) == name:
		s.section = entry{listed: true, fallback: name}
	case len(strings.Fields(title)) < 3 || strings.Contains(strings.ToLower(title), "review"):
		s.section = entry{listed: s.section.listed}
	default:
		s.section = entry{listed: s.section.listed}
		s.entries, s.open = append(s.entries, entry{lines: []string{title}, listed: s.section.listed, titled: true}), true
	}
}
