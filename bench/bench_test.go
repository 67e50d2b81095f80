package main

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/embed/embedtest"
)

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRecallScoresACorpusThroughTheBinary(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "notes.jsonl"), `{"id": "a", "text": "Invoices round half to even", "files": ["src/money.go"]}
{"id": "b", "text": "Thumbnails break on CMYK images"}`)
	writeFile(t, filepath.Join(folder, "queries.jsonl"), `{"text": "invoice rounding", "relevant": ["a"]}
{"text": "photos look purple", "relevant": ["b"]}
{"text": "thanks, continue", "relevant": []}
{"text": "feed the sourdough starter", "relevant": []}`)
	noise := t.TempDir()
	writeFile(t, filepath.Join(noise, "notes.jsonl"), `{"id": "a", "text": "Sourdough starter needs feeding twice a day"}`)
	writeFile(t, filepath.Join(noise, "queries.jsonl"), "")
	var s subject
	if err := s.prepare(t.Context(), t.TempDir()); err != nil {
		t.Fatal(err)
	}
	for crowd, want := range map[string]string{
		noise:  " 2 0.500 0.500 0.500 0.500 2 0.500",
		folder: " 2 0.500 0.500 0.500 0.500 2 1.000", // a corpus is no noise to itself
	} {
		var out strings.Builder
		if err := runRecall(t.Context(), []string{"-binary", s.binary, "-crowd", crowd, folder}, &out); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(out.String()), " "); !strings.HasSuffix(got, want) {
			t.Errorf("printed %q, want %q", got, want)
		}
	}

	withModel := func(model string) error {
		return runRecall(t.Context(), []string{"-binary", s.binary, "-model", model, folder}, io.Discard)
	}
	if err := withModel(t.TempDir()); err == nil || !strings.Contains(err.Error(), "config.json") {
		t.Errorf("with an empty folder for a model: %v", err)
	}
	if err := withModel(embedtest.Static(t, []string{"word"})); err != nil {
		t.Error(err)
	}
}

func TestCorpora(t *testing.T) {
	t.Parallel()
	if shipped, err := findCorpora("corpora"); err != nil || len(shipped) != 5 {
		t.Errorf("%d corpora ship, with the error %v", len(shipped), err)
	}
	for queries, want := range map[string]string{
		"\n" + `{"text": "x", "relevant": ["b"]}`: `line 2: no note has the id "b"`,
		`{"text": `: "line 1: unexpected end",
	} {
		folder := t.TempDir()
		writeFile(t, filepath.Join(folder, "notes.jsonl"), "\ufeff"+`{"id": "a", "text": "x"}`+"\r\n")
		writeFile(t, filepath.Join(folder, "queries.jsonl"), queries)
		if _, err := findCorpora(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProse(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("// it's word ", 20)
	passages := commentPassages("// Copyright " + long + "\n\n// too short\nfunc f() {}\n\t" + long + "\nvar x\n")
	if len(passages) != 2 || len(strings.Fields(passages[0])) != longestPassage || strings.Contains(passages[0], "'") {
		t.Fatalf("passages: %q", passages)
	}
	if texts := sample(passages, 9); len(texts) != 9 || !slices.Equal(texts, sample(passages, 9)) {
		t.Errorf("samples differ, or have the wrong size: %q", texts)
	}
}

func TestPlotIsWellFormed(t *testing.T) {
	t.Parallel()
	results, err := json.Marshal([]result{
		{Notes: 1000, Commands: []cost{{Name: "recall", CPU: 8}, {Name: "<peer> & co", CPU: 20}}},
		{Notes: 10000, Commands: []cost{{Name: "recall", CPU: 9}, {Name: "<peer> & co", CPU: 200}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := runPlot([]string{writeFile(t, filepath.Join(t.TempDir(), "speed.json"), string(results))}, &out); err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Lines []struct{} `xml:"polyline"`
		Texts []string   `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &svg); err != nil || len(svg.Lines) != 2 || !slices.Contains(svg.Texts, "<peer> & co") {
		t.Errorf("got %+v, %v", svg, err)
	}
	if runPlot(nil, io.Discard) == nil {
		t.Error("an empty plot was drawn")
	}
}
