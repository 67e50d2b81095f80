package afterword

import (
	"encoding/json"
	"io"
)

// copyLines writes the lines of an answer {"lines": [...]} as they arrive. Its errors are not retried, since some
// lines may have been written.
func (t httpTransport) copyLines(to io.Writer, answer io.Reader) error {
	decoder := json.NewDecoder(answer)
	if !nextAre(decoder, json.Delim('{'), "lines", json.Delim('[')) {
		return Errorf(Internal, "%s does not answer as an Afterword server does", t.URL)
	}
	var line json.RawMessage
	for decoder.More() && decoder.Decode(&line) == nil {
		if _, err := to.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	if !nextAre(decoder, json.Delim(']')) {
		return Errorf(Internal, "the answer of the server at %s broke off, and is incomplete; its log may say why, and `serve --timeout` allows more time", t.URL)
	}
	return nil
}

func nextAre(decoder *json.Decoder, tokens ...json.Token) bool {
	for _, want := range tokens {
		if got, err := decoder.Token(); err != nil || got != want {
			return false
		}
	}
	return true
}
