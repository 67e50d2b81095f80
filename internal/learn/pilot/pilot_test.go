package pilot_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/pilot"
)

// folder builds a data folder from testdata, with some files replaced.
func folder(t *testing.T, replaced map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("testdata/pilot.sql")
	if err != nil {
		t.Fatal(err)
	}
	database, err := sql.Open("sqlite", filepath.Join(dir, "pilot.db"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := database.ExecContext(t.Context(), string(script)); err != nil {
		t.Fatal(err)
	}
	database.Close()
	for name, text := range replaced {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRead(t *testing.T) {
	t.Parallel()
	dir := folder(t, nil)
	before, _ := os.ReadDir(dir)
	data, err := pilot.Read(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if after, _ := os.ReadDir(dir); len(after) != len(before) {
		t.Errorf("reading left files behind: %v", after)
	}
	var got []string
	for _, r := range data.Runs {
		got = append(got, fmt.Sprint(r.Task, " ", r.Status, " ", r.FinishedAt.Format(time.RFC3339Nano), " ", r.CostUSD != nil, r.Used))
	}
	for _, n := range data.Notes {
		got = append(got, fmt.Sprintf("%s %s %q %v %v %v", n.Kind, n.Projects, n.Text, n.Confidence, n.Files, n.Tags[1:]))
	}
	for _, link := range data.Links {
		got = append(got, link.From+" > "+link.To)
	}
	want := []string{
		"Retry the uploads completed 2026-12-15T10:52:46.5Z true [pilot:pattern/clock]",
		"Split the parser failed 2026-12-16T09:05:00Z false []",
		"T-3 abandoned 0001-01-01T00:00:00Z false []",
		`pattern [/gone/mill /gone/kiln] "Pass the time in: Services take a clock (Go)" 0.9 [] []`,
		`pitfall [/gone/mill] "Missing import: Import a package before use\nExample: undefined: fmt" 0.75 [] []`,
		`decision [/gone/mill] "Uploads go through the queue" 1 [upload/queue.go] []`,
		`learning [] "Staging sleeps at night" 0.01 [] []`,
		`learning [/gone/mill] "Retry the uploads: Back off between tries" 1 [] [network outcome:success]`,
		`pitfall [/gone/mill] "Proxy: It drops idle connections" 1 [] []`,
		"pilot:node/n1 > e1",
		"pilot:node/n1 > pilot:node/n4",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOtherFoldersAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for dir, want := range map[string]string{
		t.TempDir(): "~/.pilot/data",
		folder(t, map[string]string{"pilot.db": strings.Repeat("text", 999)}): "pilot.db",
		folder(t, map[string]string{"knowledge.json": "[\n{,"}):               "knowledge.json, line 2",
		folder(t, map[string]string{"global_patterns.json": `{"a": 1}`}):      "global_patterns.json",
	} {
		if _, err := pilot.Read(t.Context(), dir); afterword.ErrorCode(err) != afterword.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
