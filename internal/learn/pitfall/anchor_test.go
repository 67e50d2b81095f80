package pitfall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/gitcmd"
)

func TestFilesAreLookedUpInTheCheckout(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for _, name := range strings.Fields("cart/total.go cart/main.go web/main.go web/src/page.ts") {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := (gitcmd.Git{Dir: root}).Text(t.Context(), "init", "-q"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ why, dir, named, want string }{
		{"a base name", "", "total.go", "cart/total.go"},
		{"a path from a subproject", "", "src/page.ts", "web/src/page.ts"},
		{"a module's name in front", "", "shop/cart/total.go", "cart/total.go"},
		{"two files of that name", "", "main.go", ""},
		{"the one where the command ran", "web", "main.go", "web/main.go"},
		{"a missing file beside a real one", "", "gen/out.go cart/total.go", "cart/total.go"},
		{"a log of another branch", "", "tax/rate.go tax/table.go", "tax/rate.go"},
	} {
		files := &checkout{root: root, dir: filepath.Join(root, c.dir)}
		if got := files.anchors(t.Context(), strings.Fields(c.named)); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}
