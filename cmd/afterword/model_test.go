package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/hub"
)

func TestModelCommands(t *testing.T) {
	t.Parallel()
	type response struct {
		Model      *embed.Info
		Installed  []hub.Installed
		Downloaded bool
	}
	static := embedtest.Static(t, []string{"car", "automobile"})
	s := newSandbox(t).with("HF_ENDPOINT=" + embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t), "acme/small": static}, nil))
	says := func(s *sandbox, code int, want string, args ...string) {
		t.Helper()
		if stdout, stderr, got := s.try("", args...); got != code || !strings.Contains(stdout+stderr, want) {
			t.Fatalf("%v exited %d, want %d and %q:\n%s%s", args, got, code, want, stdout, stderr)
		}
	}

	says(s, 0, `{"model":null,"installed":[]}`, "model", "--json")
	says(s, 0, "Installed "+hub.Default, "model", "pull")
	says(s, 0, "is up to date", "model", "pull")
	says(s, 1, "check the name", "model", "pull", "acme/unknown")
	says(s, 2, "set AFTERWORD_MODEL", "model", "pull", "./my/folder")

	pulled := runJSON[response](s, "model", "pull", "acme/small")
	shown := runJSON[response](s, "model")
	if !pulled.Downloaded || *shown.Model != *pulled.Model || shown.Model.Kind != "static" || len(shown.Installed) != 2 {
		t.Fatalf("pulled %+v, then shown %+v and %+v", pulled.Model, shown.Model, shown.Installed)
	}
	says(s, 0, "NOT IN USE", "model")

	loginPage := embedtest.Hub(t, nil, func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in</html>")) })
	})
	says(s.with("HF_ENDPOINT="+loginPage), 0, "did not look for an update", "model", "pull", "acme/small")
	says(s.with("HF_ENDPOINT="+loginPage), 1, "sign in to your network", "model", "pull", "acme/unknown")

	if err := os.Truncate(filepath.Join(pulled.Model.Folder, embed.WeightsFile), 100); err != nil {
		t.Fatal(err)
	}
	says(s, 1, "`afterword model pull acme/small`", "model")
	says(s.with("AFTERWORD_MODEL="+static), 0, "stays in use", "model", "pull", "acme/small")
	says(s.with("AFTERWORD_MODEL="+s.dir), 1, "correct or unset AFTERWORD_MODEL", "model")

	says(s, 0, "No model is in use", "model", "remove")
	says(s, 1, "no pulled model is in use", "model", "remove")
	says(s, 0, "Removed "+hub.Default, "model", "remove", "all-MiniLM-L6-v2")
	says(s, 0, `{"model":null,"installed":[]}`, "model", "--json")
}
