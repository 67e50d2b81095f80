package embed

import (
	"math"
	"slices"
	"sync"

	"github.com/afterword/afterword/internal/embed/panel"
	"github.com/afterword/afterword/internal/embed/wordpiece"
)

// bertMarks counts the tokens that mark a text's start and end.
const bertMarks = 2

// bert is a BERT encoder followed by pooling.
type bert struct {
	config
	tokenizer  *wordpiece.Tokenizer
	start, end int32

	words, positions, segments []float32
	inputNorm                  panel.Norm
	layers                     []layer

	workspaces sync.Pool
}

type layer struct {
	query, key, value, merge  panel.Linear
	expand, reduce            panel.Linear
	attentionNorm, outputNorm panel.Norm
}

// span is where one text lies among the tokens of a pass. Texts follow each other with no padding.
type span struct{ start, end int }

// lanes returns the part of panel p that the span covers.
func (s span) lanes(p int) (from, to int) {
	return max(s.start-p*panel.Lanes, 0), min(s.end-p*panel.Lanes, panel.Lanes)
}

// panels returns the range of panels that the span touches.
func (s span) panels() (from, to int) { return s.start / panel.Lanes, (s.end-1)/panel.Lanes + 1 }

// workspace is the memory of one pass.
type workspace struct {
	state, update, wide   panel.Matrix
	queries, keys, values panel.Matrix
	input                 panel.Input
	scores, blend         []panel.Row
}

func (b *bert) dim() int { return b.Hidden }

func (b *bert) tokens(text string, limit int) []int32 {
	return slices.Concat([]int32{b.start}, b.tokenizer.Encode(text, limit-bertMarks), []int32{b.end})
}

func (b *bert) encode(vectors [][]float32, texts [][]int32) {
	w, ok := b.workspaces.Get().(*workspace)
	if !ok {
		w = &workspace{
			scores: make([]panel.Row, b.maxTokens+2*panel.Lanes),
			blend:  make([]panel.Row, b.Hidden/b.Heads),
		}
	}
	defer b.workspaces.Put(w)

	spans := b.lookUp(w, texts)
	for i := range b.layers {
		b.layers[i].apply(w, spans, b.Heads)
	}
	for i, text := range spans {
		if b.poolFirst {
			text.end = text.start + 1
		}
		for token := text.start; token < text.end; token++ {
			rows := w.state.Panel(token / panel.Lanes)
			for feature := range rows {
				vectors[i][feature] += rows[feature][token%panel.Lanes]
			}
		}
	}
}

// lookUp sets the state to the embeddings of the texts' tokens and positions.
func (b *bert) lookUp(w *workspace, texts [][]int32) []span {
	spans, total := make([]span, len(texts)), 0
	for i, text := range texts {
		spans[i] = span{total, total + len(text)}
		total += len(text)
	}
	for _, m := range []*panel.Matrix{&w.state, &w.update} {
		m.Resize(total, b.Hidden)
		m.Clear()
	}
	for i, text := range texts {
		for position, id := range text {
			token := spans[i].start + position
			rows, lane := w.state.Panel(token/panel.Lanes), token%panel.Lanes
			word, place := b.words[int(id)*b.Hidden:], b.positions[position*b.Hidden:]
			for feature := range rows {
				rows[feature][lane] = word[feature] + place[feature] + b.segments[feature]
			}
		}
	}
	b.inputNorm.AddAndApply(&w.state, &w.update)
	return spans
}

func (l *layer) apply(w *workspace, texts []span, heads int) {
	w.input.Load(&w.state)
	l.query.Apply(&w.queries, &w.input)
	l.key.Apply(&w.keys, &w.input)
	l.value.Apply(&w.values, &w.input)
	for _, text := range texts {
		for head := range heads {
			for p, end := text.panels(); p < end; p++ {
				w.attend(text, head, p)
			}
		}
	}
	w.input.Load(&w.update)
	l.merge.Apply(&w.update, &w.input)
	l.attentionNorm.AddAndApply(&w.state, &w.update)

	w.input.Load(&w.state)
	l.expand.Apply(&w.wide, &w.input)
	w.wide.GELU()
	w.input.Load(&w.wide)
	l.reduce.Apply(&w.update, &w.input)
	l.outputNorm.AddAndApply(&w.state, &w.update)
}

// attend writes to the update what one head gives those of a text's tokens that are in panel target.
func (w *workspace) attend(text span, head, target int) {
	size := len(w.blend)
	ofHead := func(m *panel.Matrix, p int) []panel.Row { return m.Panel(p)[head*size:][:size] }
	first, end := text.panels()
	scores := w.scores[:(end-first)*panel.Lanes] // a row for each key in the text's panels

	clear(scores)
	for p := first; p < end; p++ {
		from, to := text.lanes(p)
		from, to = from/panel.MixStep*panel.MixStep, (to+panel.MixStep-1)/panel.MixStep*panel.MixStep
		panel.Scores(scores[(p-first)*panel.Lanes:][from:to], ofHead(&w.keys, p), from, ofHead(&w.queries, target))
	}
	panel.Softmax(scores[text.start%panel.Lanes:][:text.end-text.start], float32(1/math.Sqrt(float64(size))))

	clear(w.blend)
	for p := first; p < end; p++ {
		from, to := text.lanes(p)
		panel.Blend(w.blend, ofHead(&w.values, p), from, scores[(p-first)*panel.Lanes:][from:to])
	}
	from, to := text.lanes(target)
	out := ofHead(&w.update, target)
	for i := range out {
		copy(out[i][from:to], w.blend[i][from:to])
	}
}
