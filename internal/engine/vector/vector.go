// Package vector keeps the index's vectors in step with its texts, and embeds queries.
//
// Embedding is slow, so a batch takes two transactions with none open in between:
// one reads the texts, and the other writes their vectors.
package vector

import (
	"context"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the engine's part for vectors.
func Part() op.Part {
	return op.Part{AfterWrite: afterWrite, Operations: []op.Operation{
		op.Read(wire.EmbedOperation, "Embed a batch of the texts that have no vector, and count the rest.", status).OnWholeStore().PreparedBy(catchUp),
		op.Read("vector_status", "Name the embedding model, and count the texts that have no vector from it.", status).OnWholeStore(),
	}}
}

func status(c *op.Call, _ wire.None) (vectors wire.Vectors, err error) {
	model := c.Model()
	if model == nil {
		return vectors, nil
	}
	vectors.Model = model.Name()
	backlogs, err := backlogsOf(c, model)
	for _, backlog := range backlogs {
		vectors.Missing += int(backlog.Missing)
	}
	return vectors, err
}

// backlogsOf puts the caller's own shelves first. A token that is limited to projects gets no others.
func backlogsOf(c *op.Call, model *embed.Model) ([]*index.Backlog, error) {
	all, err := index.Backlogs(c.Tx, model.ID())
	var own, others []*index.Backlog
	for _, backlog := range all {
		switch {
		case !embedded(backlog.Shelf):
		case slices.Contains(shelvesOf(c), backlog.Shelf):
			own = append(own, backlog)
		case !c.Principal.Limited():
			others = append(others, backlog)
		}
	}
	return append(own, others...), err
}

// batch is some texts on their way to having vectors.
type batch struct {
	model      *embed.Model
	calibrated bool
	backlogs   []*index.Backlog
	texts      map[index.Key]string
	vectors    map[string]map[index.Key][]float32 // by shelf
	unrelated  [][]float32
}

// collect reads up to limit of the newest texts that have no vector. It returns nil if there are none.
func collect(c *op.Call, model *embed.Model, limit int) (b *batch, err error) {
	b = &batch{model: model, texts: map[index.Key]string{}}
	if b.backlogs, err = backlogsOf(c, model); err != nil {
		return nil, err
	}
	for _, backlog := range b.backlogs {
		if err := b.add(c, backlog, min(len(b.texts)+int(backlog.Missing), limit)); err != nil {
			return nil, err
		}
	}
	if len(b.texts) == 0 {
		return nil, nil
	}
	b.calibrated, err = index.Calibrated(c.Tx, model.ID())
	return b, err
}

// add takes a shelf's texts until the batch has the wanted size.
func (b *batch) add(c *op.Call, backlog *index.Backlog, wanted int) error {
	for len(b.texts) < wanted {
		keys, err := backlog.Next(c.Tx, wanted-len(b.texts))
		if err != nil || len(keys) == 0 {
			return err
		}
		texts, err := loaderOf(c, backlog.Shelf)(keys)
		if err != nil {
			return err
		}
		maps.Copy(b.texts, texts)
	}
	return nil
}

// embed computes the vectors. It needs no transaction.
func (b *batch) embed(ctx context.Context) error {
	var keys []index.Key
	var texts []string
	for key, text := range b.texts {
		keys, texts = append(keys, key), append(texts, text)
	}
	if !b.calibrated {
		texts = append(texts, unrelatedTexts()...)
	}
	vectors, err := b.model.EmbedBatch(ctx, texts, tokenLimit(b.model))
	if err != nil {
		return err
	}
	b.vectors, b.unrelated = map[string]map[index.Key][]float32{}, vectors[len(keys):]
	for i, key := range keys {
		if b.vectors[key.Shelf] == nil {
			b.vectors[key.Shelf] = map[index.Key][]float32{}
		}
		b.vectors[key.Shelf][key] = vectors[i]
	}
	return nil
}

// store saves the vectors of the texts that are still there.
func (b *batch) store(c *op.Call) error {
	for _, backlog := range b.backlogs {
		if vectors := b.vectors[backlog.Shelf]; vectors != nil {
			if err := backlog.Store(c.Tx, vectors, loaderOf(c, backlog.Shelf)); err != nil {
				return err
			}
		}
	}
	if b.calibrated {
		return nil
	}
	return index.Calibrate(c.Tx, b.model.ID(), b.unrelated)
}

// unrelatedTexts show how close a model puts texts that have nothing to do with each other.
func unrelatedTexts() []string {
	return []string{
		"The recipe calls for two eggs and a cup of flour.",
		"Database migrations run before the server starts.",
		"She won the marathon in record time.",
		"Please rename this variable.",
		"Interest rates rose again last quarter.",
		"The button is misaligned on small screens.",
		"Glaciers retreat as the climate warms.",
		"The build fails with a linker error.",
	}
}
