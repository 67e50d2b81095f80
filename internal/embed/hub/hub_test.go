package hub_test

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/embed/hub"
)

func newHub(t *testing.T, endpoint string) *hub.Hub {
	t.Helper()
	h, err := hub.New(func(name string) string { return map[string]string{"HF_ENDPOINT": endpoint + "/"}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func mustPull(t *testing.T, h *hub.Hub, home, name string) hub.Pulled {
	t.Helper()
	pulled, err := h.Pull(t.Context(), home, name)
	if err != nil {
		t.Fatal(err)
	}
	return pulled
}

func idOf(t *testing.T, folder string) string {
	t.Helper()
	m, err := embed.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	return m.ID()
}

// tamper lets change alter each answer for a file before it is sent. A body cut short breaks the connection.
func tamper(file string, change func(*http.Request, *httptest.ResponseRecorder)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			next.ServeHTTP(answer, r)
			if strings.HasSuffix(r.URL.Path, file) {
				change(r, answer)
			}
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = w.Write(answer.Body.Bytes())
		})
	}
}

func TestPullInstallsSwitchesAndRemoves(t *testing.T) {
	t.Parallel()
	home, bert, static := t.TempDir(), embedtest.Transformer(t), embedtest.Static(t, []string{"word"})
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: bert, "minishlab/potion-test": static}, nil))
	var done, total int64
	h.Progress = func(d, all int64) { done, total = d, all }

	first := mustPull(t, h, home, "")
	if !first.Downloaded || first.Unchecked || done == 0 || done != total || idOf(t, embed.Chosen(home)) != idOf(t, bert) {
		t.Fatalf("first pull: %+v, progress %d of %d", first, done, total)
	}
	h.Progress = nil
	if mustPull(t, h, home, "potion-test"); idOf(t, embed.Chosen(home)) != idOf(t, static) {
		t.Error("the model pulled last is not in use")
	}
	if again := mustPull(t, h, home, "https://huggingface.co/"+hub.Default); again.Downloaded || embed.Chosen(home) != first.Folder {
		t.Errorf("pulling an installed model: %+v, using %s", again, embed.Chosen(home))
	}

	if _, err := hub.Remove(t.Context(), home, "potion-test"); err != nil || embed.Chosen(home) != first.Folder {
		t.Errorf("removing another model: %v, using %q", err, embed.Chosen(home))
	}
	if models, err := hub.List(home); err != nil || len(models) != 1 || models[0].Name != hub.Default || models[0].Bytes != total {
		t.Errorf("List = %+v, %v", models, err)
	}
	if _, err := hub.Remove(t.Context(), home, ""); err != nil || embed.Chosen(home) != "" {
		t.Errorf("removing the model in use: %v, using %q", err, embed.Chosen(home))
	}
	for _, name := range []string{"", hub.Default} {
		if _, err := hub.Remove(t.Context(), home, name); afterword.ErrorCode(err) != afterword.NotFound {
			t.Errorf("removing %q again: %v", name, err)
		}
	}
}

func TestPullRepairsDamage(t *testing.T) {
	t.Parallel()
	home, source := t.TempDir(), embedtest.Transformer(t)
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: source}, nil))
	folder := mustPull(t, h, home, "").Folder
	if err := os.Truncate(filepath.Join(folder, embed.WeightsFile), 9000); err != nil {
		t.Fatal(err)
	}
	if !mustPull(t, h, home, "").Downloaded || idOf(t, folder) != idOf(t, source) {
		t.Error("the damaged copy was kept")
	}
}

func TestFailedPullKeepsTheInstalledModel(t *testing.T) {
	t.Parallel()
	flipLastBit := func(_ *http.Request, answer *httptest.ResponseRecorder) {
		answer.Body.Bytes()[answer.Body.Len()-1] ^= 1
	}
	status := func(code int) func(*http.Request, *httptest.ResponseRecorder) {
		return func(_ *http.Request, answer *httptest.ResponseRecorder) { answer.Code = code }
	}
	unchecked := func(body string) func(*http.Request, *httptest.ResponseRecorder) {
		return func(_ *http.Request, answer *httptest.ResponseRecorder) {
			*answer = *httptest.NewRecorder()
			answer.Body.WriteString(body)
		}
	}
	for want, wrap := range map[string]func(http.Handler) http.Handler{
		"model.safetensors does not match its checksum": tamper(embed.WeightsFile, flipLastBit),
		"tokenizer.json does not match its checksum":    tamper("tokenizer.json", flipLastBit),
		"has no model.safetensors":                      tamper(embed.WeightsFile, status(http.StatusNotFound)),
		"refused (HTTP 401)":                            tamper("config.json", status(http.StatusUnauthorized)),
		"answered HTTP 503 for modules.json":            tamper("modules.json", status(http.StatusServiceUnavailable)),
		`type "mpnet" are not supported`:                tamper("/main/config.json", unchecked(`{"model_type": "mpnet"}`)),
		"model.safetensors: not a safetensors file":     tamper(embed.WeightsFile, unchecked("version https://git-lfs.github.com/spec/v1")),
		"a web page in place of model.safetensors":      tamper(embed.WeightsFile, unchecked("<html>Sign in</html>")),
		"changed on": tamper(embed.WeightsFile, func(_ *http.Request, answer *httptest.ResponseRecorder) {
			answer.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		}),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			home, old := t.TempDir(), embedtest.Static(t, []string{"word"})
			mustPull(t, newHub(t, embedtest.Hub(t, map[string]string{hub.Default: old}, nil)), home, "")
			h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)}, wrap))
			if _, err := h.Pull(t.Context(), home, ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "try "+hub.Default) {
				t.Errorf("got %v", err)
			}
			if idOf(t, embed.Chosen(home)) != idOf(t, old) {
				t.Error("the installed model changed")
			}
		})
	}
}

func TestPullResumes(t *testing.T) {
	t.Parallel()
	home, source := t.TempDir(), embedtest.Transformer(t)
	var sent, allowance atomic.Int64
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: source},
		tamper(embed.WeightsFile, func(_ *http.Request, answer *httptest.ResponseRecorder) {
			if answer.Code != http.StatusFound {
				answer.Body.Truncate(min(answer.Body.Len(), 10_000, int(allowance.Load()-sent.Load())))
				sent.Add(int64(answer.Body.Len()))
			}
		})))

	allowance.Store(25_000)
	if _, err := h.Pull(t.Context(), home, ""); afterword.ErrorCode(err) != afterword.Unavailable || embed.Chosen(home) != "" {
		t.Fatalf("broken download: %v, using %q", err, embed.Chosen(home))
	}
	allowance.Store(1 << 30)
	mustPull(t, h, home, "")
	if models, err := hub.List(home); err != nil || models[0].Bytes != sent.Load() {
		t.Errorf("%d bytes were sent for %+v (%v)", sent.Load(), models, err)
	}
}

func TestAnUnfinishedDownloadCanBeRemoved(t *testing.T) {
	t.Parallel()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)},
		tamper(embed.WeightsFile, func(r *http.Request, answer *httptest.ResponseRecorder) {
			if answer.Code == http.StatusOK {
				answer.Body.Truncate(min(answer.Body.Len(), 10_000))
			} else if r.Header.Get("Range") != "" {
				answer.Code = http.StatusServiceUnavailable
			}
		})))
	for _, name := range []string{"", hub.Default} {
		home := t.TempDir()
		if _, err := h.Pull(t.Context(), home, ""); err == nil {
			t.Fatal("the download was not interrupted")
		}
		if _, err := hub.Remove(t.Context(), home, "acme/other"); afterword.ErrorCode(err) != afterword.NotFound {
			t.Errorf("removing another model: %v", err)
		}
		removed, err := hub.Remove(t.Context(), home, name)
		if err != nil || removed.Name != hub.Default || removed.Bytes != 10_000 {
			t.Errorf("removing %q: %+v, %v", name, removed, err)
		}
		if left, err := os.ReadDir(embed.Dir(home)); err != nil || len(left) != 1 || left[0].Name() != ".lock" {
			t.Errorf("left %v, %v", left, err)
		}
	}
}

func TestWithoutTheHubOnlyAnIntactInstalledModelIsPutToUse(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t), "acme/small": embedtest.Static(t, []string{"word"})}, nil))
	first, small := mustPull(t, h, home, ""), mustPull(t, h, home, "acme/small")
	if err := os.Truncate(filepath.Join(small.Folder, embed.WeightsFile), 100); err != nil {
		t.Fatal(err)
	}
	for words, answer := range map[string]http.HandlerFunc{
		"could not get": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"HTTP 503":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"a web page":    func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("\n<meta charset=utf-8>Sign in")) },
	} {
		if err := embed.Choose(home, ""); err != nil {
			t.Fatal(err)
		}
		down := newHub(t, embedtest.Hub(t, nil, func(http.Handler) http.Handler { return answer }))
		for _, name := range []string{"acme/small", "acme/absent"} {
			_, err := down.Pull(t.Context(), home, name)
			if afterword.ErrorCode(err) != afterword.Unavailable || !strings.Contains(err.Error(), words) || embed.Chosen(home) != "" {
				t.Errorf("%s, with %q: %v, using %q", name, words, err, embed.Chosen(home))
			}
		}
		if pulled := mustPull(t, down, home, ""); pulled.Offline == nil || pulled.Downloaded || embed.Chosen(home) != first.Folder {
			t.Errorf("with %q: %+v, using %q", words, pulled, embed.Chosen(home))
		}
	}
	if again := mustPull(t, h, home, ""); again.Downloaded || again.Offline != nil {
		t.Errorf("with the hub back: %+v", again)
	}
}

func TestPullSaysWhenThereIsNoChecksum(t *testing.T) {
	t.Parallel()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)},
		tamper(embed.WeightsFile, func(_ *http.Request, answer *httptest.ResponseRecorder) { answer.Header().Del("X-Linked-Etag") })))
	if pulled := mustPull(t, h, t.TempDir(), ""); !pulled.Unchecked {
		t.Errorf("got %+v", pulled)
	}
}

func TestPullFromMirrorThatDescribesFilesOnlyOnHEAD(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)},
		tamper("", func(r *http.Request, answer *httptest.ResponseRecorder) {
			if r.Method == http.MethodGet {
				for _, header := range []string{"Etag", "X-Linked-Etag", "X-Repo-Commit"} {
					answer.Header().Del(header)
				}
			}
		})))
	if first, second := mustPull(t, h, home, ""), mustPull(t, h, home, ""); first.Unchecked || second.Downloaded {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestCancelledPullInstallsNothing(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)},
		tamper(embed.WeightsFile, func(*http.Request, *httptest.ResponseRecorder) { cancel() })))
	if _, err := h.Pull(ctx, home, ""); !errors.Is(err, context.Canceled) || embed.Chosen(home) != "" {
		t.Errorf("got %v, using %q", err, embed.Chosen(home))
	}
}

func TestConcurrentPullsDownloadOnce(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	h := newHub(t, embedtest.Hub(t, map[string]string{hub.Default: embedtest.Transformer(t)}, nil))
	var downloads atomic.Int32
	var pulls sync.WaitGroup
	for range 3 {
		pulls.Go(func() {
			if pulled, err := h.Pull(t.Context(), home, ""); err != nil {
				t.Error(err)
			} else if pulled.Downloaded {
				downloads.Add(1)
			}
		})
	}
	if pulls.Wait(); downloads.Load() != 1 {
		t.Errorf("%d downloads", downloads.Load())
	}
}

func TestBadNamesAndEndpoints(t *testing.T) {
	t.Parallel()
	h := newHub(t, embedtest.Hub(t, nil, nil))
	for _, name := range []string{"..", "../x", "a/..", "/models/x", "a/b/c", `a\b`, "a b", "a--b/c", "a/b?x=1", "./x"} {
		if _, err := h.Pull(t.Context(), t.TempDir(), name); afterword.ErrorCode(err) != afterword.Invalid {
			t.Errorf("Pull(%q): %v", name, err)
		}
	}
	if _, err := hub.New(func(string) string { return "mirror.example" }); afterword.ErrorCode(err) != afterword.Invalid {
		t.Errorf("an endpoint with no scheme: %v", err)
	}
}
