package embed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/vec"
)

// golden is a line that a script in testdata wrote.
type golden struct {
	Text   string
	Tokens []int32
	Vector []byte // little-endian int16
}

func (g golden) unitVector(t *testing.T) []float32 {
	t.Helper()
	v := make([]float32, len(g.Vector)/2)
	for i := range v {
		v[i] = float32(int16(binary.LittleEndian.Uint16(g.Vector[2*i:])))
	}
	if err := normalize([][]float32{v}); err != nil {
		t.Fatal(err)
	}
	return v
}

func matchGolden(t *testing.T, m *Model, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil || len(data) == 0 {
		t.Fatalf("no cases in %s: %v", path, err)
	}
	lowest := float32(1)
	for line := range bytes.Lines(data) {
		var want golden
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		if got := m.tokens(want.Text, 0); want.Tokens != nil && !slices.Equal(got, want.Tokens) {
			t.Errorf("tokens of %q:\n got %v\nwant %v", want.Text, got, want.Tokens)
		}
		got, err := m.Embed(want.Text, 0)
		if err != nil {
			t.Fatal(err)
		}
		cosine := vec.Dot(got, want.unitVector(t))
		if cosine < 0.9999 || cosine > 1.0001 {
			t.Errorf("cosine to the reference is %f for %q", cosine, want.Text)
		}
		lowest = min(lowest, cosine)
	}
	t.Logf("lowest cosine: %f", lowest)
}

func TestMiniLMMatchesReference(t *testing.T) {
	t.Parallel()
	matchGolden(t, mustOpen(t, embedtest.Real(t)), "testdata/golden.jsonl")
}

func TestStaticMatchesReference(t *testing.T) {
	t.Parallel()
	matchGolden(t, mustOpen(t, "testdata/static"), "testdata/static/golden.jsonl")
}

func mustOpen(t testing.TB, folder string) *Model {
	t.Helper()
	m, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}
