// Package enginetest gives tests a client of a real, empty store with a clock that they move. The same tests run on
// SQLite, on PostgreSQL (see dbtest) and, when AFTERWORD_TEST_SERVER is set, through a server.
package enginetest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db/dbtest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/server"
)

// Start is the time at which every world's clock starts.
func Start() time.Time { return time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC) }

// World is one store. Its own client is the actor "dev" in the project git.example.com/acme/shop.
type World struct {
	*afterword.Client
	Engine *engine.Engine
	// Location is the store's file or URL.
	Location string

	t       testing.TB
	elapsed atomic.Int64
}

// Open returns a new world.
func Open(t testing.TB) *World {
	t.Helper()
	w := &World{t: t, Location: dbtest.Location(t)}
	var err error
	if w.Engine, err = engine.Open(engine.Options{Store: w.Location, Now: w.Now, Home: t.TempDir(), ShortLived: true}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Engine.Close() })
	w.Client = w.connect(op.Owner(), afterword.Caller{Actor: "dev", Checkout: afterword.Checkout{Remote: "git.example.com/acme/shop"}})
	return w
}

func (w *World) connect(principal op.Principal, caller afterword.Caller) *afterword.Client {
	if os.Getenv("AFTERWORD_TEST_SERVER") == "" {
		return afterword.NewClient(w.Engine.Transport(principal), caller)
	}
	served := httptest.NewServer(server.New(server.Options{
		Engine: w.Engine, Authenticate: func(context.Context, string) (op.Principal, error) { return principal, nil },
	}))
	w.t.Cleanup(served.Close)
	return Must(afterword.Dial(afterword.Remote{URL: served.URL, Token: "any"}, caller))(w.t)
}

// Now returns the world's time.
func (w *World) Now() time.Time { return Start().Add(time.Duration(w.elapsed.Load())) }

// Advance moves the clock.
func (w *World) Advance(by time.Duration) { w.elapsed.Add(int64(by)) }

// With returns a client whose caller differs from the world's own as change says.
func (w *World) With(change func(*afterword.Caller)) *afterword.Client {
	caller := w.Caller()
	change(&caller)
	return w.As(caller)
}

// In returns a client in the project with another remote.
func (w *World) In(remote string) *afterword.Client {
	return w.With(func(caller *afterword.Caller) { caller.Checkout.Remote = remote })
}

// Holder returns a client that has the rights of a token.
func (w *World) Holder(principal op.Principal) *afterword.Client {
	return w.connect(principal, w.Caller())
}

// Note remembers a draft, or ends the test.
func (w *World) Note(draft afterword.Draft) afterword.Note {
	w.t.Helper()
	return Must(w.Remember(w.t.Context(), draft))(w.t).Note
}

// Notes imports count drafts at once, which is quicker than remembering each, or ends the test.
func (w *World) Notes(count int, draft func(i int) afterword.Draft) {
	w.t.Helper()
	var lines bytes.Buffer
	for i := range count {
		lines.Write(append(Must(json.Marshal(draft(i)))(w.t), '\n'))
	}
	Must(w.Import(w.t.Context(), &lines, afterword.ImportOptions{}))(w.t)
}

// Get returns a note as it is now, or ends the test.
func (w *World) Get(id string) afterword.Note {
	w.t.Helper()
	return Must(w.Show(w.t.Context(), afterword.NoteRequest{ID: id}))(w.t).Note
}

// Must ends the test on an error: Must(client.List(ctx, request))(t).Total.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
