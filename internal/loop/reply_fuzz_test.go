package loop

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReplyIsPlainText(f *testing.F) {
	f.Add("> Fix it\n\x1b[1mDone\x1b[0m\n- **LESSON:** load the fixture\xff", "Fix it")
	f.Add(`{"type":"result","subtype":"success","session_id":"s","result":"LESSON: a\u0000b"}`, "Fix it\n```")
	f.Fuzz(func(t *testing.T, output, prompt string) {
		r := readReply(output, strings.ToValidUTF8(prompt, ""))
		for _, text := range append(r.lessons(), r.words, r.answer) {
			if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b") {
				t.Fatalf("got %q", text)
			}
		}
	})
}
