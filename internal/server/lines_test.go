package server_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/server"
)

func TestAnExportThatIsCutAnywhereIsAnErrorAndIsNotRetried(t *testing.T) {
	s := serve(t, server.Options{})
	s.Note(afterword.Draft{Text: "lists end with ]} and <b>tags</b> stay"})
	var want bytes.Buffer
	if err := s.Export(t.Context(), &want, afterword.ExportRequest{}); err != nil {
		t.Fatal(err)
	}
	status, answer := s.send("POST /v1/export", s.token("reader", "read"), `{"project": "`+shop+`"}`)
	if status != http.StatusOK || !json.Valid([]byte(answer)) {
		t.Fatalf("got %d %s", status, answer)
	}
	whole := strings.LastIndex(answer, "]") + 1
	for cut := range whole + 1 {
		requests := 0
		proxy := roundTrip(func(*http.Request) (*http.Response, error) {
			requests++
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(answer[:cut]))}, nil
		})
		client := enginetest.Must(afterword.Dial(afterword.Remote{URL: s.url, HTTPClient: &http.Client{Transport: proxy}}, s.Caller()))(t)
		var got bytes.Buffer
		err := client.Export(t.Context(), &got, afterword.ExportRequest{})
		if (err == nil) != (cut == whole) || requests != 1 || !strings.HasPrefix(want.String(), got.String()) || err == nil && got.Len() != want.Len() {
			t.Fatalf("cut at %d of %d: %d requests gave %v and %q", cut, whole, requests, err, &got)
		}
	}
}

func TestAnExportThatFailsPartwayIsNotValidJSON(t *testing.T) {
	s := serve(t, server.Options{})
	s.Note(afterword.Draft{Text: "deploys need a ticket"})
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/v1/export", strings.NewReader(`{"project": "`+shop+`"}`))
	request.Header.Set("Authorization", "Bearer "+s.token("reader", "read"))
	answer := losingNotes{httptest.NewRecorder()}
	s.handler.ServeHTTP(answer, request)
	if body := answer.recorder.Body; !strings.Contains(body.String(), `"records":1`) || json.Valid(body.Bytes()) || strings.Contains(body.String(), "]}\n") {
		t.Errorf("got %s", body)
	}
}

type roundTrip func(*http.Request) (*http.Response, error)

func (r roundTrip) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

type losingNotes struct{ recorder *httptest.ResponseRecorder }

func (l losingNotes) Header() http.Header    { return l.recorder.Header() }
func (l losingNotes) WriteHeader(status int) { l.recorder.WriteHeader(status) }

func (l losingNotes) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(`"record":"note"`)) {
		return 0, errors.New("lost")
	}
	return l.recorder.Write(data)
}
