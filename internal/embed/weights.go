package embed

import (
	"errors"
	"strconv"

	"github.com/afterword/afterword/internal/embed/panel"
	"github.com/afterword/afterword/internal/embed/safetensors"
	"github.com/afterword/afterword/internal/embed/wordpiece"
)

var errFewerRows = errors.New("it has fewer tokens than " + tokenizerFile + ": the files are of different models")

// tensorReader keeps the first error, so that a model can be described without a check on each line.
type tensorReader struct {
	file   *safetensors.File
	prefix string
	err    error
}

func (r *tensorReader) floats(name string, shape ...int) (values []float32) {
	if r.err == nil {
		values, r.err = r.file.Floats(r.prefix+name, shape...)
	}
	return values
}

// table reads a matrix of any height.
func (r *tensorReader) table(name string, width int) []float32 {
	height := 0
	if shape := r.file.Shape(r.prefix + name); len(shape) > 0 {
		height = shape[0]
	}
	return r.floats(name, height, width)
}

func (r *tensorReader) linear(name string, inputs, outputs int) panel.Linear {
	return panel.Linear{Weight: r.floats(name+".weight", outputs, inputs), Bias: r.floats(name+".bias", outputs)}
}

func (r *tensorReader) norm(name string, c config) panel.Norm {
	return panel.Norm{Weight: r.floats(name+".weight", c.Hidden), Bias: r.floats(name+".bias", c.Hidden), Epsilon: c.Epsilon}
}

func (r *tensorReader) layer(name string, c config) layer {
	return layer{
		query:         r.linear(name+".attention.self.query", c.Hidden, c.Hidden),
		key:           r.linear(name+".attention.self.key", c.Hidden, c.Hidden),
		value:         r.linear(name+".attention.self.value", c.Hidden, c.Hidden),
		merge:         r.linear(name+".attention.output.dense", c.Hidden, c.Hidden),
		attentionNorm: r.norm(name+".attention.output.LayerNorm", c),
		expand:        r.linear(name+".intermediate.dense", c.Hidden, c.Intermediate),
		reduce:        r.linear(name+".output.dense", c.Intermediate, c.Hidden),
		outputNorm:    r.norm(name+".output.LayerNorm", c),
	}
}

func loadBERT(file *safetensors.File, tokenizer *wordpiece.Tokenizer, c config) (*bert, error) {
	const words = "embeddings.word_embeddings.weight"
	read := tensorReader{file: file}
	if file.Shape("bert."+words) != nil {
		read.prefix = "bert."
	}
	b := &bert{
		config:    c,
		tokenizer: tokenizer,
		words:     read.table(words, c.Hidden),
		positions: read.floats("embeddings.position_embeddings.weight", c.Positions, c.Hidden),
		segments:  read.table("embeddings.token_type_embeddings.weight", c.Hidden),
		inputNorm: read.norm("embeddings.LayerNorm", c),
	}
	for i := 0; i < c.Layers && read.err == nil; i++ {
		b.layers = append(b.layers, read.layer("encoder.layer."+strconv.Itoa(i), c))
	}
	if read.err != nil {
		return nil, read.err
	}
	if len(b.words)/c.Hidden < tokenizer.Size() {
		return nil, errFewerRows
	}
	var hasStart, hasEnd bool
	b.start, hasStart = tokenizer.ID("[CLS]")
	b.end, hasEnd = tokenizer.ID("[SEP]")
	if !hasStart || !hasEnd {
		return nil, errors.New("it needs the tokens [CLS] and [SEP], which " + tokenizerFile + " lacks")
	}
	return b, nil
}
