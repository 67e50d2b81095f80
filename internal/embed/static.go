package embed

import (
	"errors"
	"fmt"
	"slices"

	"github.com/afterword/afterword/internal/embed/safetensors"
	"github.com/afterword/afterword/internal/embed/wordpiece"
)

// static is a model2vec model: a text's vector is the mean of its tokens' vectors.
type static struct {
	tokenizer *wordpiece.Tokenizer
	width     int
	table     []float32
	weights   []float32 // of each token; optional
	rows      []float32 // the row of table for each token, where tokens share rows; optional
}

func loadStatic(file *safetensors.File, tokenizer *wordpiece.Tokenizer) (*static, error) {
	shape := file.Shape("embeddings")
	if len(shape) != 2 {
		return nil, fmt.Errorf("no table of embeddings, and %s does not describe a BERT model", configFile)
	}
	read := tensorReader{file: file}
	s := &static{tokenizer: tokenizer, width: shape[1], table: read.floats("embeddings", shape...)}
	if file.Shape("weights") != nil {
		s.weights = read.floats("weights", tokenizer.Size())
	}
	if file.Shape("mapping") != nil {
		s.rows = read.floats("mapping", tokenizer.Size())
	} else if shape[0] < tokenizer.Size() {
		return nil, errFewerRows
	}
	for _, row := range s.rows {
		if inTable := row >= 0 && row < float32(shape[0]); !inTable {
			return nil, errors.New("a token is mapped to a row outside the table")
		}
	}
	return s, read.err
}

func (s *static) dim() int { return s.width }

func (s *static) tokens(text string, limit int) []int32 {
	return slices.DeleteFunc(s.tokenizer.Encode(text, limit), func(id int32) bool { return id == s.tokenizer.Unknown() })
}

func (s *static) encode(vectors [][]float32, texts [][]int32) {
	for i, text := range texts {
		for _, id := range text {
			row, weight := int(id), float32(1)
			if s.rows != nil {
				row = int(s.rows[id])
			}
			if s.weights != nil {
				weight = s.weights[id]
			}
			for j, x := range s.table[row*s.width:][:s.width] {
				vectors[i][j] += weight * x
			}
		}
	}
}
