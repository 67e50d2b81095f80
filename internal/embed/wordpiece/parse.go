// Package wordpiece splits text into the tokens of a BERT vocabulary, as Hugging Face's tokenizers library does.
package wordpiece

import (
	"errors"
	"fmt"
	"math"

	"github.com/tidwall/gjson"
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	vocabulary  map[string]int32
	size        int
	unknown     int32
	prefix      string // marks a piece that continues a word
	longestWord int    // in characters; a longer word is unknown
	special     []string

	clean, splitHan, stripAccents, lowercase bool
}

// Parse reads a tokenizer.json. It runs on every prompt, so the vocabulary's keys are parts of
// file rather than copies, and nothing is decoded by reflection.
func Parse(file string) (*Tokenizer, error) {
	if !gjson.Valid(file) {
		return nil, errors.New("not valid JSON: damaged or cut short")
	}
	root := gjson.Parse(file).Map()
	model, normalizer := root["model"].Map(), root["normalizer"].Map()
	if !model["vocab"].IsObject() || model["merges"].Exists() || normalizer["type"].Str != "BertNormalizer" ||
		root["pre_tokenizer"].Get("type").Str != "BertPreTokenizer" {
		return nil, errors.New("only BERT's WordPiece tokenizer is supported")
	}
	t := &Tokenizer{
		prefix:       model["continuing_subword_prefix"].Str,
		longestWord:  int(model["max_input_chars_per_word"].Int()),
		clean:        normalizer["clean_text"].Bool(),
		splitHan:     normalizer["handle_chinese_chars"].Bool(),
		lowercase:    normalizer["lowercase"].Bool(),
		stripAccents: normalizer["strip_accents"].Bool(),
	}
	if normalizer["strip_accents"].Type == gjson.Null {
		t.stripAccents = t.lowercase
	}
	if err := t.readVocabulary(model["vocab"]); err != nil {
		return nil, err
	}
	var ok bool
	if t.unknown, ok = t.ID(model["unk_token"].Str); !ok {
		return nil, errors.New("the vocabulary has no token for unknown words")
	}
	for _, added := range root["added_tokens"].Array() {
		token := added.Get("content").Str
		if _, ok := t.ID(token); !ok || token == "" {
			return nil, fmt.Errorf("the added token %q is not in the vocabulary, which is not supported", token)
		}
		t.special = append(t.special, token)
	}
	return t, nil
}

func (t *Tokenizer) readVocabulary(vocabulary gjson.Result) (err error) {
	const bytesPerEntry = 16
	t.vocabulary = make(map[string]int32, len(vocabulary.Raw)/bytesPerEntry)
	vocabulary.ForEach(func(token, id gjson.Result) bool {
		if id.Type != gjson.Number || id.Num < 0 || id.Num >= math.MaxInt32 {
			err = fmt.Errorf("the token %q has a bad id", token.Str)
			return false
		}
		t.vocabulary[token.Str] = int32(id.Num)
		t.size = max(t.size, int(id.Num)+1)
		return true
	})
	return err
}

// ID returns the id of a token of the vocabulary.
func (t *Tokenizer) ID(token string) (id int32, ok bool) {
	id, ok = t.vocabulary[token]
	return id, ok
}

// Size returns one more than the highest id.
func (t *Tokenizer) Size() int { return t.size }

// Unknown returns the id that stands for a word that the vocabulary cannot spell.
func (t *Tokenizer) Unknown() int32 { return t.unknown }
