package setup

import (
	"bytes"
	"testing"
)

func FuzzAnEditedDocumentIsStillValid(f *testing.F) {
	for _, seed := range []string{"", "\ufeff{\r\n\t\"a\": [1] // mine\r\n}", `{"a":{}/* x */}`, "{ // none\n}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := parseDocument(data)
		if err != nil {
			return
		}
		members := len(children(&d.root))
		if members > 0 && !bytes.Equal(d.bytes(), data) {
			t.Fatalf("unedited, %q became %q", data, d.bytes())
		}
		if err := d.add(&d.root, 0, "added", map[string]string{"key": "value"}); err != nil {
			t.Fatal(err)
		}
		again, err := parseDocument(d.bytes())
		if err != nil || len(children(&again.root)) != members+1 || text(lookup(&again.root, "added", "key")) != "value" {
			t.Fatalf("%q became %q: %v", data, d.bytes(), err)
		}
	})
}

func FuzzInstallingInTOMLTwiceIsInstallingOnce(f *testing.F) {
	for _, seed := range []string{"", "model = 'x'\r\n[mcp_servers.other]\r\ncommand = 'y' # mine", "[mcp_servers.afterword]\ncommand = 'old'\nargs = ['mcp']\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		once, err := installTOML(data, "afterword")
		if err != nil {
			return
		}
		if twice, err := installTOML(once, "afterword"); err != nil || !bytes.Equal(twice, once) {
			t.Fatalf("%q became %q: %v", once, twice, err)
		}
		if removed, err := uninstallTOML(once); err == nil {
			if config, err := parseTOML(removed); err != nil || subtable(config, "mcp_servers", serverName) != nil {
				t.Fatalf("removal left %q: %v", removed, err)
			}
		}
	})
}
