package mcp

import (
	"bytes"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func FuzzEveryLineIsDeliveredOrRefused(f *testing.F) {
	f.Add("\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r\n\n[]\n{\n" + `{"jsonrpc":"2.0","id":{},"result":1}`)
	f.Fuzz(func(t *testing.T, input string) {
		want := 0
		for line := range strings.Lines(input) {
			if strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) != "" {
				want++
			}
		}
		var out bytes.Buffer
		s := newStream(strings.NewReader(input), &out)
		s.incoming = make(chan jsonrpc.Message, want)
		if err := s.readLines(); err != nil {
			t.Fatal(err)
		}
		if refused := bytes.Count(out.Bytes(), []byte("\n")); len(s.incoming)+refused != want {
			t.Fatalf("of %d lines, %d were delivered and %d refused", want, len(s.incoming), refused)
		}
	})
}
