// Command generate writes the types and methods of the Python and TypeScript clients from the server's OpenAPI document.
// Run it from the repository's root: go run ./clients/generate
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const notice = "Code generated from the OpenAPI document by `go run ./clients/generate`. DO NOT EDIT."

// offered are the operations that have a method of their own. The clients' `call` reaches the others.
func offered() []string {
	return strings.Fields(`
		remember show list supersede retire restore accept feedback recall brief
		start_campaign list_campaigns show_campaign stop_campaign add_idea add_candidate add_lesson list_lessons
		append_journal read_journal send_message read_inbox ack_message wake handoff promote
		start_run update_run finish_run show_run list_runs metrics`)
}

// files returns the generated files, by their paths under clients.
func files() (map[string]string, error) {
	described, err := describe(offered())
	if err != nil {
		return nil, err
	}
	return map[string]string{
		"python/src/afterword/types.py":       pythonTypes(described),
		"python/src/afterword/_operations.py": pythonMethods(described),
		"typescript/src/operations.d.ts":      typeScriptDeclarations(described),
		"typescript/src/operations.js":        javaScriptMethods(described),
	}, nil
}

func write() error {
	generated, err := files()
	if err != nil {
		return err
	}
	for path, content := range generated {
		if err := os.WriteFile(filepath.Join("clients", path), []byte(content), 0o644); err != nil {
			return fmt.Errorf("%w; run this from the repository's root", err)
		}
	}
	return nil
}

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
