package dashboard_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/server/dashboard"
)

func send(handler http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	handler.ServeHTTP(response, request)
	return response
}

func TestOnlyThePagesFilesAreServed(t *testing.T) {
	t.Parallel()
	for _, want := range []struct {
		method, path, contentType string
		status                    int
	}{
		{"GET", "/", "text/html", 200},
		{"HEAD", "/assets/main.js", "text/javascript", 200},
		{"GET", "/assets/", "application/json", 404},
		{"GET", "/assets/../link.go", "application/json", 404},
		{"POST", "/link", "application/json", 404},
		{"POST", "/", "application/json", 405},
	} {
		got := send(dashboard.Handler(), want.method, want.path, "")
		if contentType := got.Header().Get("Content-Type"); got.Code != want.status || !strings.HasPrefix(contentType, want.contentType) {
			t.Errorf("%s %s: got %d %s", want.method, want.path, got.Code, contentType)
		}
	}
	tag := send(dashboard.Handler(), "GET", "/", "").Header().Get("ETag")
	if again := send(dashboard.Handler(), "GET", "/", "", "If-None-Match", tag); again.Code != http.StatusNotModified {
		t.Errorf("an unchanged page was sent again: %d", again.Code)
	}
}

func TestALinkIsExchangedOnce(t *testing.T) {
	t.Parallel()
	link := dashboard.NewLink(afterword.Caller{})
	handler := link.Handler()
	_, code, _ := strings.Cut(link.URL(""), "#code=")
	for body, want := range map[string]int{`{"code": "wrong"}`: 401, `{}`: 401, `code=` + code: 400} {
		if got := send(handler, "POST", "/link", body); got.Code != want {
			t.Errorf("%s: got %d, want %d", body, got.Code, want)
		}
	}

	var racers sync.WaitGroup
	var admitted atomic.Int32
	for range 8 {
		racers.Go(func() {
			var session struct{ Token string }
			_ = json.Unmarshal(send(handler, "POST", "/link", `{"code": "`+code+`"}`).Body.Bytes(), &session)
			if _, err := link.Authenticate(t.Context(), session.Token); err == nil {
				admitted.Add(1)
			}
		})
	}
	racers.Wait()
	if admitted.Load() != 1 {
		t.Errorf("the link let %d in", admitted.Load())
	}
	if _, err := link.Authenticate(t.Context(), code); afterword.ErrorCode(err) != afterword.Unauthorized {
		t.Errorf("the code served as a token: %v", err)
	}
}
