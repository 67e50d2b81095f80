package embedtest

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Hub serves the folders of models by name as Hugging Face does, and returns the value for HF_ENDPOINT.
// Weights come from a second server, after a redirect. If wrap is not nil, it stands before both servers.
func Hub(t testing.TB, folders map[string]string, wrap func(http.Handler) http.Handler) string {
	t.Helper()
	serve := func(answer func(w http.ResponseWriter, r *http.Request, data []byte)) string {
		var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name, file, _ := strings.Cut(r.URL.Path[1:], "/resolve/main/")
			if folders[name] == "" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			data, err := os.ReadFile(filepath.Join(folders[name], file))
			if err != nil {
				w.WriteHeader(http.StatusNotFound)
				return
			}
			weights, _ := os.ReadFile(filepath.Join(folders[name], "model.safetensors"))
			w.Header().Set("X-Repo-Commit", objectID(weights))
			answer(w, r, data)
		})
		if wrap != nil {
			handler = wrap(handler)
		}
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	storage := serve(func(w http.ResponseWriter, r *http.Request, data []byte) {
		w.Header().Del("X-Repo-Commit")
		w.Header().Set("Etag", `"`+strings.Repeat("0", 64)+`"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	})
	return serve(func(w http.ResponseWriter, r *http.Request, data []byte) {
		if strings.HasSuffix(r.URL.Path, ".safetensors") {
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			http.Redirect(w, r, storage+r.URL.Path, http.StatusFound)
			return
		}
		w.Header().Set("Etag", `W/"`+objectID(data)+`"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	})
}

func objectID(data []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))
}
