package vector

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
)

// tokenLimit is how much of a text is embedded. A transformer's cost grows with it, and a hook pays that cost.
func tokenLimit(model *embed.Model) int {
	if model.Static() {
		return 512
	}
	return 128
}

// Meaning lets searches match a text by its meaning, and is nil without a model.
// The text is embedded at most once, however many searches use it.
func Meaning(c *op.Call, text string) *index.Meaning {
	model := c.Model()
	if model == nil {
		return nil
	}
	return &index.Meaning{Model: model.ID(), Embed: sync.OnceValue(func() []float32 {
		limit := tokenLimit(model)
		part := tellingPart(text, limit, model.CountTokens)
		if foreign(part, model.CountTokens) {
			return nil
		}
		vector, err := model.Embed(latinOnly(part), limit)
		if err != nil {
			c.Abandon(model, err)
			return nil
		}
		return vector
	})}
}

// tellingPart shortens a text to its start and its end, where people say what they want done with what they pasted.
func tellingPart(text string, limit int, countTokens func(string) int) string {
	const marks = 2 // a transformer adds a token at each end
	words, tailTokens := strings.Fields(text), limit/4
	head := fitting(slices.All(words), limit-tailTokens-marks, countTokens)
	if head == 0 { // a script with no spaces: the model cuts it short by itself
		return text
	}
	tail := fitting(slices.Backward(words[head:]), tailTokens, countTokens)
	return strings.Join(slices.Concat(words[:head], words[len(words)-tail:]), " ")
}

// fitting counts the words that fit into so many tokens.
func fitting(words iter.Seq2[int, string], tokens int, countTokens func(string) int) (count int) {
	for _, word := range words {
		if tokens -= max(countTokens(word), 1); tokens < 0 {
			break
		}
		count++
	}
	return count
}
