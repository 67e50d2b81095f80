package textfile

import "testing"

func TestClipCutsBetweenWordsOrCharacters(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"exactly sixteen!":           "exactly sixteen!",
		"the token abcdefghijklmnop": "the token…",
		"a 缓存缓存缓存缓存":                 "a 缓存缓…",
	} {
		if got := Clip(text, 16); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
