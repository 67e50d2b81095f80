package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func TestTheClientsFollowTheServer(t *testing.T) {
	t.Parallel()
	generated, err := files()
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range generated {
		if read(t, path) != content {
			t.Errorf("clients/%s is behind the server's operations: run `go run ./clients/generate`", path)
		}
	}
}

func TestEveryMethodHasAVector(t *testing.T) {
	t.Parallel()
	vectors := read(t, "vectors.json")
	for _, name := range offered() {
		if !strings.Contains(vectors, `"method": "`+name+`"`) {
			t.Errorf("no step of clients/vectors.json calls %s", name)
		}
	}
}
