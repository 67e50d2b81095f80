package faillog

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// TestTools reads each sample log and compares a line for each failure: category, summary, files, tests and step.
func TestTools(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"captured.txtar", "written.txtar"} {
		path := filepath.Join("testdata", name)
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			log, want := archive.Files[i], &archive.Files[i+1]
			var got strings.Builder
			for _, f := range Explain(logText(log), Options{Root: "/shop"}) {
				fmt.Fprintf(&got, "%s | %s | %q | %q | %q\n", f.Category, f.Summary, f.Files, f.Tests, f.Command)
			}
			if *update {
				want.Data = []byte(got.String())
			} else if got.String() != string(want.Data) {
				t.Errorf("%s:\n got %s\nwant %s", log.Name, &got, want.Data)
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func logText(file txtar.File) string { return strings.ReplaceAll(string(file.Data), "<CR>", "\r") }

// sampleLogs returns every log in testdata.
func sampleLogs(tb testing.TB) (logs []string) {
	tb.Helper()
	for _, name := range []string{"captured.txtar", "written.txtar"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name))
		if err != nil {
			tb.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			logs = append(logs, logText(archive.Files[i]))
		}
	}
	return logs
}
