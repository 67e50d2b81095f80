// Package wordpiece splits text into the tokens of a BERT vocabulary, as Hugging Face's tokenizers library does.
package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	vocabulary  *vocabulary
	unknown     int32
	prefix      string // marks a piece that continues a word
	longestWord int    // in characters; a longer word is unknown
	special     []string

	clean, splitHan, stripAccents, lowercase bool
}

// settings is a tokenizer.json without its vocabulary.
type settings struct {
	Added      []struct{ Content string } `json:"added_tokens"`
	Splitter   struct{ Type string }      `json:"pre_tokenizer"`
	Normalizer struct {
		Type         string
		Lowercase    bool
		Clean        bool  `json:"clean_text"`
		SplitHan     bool  `json:"handle_chinese_chars"`
		StripAccents *bool `json:"strip_accents"`
	}
	Model struct {
		Unknown     string `json:"unk_token"`
		Prefix      string `json:"continuing_subword_prefix"`
		LongestWord int    `json:"max_input_chars_per_word"` // only WordPiece has it
	}
}

// Parse reads a tokenizer.json. The caller must not change file afterwards.
func Parse(file []byte) (*Tokenizer, error) {
	vocabulary, rest, err := cutVocabulary(file)
	if err != nil {
		return nil, err
	}
	var s settings
	if json.Unmarshal(rest, &s) != nil {
		return nil, errDamaged
	}
	if vocabulary == nil || s.Model.LongestWord <= 0 || s.Normalizer.Type != "BertNormalizer" || s.Splitter.Type != "BertPreTokenizer" {
		return nil, errors.New("only BERT's WordPiece tokenizer is supported")
	}
	t := &Tokenizer{
		vocabulary:   vocabulary,
		prefix:       s.Model.Prefix,
		longestWord:  s.Model.LongestWord,
		clean:        s.Normalizer.Clean,
		splitHan:     s.Normalizer.SplitHan,
		lowercase:    s.Normalizer.Lowercase,
		stripAccents: s.Normalizer.Lowercase,
	}
	if s.Normalizer.StripAccents != nil {
		t.stripAccents = *s.Normalizer.StripAccents
	}
	var ok bool
	if t.unknown, ok = t.ID(s.Model.Unknown); !ok {
		return nil, errors.New("the vocabulary has no token for unknown words")
	}
	for _, added := range s.Added {
		if _, ok := t.ID(added.Content); !ok || added.Content == "" {
			return nil, fmt.Errorf("the added token %q is not in the vocabulary, which is not supported", added.Content)
		}
		t.special = append(t.special, added.Content)
	}
	return t, nil
}

// ID returns the id of a token of the vocabulary.
func (t *Tokenizer) ID(token string) (id int32, ok bool) { return t.vocabulary.find([]byte(token)) }

// Size returns one more than the highest id.
func (t *Tokenizer) Size() int { return t.vocabulary.size }

// Unknown returns the id that stands for a word that the vocabulary cannot spell.
func (t *Tokenizer) Unknown() int32 { return t.unknown }
