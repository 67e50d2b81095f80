package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// EmbedOperation gives vectors to one batch of the notes and passages that lack them.
const EmbedOperation = "embed"

// Vectors says how far a store's vectors are behind its texts.
type Vectors struct {
	// Model names the embedding model of the engine, which may be a server's. It is empty if there is none.
	Model string `json:"model"`
	// Missing counts the notes and passages that are so far found only by their words.
	Missing int `json:"missing"`
}

// VectorStatus changes nothing.
func VectorStatus(ctx context.Context, client *afterword.Client) (Vectors, error) {
	return call[Vectors](ctx, client, "vector_status", None{})
}

// CatchUp embeds what lacks a vector, and returns how many were done. Each batch is committed, so it can
// be stopped at any time and run again. With no model it does nothing. Progress may be nil.
func CatchUp(ctx context.Context, client *afterword.Client, progress func(done, total int)) (done int, err error) {
	before, err := VectorStatus(ctx, client)
	for err == nil && before.Missing > 0 {
		var after Vectors
		if after, err = call[Vectors](ctx, client, EmbedOperation, None{}); err != nil || after.Model == "" || after.Missing >= before.Missing {
			break
		}
		done, before = done+before.Missing-after.Missing, after
		if progress != nil {
			progress(done, done+after.Missing)
		}
	}
	return done, err
}
