package op_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/hub"
	"github.com/afterword/afterword/internal/engine/op"
)

func TestARunningEngineTakesUpARepairedOrUpdatedModel(t *testing.T) {
	t.Parallel()
	home, warnings := t.TempDir(), 0
	pull := func(source string) {
		endpoint := embedtest.Hub(t, map[string]string{hub.Default: source}, nil)
		h, err := hub.New(func(name string) string { return map[string]string{"HF_ENDPOINT": endpoint}[name] })
		if err == nil {
			_, err = h.Pull(t.Context(), home, "")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	e := &op.Environment{Home: home, Getenv: func(string) string { return "" }, Warn: func(string) { warnings++ }}
	defer e.Close()

	source := embedtest.Transformer(t)
	pull(source)
	if err := os.Truncate(filepath.Join(embed.Chosen(home), embed.WeightsFile), 100); err != nil {
		t.Fatal(err)
	}
	if first, second := e.Model(), e.Model(); first != nil || second != nil || warnings != 1 {
		t.Fatalf("a damaged model gave %v and %v, with %d warnings", first, second, warnings)
	}

	pull(source)
	repaired := e.Model()
	if repaired == nil || e.Model() != repaired {
		t.Fatal("the repaired model is not used, or is opened anew for each call")
	}

	pull(embedtest.Static(t, []string{"word"}))
	if updated := e.Model(); updated == nil || updated.ID() == repaired.ID() || warnings != 1 {
		t.Errorf("the update is not used, or there were %d warnings", warnings)
	}
}
