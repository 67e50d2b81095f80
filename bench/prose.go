package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	shortestPassage = 15
	longestPassage  = 40
)

// goComments returns distinct passages from the comments of Go's own source: real technical
// prose, of which everyone who can build this project has plenty.
func goComments(ctx context.Context) ([]string, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find Go's source: %w", err)
	}
	found := map[string]bool{}
	source := filepath.Join(strings.TrimSpace(string(root)), "src") + string(filepath.Separator) // the separator follows a link
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".go" {
			return err
		}
		content, err := os.ReadFile(path)
		for _, passage := range commentPassages(string(content)) {
			found[passage] = true
		}
		return err
	})
	if err == nil && len(found) == 0 {
		err = errors.New("found no comments in Go's source")
	}
	return slices.Sorted(maps.Keys(found)), err
}

func commentPassages(source string) (passages []string) {
	var block []string
	for line := range strings.Lines(source) {
		if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok {
			block = append(block, strings.FieldsFunc(comment, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })...)
			continue
		}
		for words := range slices.Chunk(block, longestPassage) {
			if len(words) >= shortestPassage && !slices.Contains(block, "Copyright") {
				passages = append(passages, strings.Join(words, " "))
			}
		}
		block = block[:0]
	}
	return passages
}

// sample returns count passages in a fixed random order. When they run out, it joins halves of two.
func sample(passages []string, count int) []string {
	random := rand.New(rand.NewPCG(1, 1))
	texts := slices.Clone(passages)
	random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	for len(texts) < count {
		head, tail := strings.Fields(passages[random.IntN(len(passages))]), strings.Fields(passages[random.IntN(len(passages))])
		texts = append(texts, strings.Join(slices.Concat(head[:len(head)/2], tail[len(tail)/2:]), " "))
	}
	return texts[:count]
}
