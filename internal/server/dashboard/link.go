package dashboard

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"sync/atomic"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

// Link is the way into `ui`: a code that can be exchanged once, for a token that lasts as long as the process.
// The code is harmless once it is in a browser's history, and the token is never in a URL.
type Link struct {
	code, token string
	used        atomic.Bool
	caller      afterword.Caller
}

// NewLink returns a link to the owner's view of a store. The page acts as the caller, and starts in its project.
func NewLink(caller afterword.Caller) *Link {
	return &Link{code: rand.Text(), token: rand.Text(), caller: caller}
}

// URL returns the link on a server such as http://127.0.0.1:7464. The code is in the fragment, which a prefetch does not use up.
func (l *Link) URL(base string) string { return base + "/#code=" + l.code }

// Authenticate accepts the link's token alone.
func (l *Link) Authenticate(_ context.Context, secret string) (op.Principal, error) {
	if !same(secret, l.token) {
		return op.Principal{}, afterword.Errorf(afterword.Unauthorized, "this page is not signed in: run `afterword ui` for a new link")
	}
	return op.Owner(), nil
}

// Handler is [Handler] with the exchange at POST /link.
func (l *Link) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /link", l.exchange)
	mux.Handle("/", Handler())
	return mux
}

func (l *Link) exchange(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Code string `json:"code"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10)).Decode(&request)
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, afterword.Invalid, "the body must be JSON with the link's code")
	case !same(request.Code, l.code):
		refuse(w, http.StatusUnauthorized, afterword.Unauthorized, "this is not the link that was printed: copy all of it, or run `afterword ui` for a new one")
	case l.used.Swap(true):
		refuse(w, http.StatusUnauthorized, afterword.Unauthorized, "this link has been used: run `afterword ui` for a new one")
	default:
		reply(w, http.StatusOK, map[string]any{"token": l.token, "caller": l.caller})
	}
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func refuse(w http.ResponseWriter, status int, code afterword.Code, message string) {
	reply(w, status, map[string]any{"error": afterword.Error{Code: code, Message: message}})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the browser has gone
}
