// Package embed turns text into vectors whose cosine reflects likeness in meaning.
//
// It runs BERT sentence transformers and static model2vec models in process. Find gives the folder of
// the model in use, and Open loads it. Package hub downloads models; this one never uses the network.
package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/afterword/afterword/internal/embed/vec"
	"github.com/afterword/afterword/internal/embed/wordpiece"
)

// passTokens is how many tokens share one pass over the weights. More would outgrow the processor's cache.
const passTokens = 256

// Model is an open model. It is safe for concurrent use.
type Model struct {
	folder, id string
	manifest   Manifest
	maxTokens  int
	tokenizer  *wordpiece.Tokenizer
	encoder    encoder

	mapping sync.RWMutex // held for reading while the weights are in use
	unmap   func() error // nil once closed
}

// encoder is one kind of model.
type encoder interface {
	dim() int
	// tokens returns the ids that stand for text: at most limit, or the fewest that the model can take.
	tokens(text string, limit int) []int32
	// encode adds to each vector a positive multiple of its text's embedding.
	encode(vectors [][]float32, texts [][]int32)
}

// ID identifies the model by its contents, wherever its folder is. Only vectors of one ID can be compared.
func (m *Model) ID() string { return m.id }

// Name returns the name that the model was pulled by, or else its folder's.
func (m *Model) Name() string { return cmp.Or(m.manifest.Name, filepath.Base(m.folder)) }

// Dim returns the length of the model's vectors.
func (m *Model) Dim() int { return m.encoder.dim() }

// Static reports whether the model only averages fixed vectors of tokens, which costs next to nothing.
func (m *Model) Static() bool {
	_, ok := m.encoder.(*static)
	return ok
}

// CountTokens returns the number of tokens in all of text, without a transformer's two marks around it.
func (m *Model) CountTokens(text string) int { return len(m.tokenizer.Encode(text, math.MaxInt)) }

// Embed returns the unit vector of the first maxTokens tokens of text; 0 means as many as the model takes.
// A static model gives a zero vector for a text of which it knows no token.
func (m *Model) Embed(text string, maxTokens int) ([]float32, error) {
	vectors := make([][]float32, 1)
	err := m.pass(vectors, [][]int32{m.tokens(text, maxTokens)})
	return vectors[0], err
}

// EmbedBatch returns what Embed would for each text, in less time and on all processors.
func (m *Model) EmbedBatch(ctx context.Context, texts []string, maxTokens int) ([][]float32, error) {
	tokens := make([][]int32, len(texts))
	for i, text := range texts {
		tokens[i] = m.tokens(text, maxTokens)
	}
	vectors := make([][]float32, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for next := 0; next < len(tokens); {
		start, end := next, next+fitInPass(tokens[next:])
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return m.pass(vectors[start:end], tokens[start:end])
		})
		next = end
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}

// Close waits for work in progress and releases the weights.
func (m *Model) Close() error {
	m.mapping.Lock()
	defer m.mapping.Unlock()
	unmap := m.unmap
	if m.unmap = nil; unmap == nil {
		return nil
	}
	return unmap()
}

func (m *Model) tokens(text string, limit int) []int32 {
	if limit <= 0 || limit > m.maxTokens {
		limit = m.maxTokens
	}
	return m.encoder.tokens(text, limit)
}

// fitInPass returns how many of the leading texts to encode together: at least one.
func fitInPass(texts [][]int32) int {
	total := 0
	for i, text := range texts {
		if total += len(text); total > passTokens && i > 0 {
			return i
		}
	}
	return len(texts)
}

func (m *Model) pass(vectors [][]float32, texts [][]int32) error {
	m.mapping.RLock()
	defer m.mapping.RUnlock()
	if m.unmap == nil {
		return m.fail(errors.New("it is closed"))
	}
	for i := range vectors {
		vectors[i] = make([]float32, m.Dim())
	}
	err := guard(func() error {
		m.encoder.encode(vectors, texts)
		return normalize(vectors)
	})
	if err != nil {
		clear(vectors)
		return m.fail(err)
	}
	return nil
}

func normalize(vectors [][]float32) error {
	for _, v := range vectors {
		length := math.Sqrt(float64(vec.Dot(v, v)))
		if math.IsNaN(length) || math.IsInf(length, 0) {
			return fmt.Errorf("%s: damaged: it gives values that are not numbers", WeightsFile)
		}
		if length == 0 {
			continue
		}
		for i := range v {
			v[i] /= float32(length)
		}
	}
	return nil
}

func (m *Model) fail(err error) error { return fmt.Errorf("model in %s: %w", m.folder, err) }

// guard turns the memory fault that follows when a mapped file shrinks, or its disk fails, into an error.
func guard(readMapped func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%s: cut short or unreadable while in use", WeightsFile)
		default:
			panic(cause)
		}
	}()
	return readMapped()
}
