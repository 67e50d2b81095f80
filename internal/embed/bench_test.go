package embed

import (
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/embed/embedtest"
)

func BenchmarkOpen(b *testing.B) {
	folder := embedtest.Real(b)
	for b.Loop() {
		m, err := Open(folder)
		if err != nil || m.Close() != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkPrompt is a hook's share: open the model, embed 40 tokens, close it.
func BenchmarkPrompt(b *testing.B) {
	folder, prompt := embedtest.Real(b), strings.Repeat("fix the slow test ", 10)
	for b.Loop() {
		m, err := Open(folder)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := m.Embed(prompt, 40); err != nil || m.Close() != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBatch embeds notes of 20 to 40 tokens.
func BenchmarkBatch(b *testing.B) {
	m := mustOpen(b, embedtest.Real(b))
	notes := make([]string, 126)
	for i := range notes {
		notes[i] = strings.Repeat("test ", 20+i%21-bertMarks)
	}
	for b.Loop() {
		if _, err := m.EmbedBatch(b.Context(), notes, 0); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(notes))/b.Elapsed().Seconds(), "notes/s")
}
