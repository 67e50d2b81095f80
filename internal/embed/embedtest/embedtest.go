// Package embedtest gives tests the folder of a model: a tiny one that it writes, or the real one.
package embedtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Real returns the folder of all-MiniLM-L6-v2 from AFTERWORD_TEST_MODEL, or skips the test.
func Real(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("AFTERWORD_TEST_MODEL")
	if folder == "" {
		t.Skip("needs the real model: export AFTERWORD_TEST_MODEL=$(.ci/model.sh)")
	}
	return folder
}

// Static writes a static model of 384 dimensions. The words of one group have the same vector,
// nearly at right angles to every other group's. The model ignores all words that are in no group.
func Static(t testing.TB, groups ...[]string) string {
	t.Helper()
	const dim = 384
	random := rand.New(rand.NewPCG(1, 2))
	tokens, table := []string{"[UNK]"}, make([]float32, dim)
	for _, group := range groups {
		meaning := noise(random, 1, dim)
		for _, word := range group {
			tokens, table = append(tokens, strings.ToLower(word)), append(table, meaning.Values...)
		}
	}
	return Write(t, map[string]any{"model_type": "model2vec"}, tokens,
		map[string]Tensor{"embeddings": {[]int{len(tokens), dim}, table}})
}

// Transformer writes a BERT model with fixed random weights: 2 layers, 32 dimensions, up to 64 tokens,
// each of them a letter or a digit. Its vectors mean nothing.
func Transformer(t testing.TB) string {
	t.Helper()
	const hidden, wide, layers, positions = 32, 64, 2, 64
	tokens := []string{"[UNK]", "[CLS]", "[SEP]"}
	for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		tokens = append(tokens, string(r), "##"+string(r))
	}
	random := rand.New(rand.NewPCG(3, 4))
	tensors := map[string]Tensor{
		"embeddings.word_embeddings.weight":       noise(random, 1, len(tokens), hidden),
		"embeddings.position_embeddings.weight":   noise(random, 0.3, positions, hidden),
		"embeddings.token_type_embeddings.weight": noise(random, 0.1, 2, hidden),
	}
	add := func(name string, spread float64, shape ...int) {
		tensors[name+".weight"], tensors[name+".bias"] = noise(random, spread, shape...), noise(random, 0.1, shape[0])
	}
	add("embeddings.LayerNorm", 1, hidden)
	for i := range layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			add(layer+"attention."+name, 0.2, hidden, hidden)
		}
		add(layer+"attention.output.LayerNorm", 1, hidden)
		add(layer+"intermediate.dense", 0.2, wide, hidden)
		add(layer+"output.dense", 0.2, hidden, wide)
		add(layer+"output.LayerNorm", 1, hidden)
	}
	return Write(t, map[string]any{
		"model_type": "bert", "hidden_size": hidden, "intermediate_size": wide,
		"num_hidden_layers": layers, "num_attention_heads": 4, "max_position_embeddings": positions,
	}, tokens, tensors)
}

// Tensor is the values of one tensor, with the last dimension varying fastest.
type Tensor struct {
	Shape  []int
	Values []float32
}

// Write writes a model with the given configuration, vocabulary and tensors to a new folder.
func Write(t testing.TB, config map[string]any, tokens []string, tensors map[string]Tensor) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range map[string][]byte{
		"config.json":       marshal(t, config),
		"tokenizer.json":    Tokenizer(t, tokens...),
		"model.safetensors": weights(t, tensors),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// Tokenizer returns the tokenizer.json of an uncased vocabulary, whose first token stands for unknown words.
func Tokenizer(t testing.TB, tokens ...string) []byte {
	t.Helper()
	vocabulary := map[string]int{}
	for id, token := range tokens {
		vocabulary[token] = id
	}
	return marshal(t, map[string]any{
		"normalizer":    map[string]any{"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": map[string]any{"type": "BertPreTokenizer"},
		"model": map[string]any{
			"type": "WordPiece", "unk_token": tokens[0], "continuing_subword_prefix": "##",
			"max_input_chars_per_word": 100, "vocab": vocabulary,
		},
	})
}

func weights(t testing.TB, tensors map[string]Tensor) []byte {
	t.Helper()
	var data []byte
	entries := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		start := len(data)
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, tensors[name].Values); err != nil {
			t.Fatal(err)
		}
		entries[name] = map[string]any{"dtype": "F32", "shape": tensors[name].Shape, "data_offsets": []int{start, len(data)}}
	}
	header := marshal(t, entries)
	for len(header)%8 != 0 {
		header = append(header, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
}

func noise(random *rand.Rand, spread float64, shape ...int) Tensor {
	size := 1
	for _, n := range shape {
		size *= n
	}
	values := make([]float32, size)
	for i := range values {
		values[i] = float32((2*random.Float64() - 1) * spread)
	}
	return Tensor{shape, values}
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
