package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword/internal/textfile"
)

// corpus is a folder with notes.jsonl and queries.jsonl.
type corpus struct {
	folder  string
	notes   []labelledNote
	queries []labelledQuery
}

type labelledNote struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Kind  string   `json:"kind"`
	Files []string `json:"files"`
}

// labelledQuery has no relevant notes if the brief should stay silent on it.
type labelledQuery struct {
	Text     string   `json:"text"`
	Relevant []string `json:"relevant"`
}

// findCorpora reads every corpus under root.
func findCorpora(root string) ([]corpus, error) {
	var corpora []corpus
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "notes.jsonl" {
			return err
		}
		c, err := readCorpus(filepath.Dir(path))
		corpora = append(corpora, c)
		return err
	})
	if err == nil && len(corpora) == 0 {
		err = fmt.Errorf("%s holds no corpus: that is a folder with notes.jsonl and queries.jsonl, like bench/corpora/tasks/fleet", root)
	}
	return corpora, err
}

func readCorpus(folder string) (c corpus, err error) {
	c.folder = folder
	ids := map[string]bool{}
	c.notes, err = readLines(filepath.Join(folder, "notes.jsonl"), func(note labelledNote) error {
		if note.ID == "" || note.Text == "" || ids[note.ID] {
			return fmt.Errorf("a note needs a text and an id of its own, and this one has the id %q", note.ID)
		}
		ids[note.ID] = true
		return nil
	})
	if err != nil {
		return c, err
	}
	c.queries, err = readLines(filepath.Join(folder, "queries.jsonl"), func(query labelledQuery) error {
		for _, id := range query.Relevant {
			if !ids[id] {
				return fmt.Errorf("no note has the id %q", id)
			}
		}
		return nil
	})
	return c, err
}

func readLines[T any](path string, check func(T) error) ([]T, error) {
	const limit = 1 << 30
	content, _, err := textfile.Read(path, limit)
	if err != nil {
		return nil, err
	}
	var values []T
	for i, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var value T
		if err = json.Unmarshal([]byte(line), &value); err == nil {
			err = check(value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}
