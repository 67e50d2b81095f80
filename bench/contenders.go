package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// contender is one command under measurement.
type contender struct {
	name string
	call func(task string) invocation
}

// fixed is a contender that ignores the task.
func fixed(name string, args ...string) contender {
	return contender{name, func(string) invocation { return invocation{args: args} }}
}

func (s *subject) contenders(box *sandbox) []contender {
	command := func(name string) contender {
		return contender{name, func(task string) invocation { return invocation{args: []string{s.binary, name, task}} }}
	}
	hook := func(task string) invocation {
		event, _ := json.Marshal(map[string]string{ // strings always encode
			"hook_event_name": "UserPromptSubmit", "session_id": "bench", "cwd": box.repository, "prompt": task,
		})
		return invocation{args: []string{s.binary, "hook", "claude"}, stdin: string(event)}
	}
	return []contender{
		fixed("version", s.binary, "version"),
		command("recall"), command("brief"), {"prompt hook", hook}, command("remember"),
	}
}

// buildFloor compiles the least that a Go program can do.
func buildFloor(ctx context.Context, scratch string) (contender, error) {
	source := filepath.Join(scratch, "empty.go")
	if err := os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return contender{}, err
	}
	binary, err := build(ctx, scratch, "empty", source)
	return contender{"empty Go program", func(string) invocation { return invocation{args: []string{binary}} }}, err
}

// loadFTS is the usual way to search notes in SQLite: FTS5 with stemming, any word matching, through the sqlite3 program.
// The texts hold only letters and spaces, so they need no quoting.
func loadFTS(ctx context.Context, box *sandbox, notes []string) (contender, error) {
	path := filepath.Join(box.root, "fts.db")
	script := "CREATE VIRTUAL TABLE notes USING fts5(text, tokenize='porter'); BEGIN;\nINSERT INTO notes VALUES ('" +
		strings.Join(notes, "');\nINSERT INTO notes VALUES ('") + "');\nCOMMIT;\n"
	_, err := box.run(ctx, invocation{args: []string{"sqlite3", path}, stdin: script})
	return contender{"FTS5", func(task string) invocation {
		const stopWords = " a an and are as at be by can for from has have if in is it its not of on or that the this to was we when which will with "
		terms := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(task))))
		terms = slices.DeleteFunc(terms, func(term string) bool { return strings.Contains(stopWords, " "+term+" ") })
		query := `SELECT text FROM notes WHERE notes MATCH '"` + strings.Join(terms, `" OR "`) + `"' ORDER BY rank LIMIT 10`
		return invocation{args: []string{"sqlite3", path, query}}
	}}, err
}

// peer describes another memory tool. In its arguments and environment, {dir} stands for an empty folder,
// {notes} for a JSON Lines file of {"text": ...}, and {task} for the text of a query or a new note.
type peer struct {
	Env      []string            `json:"env"`
	Load     [][]string          `json:"load"`
	Commands map[string][]string `json:"commands"`
}

func readPeer(path string) (p peer, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal(content, &p); err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	empty := func(args []string) bool { return len(args) == 0 }
	if len(p.Commands) == 0 || slices.ContainsFunc(slices.AppendSeq(slices.Clone(p.Load), maps.Values(p.Commands)), empty) {
		return p, fmt.Errorf(`%s needs "commands", each a list of arguments: see bench/peers/engram.json`, path)
	}
	return p, nil
}

func (p peer) load(ctx context.Context, box *sandbox, notesFile string) ([]contender, error) {
	dir, err := os.MkdirTemp(box.root, "peer")
	if err != nil {
		return nil, err
	}
	fill := func(templates []string, task string) []string {
		replacer, filled := strings.NewReplacer("{dir}", dir, "{notes}", notesFile, "{task}", task), slices.Clone(templates)
		for i := range filled {
			filled[i] = replacer.Replace(filled[i])
		}
		return filled
	}
	box.env = append(box.env, fill(p.Env, "")...)
	for _, step := range p.Load {
		if _, err := box.run(ctx, invocation{args: fill(step, "")}); err != nil {
			return nil, err
		}
	}
	var contenders []contender
	for _, name := range slices.Sorted(maps.Keys(p.Commands)) {
		contenders = append(contenders, contender{name, func(task string) invocation { return invocation{args: fill(p.Commands[name], task)} }})
	}
	return contenders, nil
}
