package selfreview

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

type patterns struct {
	heading, item, mark, field, location, file, lineNumber, severity, colour *regexp.Regexp
	findingsHeading, asideHeading                                            *regexp.Regexp
	clause, exception, clean, lacking, narration, trouble                    *regexp.Regexp
}

var prosePatterns = sync.OnceValue(func() *patterns {
	re := regexp.MustCompile
	const (
		bad = `(?:issues?|problems?|errors?|bugs?|failures?|findings?|concerns?|defects?|regressions?|leaks?|warnings?|vulnerabilit(?:y|ies)|violations?|gaps?|` +
			`dead code|race conditions?|races|blockers?|comments|suggestions|risks?|todos?|unused \w+|missing \w+|duplicat\w+|breaking changes|new \w+|side effects|(?:hard-?coded )?secrets)`
		severity = `(?:critical|blocker|high|major|medium|moderate|low|minor|nit|p[0-3])`
	)
	return &patterns{
		colour:     re(`\x1b\[[\d;]*[mK]`),
		heading:    re(`^#{1,6}\s+(.*?)[\s#]*$|^\*\*([^*]+)\*\*:?$|^([A-Z][\w ]{2,30}):$`),
		item:       re(`^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[ \]\s+)?`),
		mark:       re(`^(?:[✅✓✔❌✗✘⚠🔴🟠🟡🟢]|\*\*[^*]{2,30}(?::\*\*|\*\*:) )`),
		field:      re(`(?i)^(?:(severity|priority|confidence|category|lines?|status)|file|location|where|issue|problem|description|details?|impact|why|fix|suggestion|suggested fix|recommendation):`),
		location:   re(`^\W{0,2}[\w./\\-]+\.[A-Za-z]\w*(?::\d+|\(\d+)`),
		file:       re(`(?:[A-Za-z]:)?[\w.@/\\-]*[\w-]\.[A-Za-z]\w{0,9}\b(:\d+|\(\d+[,)]|#L\d+|\()?`),
		lineNumber: re(`(\.[A-Za-z]\w*)(?:(?::\d+(?:[-–]\d+)?){1,2}|\(\d+(?:,\d+)?\)|#L\d+(?:-L\d+)?)|(\.[A-Za-z]\w*\x60?)(?: \(lines? [\d, –-]+\)|,? lines? \d+(?:[-–]\d+)?)`),
		severity:   re(`(?i)^(?:\d{1,3}[.)]\s+)?[^\w` + "`" + `\pL./]*(?:` + severity + `(?:[\]):]| [-–—|])\s*)|\s*[(\[]` + severity + `[)\]]|^\d{1,3}[.)]\s+`),

		findingsHeading: re(`(?i)^\W*(?:\d+\W+)?(?:(?:code|self|key|potential|remaining|other|` + severity + `)[ -]?)*(?:findings?|issues?|problems?|bugs?|concerns?|warnings?|suggestions?|(?:must|should) fix|` + severity + `)(?: found| priority| severity)?\W*\d*\W*$`),
		asideHeading:    re(`(?i)^\W*(?:summary|overview|strengths?|positives?|what(?:'s| is| looks| went| was done| i)? ?(?:good|well|checked|changed|did)|(?:files|changes)(?: made| reviewed| changed)?|verdict|conclusion|verification|checks? (?:run|performed)|test (?:plan|results))\W*$`),

		clause:    re(`[.!;]\s+|,? (?:but|except(?: that)?|although)\s+|(?i:however),\s+`),
		exception: re(`(?i)\b(?:but|except|however,) \S+ \S+ \S+`),
		clean: re(`(?i)\b(?:no|zero|0|not? any|without(?: any)?|free of) (?:[\w-]+,? ){0,3}` + bad + `\b(?:$|[^ ]| (?:[^hcm]|here))|\bno (?:[\w-]+,? ){1,5}(?:found|detected|identified|noted|observed|needed|required|necessary)\b|` +
			`\bnothing (?:was |else )?(?:found|to \w+|wrong|stands out|of (?:note|concern))|(?:found|see|saw) (?:nothing|none)|(?:did not|didn't|could not|couldn't|don't) (?:find|see|spot)|` +
			`(?:^|: )\W*(?:none|n/a|nothing|ok|pass(?:ed)?|clean|good|yes)(?: found)?\W*$|\blgtm\b|\breview_passed\b|\blooks? (?:\w+ )?(?:good|fine|correct|clean|solid|right)|\ball (?:good|clear)|` +
			`\b(?:tests?|checks?|build|lint\w*) (?:\w+ )?(?:pass(?:es|ed|ing)?|succeed(?:s|ed)?|green)\W*$|(?:^|[^t] )(?:correctly|properly|well)[ -]\w+ed\b|\b(?:is|are) (?:\w+ed )?(?:correct(?:ly)?|properly|fine|clean|sound|adequate|clear|good|thorough|readable|solid)\b|[^s] (?:well|nicely|cleanly)\W*$|ready to (?:merge|ship)|^\W*(?:✅|✓|✔|\[x\])`),
		lacking:   re(`(?i)\bno (?:\w+ )?(?:tests?|validation|handling|checks?|timeouts?|limits?) (?:\w+ )?(?:found|cover|for|on|of|in|exists?)|\b(?:not|n't|never) (?:\w+ ){0,4}(?:correctly|properly|well|cleanly)`),
		narration: re(`(?i)^\W*(?:i(?:'ve| have|'ll| will)? (?:\w+ )?(?:review|check|look|read|ran|run|went|examin|verif)|let me|here(?:'s| is| are)|reviewed|checked|verified|ran |added|updated|implemented|overall)|\b(?:found|are|has) (?:\d+|one|two|three|a few|some|several|the following) (?:\w+ )?` + bad + `\W*$`),
		trouble: re(`(?i)\b(?:not|never|no|cannot|without|missing|lacks?|ignor\w+|unused|unhandled|unchecked|untested|unreachable|unbounded|dead code|leak\w*|race|deadlock|overflow\w*|panic\w*|crash\w*|` +
			`fails?|breaks?|broken|bug|wrong\w*|incorrect\w*|inconsistent|mismatch\w*|duplicat\w+|swallow\w*|los[et]s?|should|must|needs?|forg[eo]t\w*|hard-?coded|injection|unsafe|off[- ]by[- ]one|instead of|twice|stale|dropped|discard\w+|by zero)\b|n't\b|_(?:gap|fixed)\b|^(?:incomplete|suspicious)\w*:|^[❌✗✘⚠🔴🟠]`),
	}
})

func readProse(text, root string) []problem {
	var problems []problem
	text = strings.ReplaceAll(prosePatterns().colour.ReplaceAllString(text, ""), "\u00a0", " ")
	for _, e := range entries(text) {
		if p, ok := e.problem(root); ok {
			problems = append(problems, p)
		}
	}
	return problems
}

func (e entry) problem(root string) (problem, bool) {
	p := prosePatterns()
	quote := strings.Join(e.lines, "\n")
	text := e.text()
	troubled, said := complaint(text)
	located := p.lineNumber.MatchString(quote)
	praised := p.clean.MatchString(text) && !troubled
	faults := troubled || located || e.listed && said >= 4
	if e.aside {
		faults = troubled && located
	}
	if said < 2 || praised || !faults {
		return problem{}, false
	}
	files := filesIn(quote, root)
	if len(files) == 0 && e.fallback != "" {
		files = filesIn(e.fallback, root)
	}
	if root != "" {
		text = strings.ReplaceAll(text, strings.TrimSuffix(root, "/")+"/", "")
	}
	// Without its line number, the same problem is the same note after the code has moved.
	return problem{text: p.lineNumber.ReplaceAllString(text, "$1$2"), quote: quote, files: files}, true
}

// complaint reports whether text names a fault, and how many of its words are neither an all-clear nor narration.
func complaint(text string) (troubled bool, words int) {
	p := prosePatterns()
	cleared, excepts := false, p.exception.MatchString(text)
	for _, clause := range p.clause.Split(strings.ReplaceAll(text, "’", "'"), -1) {
		if p.clean.MatchString(clause) && !p.lacking.MatchString(clause) {
			cleared = true
		} else if !p.narration.MatchString(clause) {
			// What follows "No issues, but" is one, whatever its words.
			troubled = troubled || p.trouble.MatchString(clause) || cleared && excepts
			unspaced := (len(clause) - utf8.RuneCountInString(clause)) / 4 // about two Chinese characters a word
			words += max(len(strings.Fields(p.file.ReplaceAllString(clause, ""))), unspaced)
		}
	}
	return troubled, words
}

// text is the entry on one line, without its ratings.
func (e entry) text() string {
	p := prosePatterns()
	lines, isRow := e.lines, strings.HasPrefix(e.lines[0], "|")
	if isRow {
		lines = slices.DeleteFunc(strings.Split(strings.Trim(lines[0], "| "), "|"), func(cell string) bool {
			return strings.Trim(p.severity.ReplaceAllString(strings.TrimSpace(cell)+":", ""), "0123456789:") == ""
		})
	}
	var words []string
	for i, line := range lines {
		field := p.field.FindStringSubmatch(line)
		if field != nil && field[1] != "" {
			continue
		}
		if len(words) > 0 && (field != nil || i == 1 && e.titled || isRow) {
			words[len(words)-1] = closed(words[len(words)-1], isRow)
		}
		words = append(words, strings.Fields(p.severity.ReplaceAllString(line, ""))...)
	}
	return strings.Join(words, " ")
}

// closed ends a part of an entry with a mark. A cell that ends in a file's name introduces the next.
func closed(word string, inRow bool) string {
	switch {
	case strings.ContainsAny(word[len(word)-1:], ".:;,!?"):
		return word
	case inRow && len(filesIn(word, "")) > 0:
		return word + ":"
	}
	return word + "."
}

// filesIn returns the paths that text names. A dotted word counts with a line number or a source file's extension.
func filesIn(text, root string) []string {
	const extensions = " .go .py .js .jsx .mjs .cjs .ts .tsx .rs .java .kt .c .h .cc .cpp .hpp .cs .rb .php .swift .scala .sh .sql .md .yml .yaml .toml .html .css .vue .proto .tf .json "
	var files []string
	for word := range strings.FieldsSeq(text) {
		match := prosePatterns().file.FindStringSubmatch(word)
		if match == nil || match[1] == "(" || strings.Contains(word, "://") {
			continue
		}
		name := strings.TrimSuffix(match[0], match[1])
		product := strings.EqualFold(name, "node.js") || strings.EqualFold(name, "next.js") || strings.EqualFold(name, "vue.js")
		if match[1] != "" || !product && strings.Contains(extensions, " "+path.Ext(name)+" ") {
			files = addFile(files, name, root)
		}
	}
	return files
}
