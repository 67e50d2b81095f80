package pilot_test

import (
	"os"
	"testing"

	"github.com/afterword/afterword/internal/learn/pilot"
)

func FuzzGlobalPatterns(f *testing.F) {
	sample, err := os.ReadFile("testdata/global_patterns.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(sample))
	f.Fuzz(func(t *testing.T, text string) {
		data, err := pilot.Read(t.Context(), folder(t, map[string]string{"global_patterns.json": text}))
		if err != nil {
			return
		}
		for _, note := range data.Notes {
			if note.Text == "" {
				t.Errorf("%+v", note)
			}
		}
	})
}
