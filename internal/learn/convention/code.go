package convention

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

const maxSource = 256 << 10

// codeHabits reads a sample of each language's code and tests, as they are in the working tree.
func (r *repository) codeHabits(ctx context.Context) ([]convention, error) {
	root, err := os.OpenRoot(r.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	var found []convention
	all := habits()
	for _, tests := range []bool{false, true} {
		samples := r.samples(func(f file) string {
			return answerIf(tests && f.testName != "" || !tests && !f.inTests && !f.isConfig(), f.language)
		})
		for _, language := range sortedKeys(samples) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !tests && r.isMarginal(language) {
				continue
			}
			s := samples[language]
			sources := readSources(root, s.files)
			for _, h := range all {
				if h.tests == tests && slices.Contains(h.languages, language) {
					found = append(found, h.ask(language, sources, s)...)
				}
			}
			if !tests {
				found = append(found, licenceHeader(language, sources, s)...)
			}
		}
	}
	return found, nil
}

// isMarginal reports whether a language is only that of a few scripts, whose habits are not the project's.
func (r *repository) isMarginal(language string) bool {
	counts, most := map[string]int{}, 0
	for _, f := range r.files {
		if f.language != "" {
			counts[f.language]++
			most = max(most, counts[f.language])
		}
	}
	return language != "shell" && counts[language]*10 < most
}

// readSources skips what cannot be read, and what nobody wrote by hand.
func readSources(root *os.Root, files []file) []string {
	var sources []string
	for _, f := range files {
		if info, err := root.Lstat(f.path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSource {
			continue
		}
		data, err := root.ReadFile(f.path)
		if err != nil {
			continue
		}
		text, _, err := textfile.Decode(f.path, data)
		if err == nil && strings.TrimSpace(text) != "" && !strings.Contains(head(text), "DO NOT EDIT") && !strings.Contains(head(text), "@generated") {
			sources = append(sources, text)
		}
	}
	return sources
}

func head(source string) string { return source[:min(len(source), 400)] }

func (h habit) ask(language string, sources []string, s sample) []convention {
	var rules poll
	for _, source := range sources {
		most, rule := 0, ""
		for _, way := range h.ways {
			if uses := len(way.pattern.FindAllStringIndex(source, -1)); uses > most {
				most, rule = uses, way.rule
			}
		}
		if most > 0 {
			rules.add(rule)
		}
	}
	rule, ok := rules.winner()
	if !ok {
		return nil
	}
	return []convention{{key: h.key + ":" + language, kind: h.kind, rule: strings.Replace(rule, "%s", language, 1), support: rules.support(rule, s.read()),
		trigger: s.beforeEdit()}}
}

// beforeEdit brings a habit up when a file like the sample's is edited, since few tasks mention it.
func (s sample) beforeEdit() afterword.Trigger {
	var names []string
	for _, f := range s.files {
		names = append(names, cmp.Or(f.testName, "*")+f.ext)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 1 {
		return afterword.Trigger{WhenFile: "**/" + names[0]}
	}
	return afterword.Trigger{WhenFile: "**/{" + strings.Join(names, ",") + "}"}
}

// read names the files whose contents were read, which are not all that there are.
func (s sample) read() string { return s.of("files") + answerIf(len(s.files) == maxSample, " sampled") }

// licenceHeader does not copy the header: a clone's text must not write itself into a prompt.
func licenceHeader(language string, sources []string, s sample) []convention {
	notice := regexp.MustCompile(`(?i)SPDX-License-Identifier|copyright|licensed (?:under|to)`)
	var headers poll
	for _, source := range sources {
		headers.add(answerIf(notice.MatchString(head(source)), "yes"))
	}
	yes, ok := headers.winner()
	if !ok {
		return nil
	}
	return []convention{{key: "licence-header:" + language, kind: typeCode, support: headers.support(yes, s.read()), trigger: s.beforeEdit(),
		rule: fmt.Sprintf("Start a new %s file or module with the copyright and license header of its neighbours", language)}}
}
