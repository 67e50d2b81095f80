package memfile

import (
	"regexp"
	"strings"
	"sync"
)

// blockMarker matches the comments between which a tool keeps its text: <!-- stack-start --> and <!-- END stack -->.
var blockMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^<!--\s*(?:\S*[-:_ ])?(?:(start|begin)|end)\b.*-->$`)
})

// quietenGenerated keeps out of prompts what a tool's block says only to describe
// the code, which an agent reads better, and fresher, from the code itself.
func (r *reader) quietenGenerated(lines []string) {
	generated, opened := make([]bool, len(lines)+1), 0 // by line number
	for i, line := range lines {
		if !strings.HasPrefix(line, "<!--") {
			continue
		}
		switch m := blockMarker().FindStringSubmatch(strings.TrimSpace(line)); {
		case m == nil || strings.Contains(strings.ToLower(line), "<!-- manual"): // kept for people
		case m[1] != "":
			opened = i + 1
		case opened > 0:
			for ; opened <= i; opened++ {
				generated[opened] = true
			}
			opened = 0
		}
	}
	for i, e := range r.Entries {
		r.Entries[i].Quiet = e.describes && generated[e.First]
	}
}
