package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/afterword/afterword/internal/cli"
)

func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(pages, "../../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			check(t, path, strings.ReplaceAll(string(text), "\r\n", "\n"))
		})
	}
}

func fences(text, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

var anyID = regexp.MustCompile(`\b[nrp]_[a-z2-7]{11}\b`)

// TestDocSessions runs a page's console blocks in order, in one scratch repository, and compares what they print.
// In the page, … stands for any text, and an id for the one that was printed in its place.
func TestDocSessions(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, _, text string) {
		s, ids := newSandbox(t).with("AFTERWORD_NOW=2027-01-01T12:00:00Z"), map[string]string{}
		steps := regexp.MustCompile(`(?m)^\$ `).Split(strings.Join(fences(text, "console"), ""), -1)
		for _, step := range steps[1:] {
			command, want, _ := strings.Cut(step, "\n")
			command = anyID.ReplaceAllStringFunc(command, func(id string) string { return ids[id] })
			output, err := s.program("sh", "-c", command).CombinedOutput()
			pattern := anyID.ReplaceAllLiteralString(regexp.QuoteMeta(want), "("+anyID.String()+")")
			pattern = strings.NewReplacer("…\n", `(?s:.*\n)?`, "…", `(?s:.*)`).Replace(pattern)
			match := regexp.MustCompile(`\A` + pattern + `\z`).FindStringSubmatch(string(output))
			if match == nil || err != nil && !strings.HasPrefix(want, "afterword: ") {
				t.Fatalf("$ %s\nended with %v and printed:\n%s\nbut the page says:\n%s", command, err, output, want)
			}
			for i, id := range anyID.FindAllString(want, -1) {
				ids[id] = match[i+1]
			}
		}
	})
}

// TestDocCommands checks the commands and flags in sh blocks, which need agents, servers or files that a test lacks.
func TestDocCommands(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range fences(text, "sh") {
			script, err := syntax.NewParser().Parse(strings.NewReader(block), "")
			if err != nil {
				t.Errorf("%v in:\n%s", err, block)
				continue
			}
			syntax.Walk(script, func(node syntax.Node) bool {
				if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "afterword" {
					if err := parses(call.Args[1:]); err != nil {
						t.Errorf("line %d of this block: %v\n%s", call.Pos().Line(), err, block)
					}
				}
				return true
			})
		}
	})
}

func parses(words []*syntax.Word) error {
	args := make([]string, len(words))
	for i, word := range words {
		if args[i] = word.Lit(); args[i] == "" {
			args[i] = "1" // quoted or expanded: fit for any flag
		}
	}
	root := cli.Root()
	root.InitDefaultCompletionCmd()
	command, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return fmt.Errorf("%s: %w", command.CommandPath(), err)
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestDocLinks(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, path, text string) {
		prose := regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("the link %s leads nowhere", link[1])
			} else if link[2] != "" && !hasHeading(target, link[2][1:]) {
				t.Errorf("%s has no heading %s", target, link[2])
			}
		}
	})
}

func hasHeading(path, fragment string) bool {
	page, _ := os.ReadFile(path)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*?)\r?$`).FindAllStringSubmatch(string(page), -1) {
		if strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == fragment {
			return true
		}
	}
	return false
}
