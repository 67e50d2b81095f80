package workspace

import (
	"path/filepath"
	"strings"
	"testing"
)

func FuzzAnchorsStayInTheRepository(f *testing.F) {
	for _, seed := range []string{"cart.go:12:9", "C#/a.cs#Cart.total()", "a/../../b", "/etc/hosts", "*.go", "#"} {
		f.Add(seed)
	}
	root, err := filepath.EvalSymlinks(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	w := &Workspace{Root: root, Dir: root}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, ok := w.parseAnchor(text); ok && !filepath.IsLocal(parsed.path) {
			t.Fatalf("%q is read as %q", text, parsed.path)
		}
		if spelled, err := w.Anchors([]string{text}); err == nil && !filepath.IsLocal(w.splitAnchor(spelled[0]).path+"x") {
			t.Fatalf("%q is kept as %q", text, spelled[0])
		}
	})
}

func FuzzADefinitionIsAMention(f *testing.F) {
	f.Add("func (m *Money) Round() { // half to even", "Money.Round()")
	f.Add("  public static Map<String, Long> 合计(long n) {", "合计")
	f.Fuzz(func(t *testing.T, line, symbol string) {
		line, _, _ = strings.Cut(line, "\n")
		for _, name := range symbolNames(symbol) {
			if defines(line, name) && !mentions(line, name) {
				t.Fatalf("%q defines %q without mentioning it", line, name)
			}
		}
	})
}

func FuzzALaterRemoteHidesNoEarlierOne(f *testing.F) {
	f.Add("[remote \"origin\"]\n\turl = \"git@example.com:a/b.git\" ; ours\n[include]\npath = x", "[remote \"origin\"] url = c\\")
	f.Fuzz(func(t *testing.T, config, more string) {
		before, _ := readRemotes(config)
		after, _ := readRemotes(config + "\n" + more)
		for name, url := range before {
			if name == "" || url != "" && after[name] != url {
				t.Fatalf("the remote %q was %q and is %q", name, url, after[name])
			}
		}
	})
}
