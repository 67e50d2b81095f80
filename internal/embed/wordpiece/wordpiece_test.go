package wordpiece_test

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/wordpiece"
	"github.com/afterword/afterword/internal/proptest"
)

func vocabulary() []string {
	return strings.Fields(`[UNK] [SEP] run ##n ##ning ##s cafe Café a ##a " _ $ 数 据 ᄒ ##ᅡ`)
}

func file(t testing.TB) string {
	t.Helper()
	return `{"added_tokens": [{"content": "[SEP]"}],` + string(embedtest.Tokenizer(t, vocabulary()...)[1:])
}

func spell(t *testing.T, file, text string) string {
	t.Helper()
	tokenizer, err := wordpiece.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	var tokens []string
	for _, id := range tokenizer.Encode(text, math.MaxInt) {
		tokens = append(tokens, vocabulary()[id])
	}
	return strings.Join(tokens, " ")
}

func TestEncode(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                       "",
		"Running\u00a0RUNS\r\n":  "run ##ning run ##s",
		"runx run":               "[UNK] run",
		"CAFÉ cafe\u0301":        "cafe cafe",
		`"run_a$`:                `" run _ a $`,
		"a数据a 하":                 "a 数 据 a ᄒ ##ᅡ",
		"r\x00u\u200bn\xff":      "run",
		"a[SEP]a":                "a [SEP] a",
		strings.Repeat("a", 100): "a" + strings.Repeat(" ##a", 99),
		strings.Repeat("a", 101): "[UNK]",
	} {
		if got := spell(t, file(t), text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	cased := strings.Replace(file(t), `"lowercase":true`, `"lowercase":false`, 1)
	if got := spell(t, cased, "Café Run"); got != "Café [UNK]" {
		t.Errorf("cased: got %q", got)
	}
}

func FuzzEncode(f *testing.F) {
	f.Add(file(f), "Running a[SEP]数据 runs", 3)
	f.Add(file(f)[:90], "", -1)
	f.Fuzz(func(t *testing.T, file, text string, limit int) {
		tokenizer, err := wordpiece.Parse([]byte(file))
		if err != nil {
			return
		}
		all := tokenizer.Encode(text, math.MaxInt)
		if slices.ContainsFunc(all, func(id int32) bool { return id < 0 || int(id) >= tokenizer.Size() }) {
			t.Errorf("%v is outside a vocabulary of %d", all, tokenizer.Size())
		}
		if got := tokenizer.Encode(text, limit); !slices.Equal(got, all[:max(0, min(limit, len(all)))]) {
			t.Errorf("the first %d of %v are not %v", limit, all, got)
		}
	})
}

func TestParseAgreesWithEncodingJSON(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(rt *rapid.T) {
		awkward := rapid.SampledFrom([]string{"vocab", `"vocab":{`, `\`, "<", "}", ""})
		tokens := rapid.SliceOfNDistinct(rapid.OneOf(rapid.String(), awkward), 1, 40, rapid.ID).Draw(rt, "tokens")
		var file bytes.Buffer
		if err := json.Indent(&file, embedtest.Tokenizer(t, tokens...), "\r", "\t "); err != nil {
			rt.Fatal(err)
		}
		tokenizer, err := wordpiece.Parse(file.Bytes())
		if err != nil {
			rt.Fatal(err)
		}
		for want, token := range tokens {
			if id, ok := tokenizer.ID(token); !ok || int(id) != want {
				rt.Fatalf("%q has id %d, %v; want %d", token, id, ok, want)
			}
		}
		cut := rapid.IntRange(0, file.Len()-1).Draw(rt, "cut")
		if _, err := wordpiece.Parse(file.Bytes()[:cut]); err == nil {
			rt.Fatal("a file cut short was accepted")
		}
	})
}
