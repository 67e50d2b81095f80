package textfile

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAJSONErrorNamesItsLine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[\n{},\n]\n":               "line 3: bad JSON: invalid character ']'",
		"[\n{}\n":                   "line 2: bad JSON: unexpected",
		"[\n{\"uses\": \"1\"}\n]":   "line 2: unexpected string for uses",
		"[\n\n{\"uses\": 1.5}\n\n]": "line 3: unexpected number 1.5 for uses",
		"{}":                        "line 1: unexpected object",
	} {
		var into []struct{ Uses int }
		if got := JSONError(text, json.NewDecoder(strings.NewReader(text)).Decode(&into)); !strings.HasPrefix(got.Error(), want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
