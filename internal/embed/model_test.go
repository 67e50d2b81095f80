package embed

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/vec"
	"github.com/afterword/afterword/internal/proptest"
)

func mustEmbed(t rapid.TB, m *Model, text string, maxTokens int) []float32 {
	t.Helper()
	v, err := m.Embed(text, maxTokens)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// edit replaces a file of the folder with what change makes of it; nil removes it.
func edit(t *testing.T, folder, file string, change func([]byte) []byte) {
	t.Helper()
	path := filepath.Join(folder, file)
	old, _ := os.ReadFile(path)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.RemoveAll(path))
	if data := change(old); data != nil {
		err = errors.Join(err, os.WriteFile(path, data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func replace(old, with string) func([]byte) []byte {
	return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestVectorDoesNotDependOnItsBatch(t *testing.T) {
	t.Parallel()
	m := mustOpen(t, embedtest.Transformer(t))
	proptest.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`([a-z]{1,9} ){0,16}`), 0, 12).Draw(t, "texts")
		limit := rapid.SampledFrom([]int{0, 1, 17, 1000}).Draw(t, "limit")
		batch, err := m.EmbedBatch(context.Background(), texts, limit)
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range texts {
			if alone := mustEmbed(t, m, text, limit); !slices.Equal(batch[i], alone) {
				t.Fatalf("%q: in the batch %v, alone %v", text, batch[i], alone)
			}
			if length := vec.Dot(batch[i], batch[i]); length < 0.9999 || length > 1.0001 {
				t.Fatalf("%q: squared length %v", text, length)
			}
		}
	})
}

func TestTokenLimit(t *testing.T) {
	t.Parallel()
	m := mustOpen(t, embedtest.Transformer(t))
	if capped := mustEmbed(t, m, "a b c d", 4); !slices.Equal(capped, mustEmbed(t, m, "a b", 0)) || slices.Equal(capped, mustEmbed(t, m, "a b c", 0)) {
		t.Error("a limit of 4 is not two tokens and two marks")
	}
	if got := m.CountTokens(strings.Repeat("ab ", 100)); got != 200 {
		t.Errorf("CountTokens = %d", got)
	}
}

func TestStaticModel(t *testing.T) {
	t.Parallel()
	m := mustOpen(t, embedtest.Static(t, []string{"car", "automobile"}, []string{"soup"}))
	car := mustEmbed(t, m, "The car!", 0)
	same, other := vec.Dot(car, mustEmbed(t, m, "automobile", 0)), vec.Dot(car, mustEmbed(t, m, "soup", 0))
	if !m.Static() || m.Dim() != len(car) || same < 0.999 || other > 0.2 {
		t.Errorf("cosines %v and %v in %d dimensions", same, other, m.Dim())
	}
	if unknown := mustEmbed(t, m, "unheard of", 0); vec.Dot(unknown, unknown) != 0 {
		t.Errorf("unknown words gave %v", unknown)
	}
}

func TestIDFollowsContents(t *testing.T) {
	t.Parallel()
	original := mustOpen(t, embedtest.Transformer(t))
	// Stored vectors are tagged with the ID: a change to how it is computed embeds every note again.
	if got, want := original.ID(), "8c3a16cf790588ee"; got != want {
		t.Errorf("ID = %s, want %s", got, want)
	}
	for file, change := range map[string]func([]byte) []byte{
		WeightsFile:   func(data []byte) []byte { return append(data[:len(data)-2], 0, 0) },
		tokenizerFile: replace(`"lowercase":true`, `"lowercase":false`),
		poolingFile:   replace("", `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`),
	} {
		folder := embedtest.Transformer(t)
		edit(t, folder, file, change)
		m := mustOpen(t, folder)
		if m.ID() == original.ID() {
			t.Errorf("the ID ignores %s", file)
		}
		if file != WeightsFile && slices.Equal(mustEmbed(t, m, "Abc", 0), mustEmbed(t, original, "Abc", 0)) {
			t.Errorf("the vector ignores %s", file)
		}
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	remove := func([]byte) []byte { return nil }
	halve := func(data []byte) []byte { return data[:len(data)/2] }
	for _, c := range []struct {
		file   string
		change func([]byte) []byte
		want   string
	}{
		{WeightsFile, remove, "model.safetensors: "},
		{WeightsFile, halve, "model.safetensors: cut short"},
		{WeightsFile, func([]byte) []byte { return []byte{} }, "model.safetensors: empty"},
		{tokenizerFile, remove, "tokenizer.json: "},
		{tokenizerFile, halve, "tokenizer.json: not valid JSON"},
		{tokenizerFile, replace("BertNormalizer", "Precompiled"), "only BERT's WordPiece"},
		{tokenizerFile, replace(`"[CLS]":1`, `"[CLS]":999`), "different models"},
		{tokenizerFile, replace(`"[CLS]":1`, `"[CLS]":-1`), "not valid JSON"},
		{tokenizerFile, replace("[CLS]", "<s>"), "needs the tokens"},
		{configFile, remove, "config.json: "},
		{configFile, halve, "config.json: unexpected end"},
		{configFile, replace("bert", "mpnet"), `"mpnet" are not supported`},
		{configFile, replace("bert", "model2vec"), "no table of embeddings"},
		{configFile, replace(`heads":4`, `heads":0`), "a size is missing"},
		{configFile, replace(`heads":4`, `heads":5`), "attention head"},
		{configFile, replace(`layers":2`, `layers":2000000000`), `"encoder.layer.2.attention.self.query.weight" is missing`},
		{configFile, replace(`size":32`, `size":64`), "has shape [75 32], want [75 64]"},
		{poolingFile, replace("", `{"pooling_mode_max_tokens": true}`), `pooling by "max_tokens"`},
		{modulesFile, replace("", `[{"type": "sentence_transformers.models.Dense"}]`), `module "Dense"`},
	} {
		folder := embedtest.Transformer(t)
		edit(t, folder, c.file, c.change)
		_, err := Open(folder)
		wantError(t, err, c.want)
	}
	_, err := Open(filepath.Join(t.TempDir(), "gone"))
	wantError(t, err, "no such folder")
	_, err = Open(filepath.Join(embedtest.Transformer(t), WeightsFile))
	wantError(t, err, "not a folder")
}

func TestManifestTellsDamageFromCopying(t *testing.T) {
	t.Parallel()
	folder := embedtest.Transformer(t)
	earlier := time.Now().Add(-time.Hour)
	if err := errors.Join(os.Chtimes(filepath.Join(folder, WeightsFile), earlier, earlier),
		WriteManifest(folder, "a/b", "", []string{WeightsFile})); err != nil {
		t.Fatal(err)
	}
	edit(t, folder, WeightsFile, slices.Clone)
	if m := mustOpen(t, folder); m.Name() != "a/b" || m.Close() != nil {
		t.Errorf("Name = %q", m.Name())
	}
	edit(t, folder, WeightsFile, func(data []byte) []byte { data[len(data)/2] ^= 1; return data })
	_, err := Open(folder)
	wantError(t, err, "model.safetensors: damaged")

	if err := os.Chtimes(filepath.Join(folder, WeightsFile), earlier, earlier); err != nil {
		t.Fatal(err)
	}
	_, err = Check(folder)
	wantError(t, err, "model.safetensors: damaged")
}

func TestWeightsThatAreNotNumbers(t *testing.T) {
	t.Parallel()
	for _, percent := range []int{30, 50, 70, 90} {
		folder := embedtest.Transformer(t)
		edit(t, folder, WeightsFile, func(data []byte) []byte {
			copy(data[len(data)*percent/100:], bytes.Repeat([]byte{0xff}, 8))
			return data
		})
		_, err := mustOpen(t, folder).Embed("abc", 0)
		wantError(t, err, "not numbers")
	}
}

func TestWeightsCutShortWhileOpen(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	folder := embedtest.Transformer(t)
	m := mustOpen(t, folder)
	if err := os.Truncate(filepath.Join(folder, WeightsFile), 40_000); err != nil {
		t.Fatal(err)
	}
	_, err := m.EmbedBatch(t.Context(), []string{"abc"}, 0)
	wantError(t, err, "while in use")
}

func TestCancelledAndClosed(t *testing.T) {
	t.Parallel()
	m := mustOpen(t, embedtest.Transformer(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.EmbedBatch(ctx, []string{"abc"}, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := m.Embed("abc", 0)
	wantError(t, err, "closed")
}

func TestFindPrefersTheVariable(t *testing.T) {
	t.Parallel()
	home, unset := t.TempDir(), func(string) string { return "" }
	if got := Find(home, unset); got != "" {
		t.Errorf("in an empty home: %q", got)
	}
	folder := filepath.Join(Dir(home), "a--b")
	if err := errors.Join(os.MkdirAll(folder, 0o700), Choose(home, folder)); err != nil {
		t.Fatal(err)
	}
	if got := Find(home, unset); got != folder {
		t.Errorf("after Choose: %q", got)
	}
	if got := Find(home, func(name string) string { return "from " + name }); got != "from AFTERWORD_MODEL" {
		t.Errorf("with the variable: %q", got)
	}
}
