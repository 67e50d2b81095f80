// Package server puts the engine's operations on HTTP. It keeps no state of its own, so several can share a database.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
)

// DefaultTimeout is the time that a request has, unless the options say otherwise.
const DefaultTimeout = 2 * time.Minute

// Options configure a server. Only Engine is required.
type Options struct {
	Engine  *engine.Engine
	Version string
	Logger  *slog.Logger
	// Authenticate, if set, replaces the store's tokens.
	Authenticate func(ctx context.Context, secret string) (op.Principal, error)

	// Dashboard serves the paths that are not the API's. It needs no token, so it must hold no data.
	Dashboard http.Handler
	// MCP makes the handler of /mcp from a function that gives each request its client.
	MCP func(version string, clientFor func(*http.Request) *afterword.Client) http.Handler

	// Hosts are the names, besides those of the loopback, that clients may call the server by.
	Hosts []string
	// AnyAddress also lets them call it by any IP address.
	AnyAddress bool
	// Rate is how many requests a second each token may make. Zero means no limit.
	Rate    float64
	Timeout time.Duration
}

func (o *Options) fillDefaults() {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	if o.Authenticate == nil {
		o.Authenticate = o.Engine.Authenticate
	}
}

type server struct {
	Options
	metrics  *metrics
	limiters sync.Map // of *rate.Limiter, by token name
}

// New returns the handler of all the server's routes.
func New(options Options) http.Handler {
	s := &server{Options: options, metrics: newMetrics()}
	s.fillDefaults()
	document := sync.OnceValue(func() any { return OpenAPI(s.Version) })

	routes := http.NewServeMux()
	routes.Handle("/v1/{operation}", s.guarded(only(http.MethodPost, s.operate)))
	routes.Handle("/metrics", s.guarded(only(http.MethodGet, s.exposeMetrics)))
	routes.Handle("/openapi.json", s.guarded(only(http.MethodGet, func(w *exchange, _ *http.Request) error { return w.reply(http.StatusOK, document()) })))
	if s.MCP != nil {
		tools := s.MCP(s.Version, s.mcpClient)
		routes.Handle("/mcp", s.guarded(func(w *exchange, r *http.Request) error {
			tools.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), principalKey{}, w.principal)))
			return nil
		}))
	}
	// A load balancer asks for health by an address of its own choosing.
	routes.Handle("/healthz", s.observed(only(http.MethodGet, s.health)))
	routes.Handle("/v1/", s.guarded(noRoute))
	routes.Handle("/", s.observed(s.sameSite(s.page)))
	return routes
}

// handler is a route. The error that it returns becomes the response.
type handler func(*exchange, *http.Request) error

func (s *server) guarded(route handler) http.Handler {
	return s.observed(s.sameSite(s.authenticated(route)))
}

func only(method string, route handler) handler {
	return func(w *exchange, r *http.Request) error {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			return route(w, r)
		}
		w.Header().Set("Allow", method)
		return withStatus(http.StatusMethodNotAllowed, afterword.Invalid, "%.80s takes %s, not %.20s", r.URL.Path, method, r.Method)
	}
}

func noRoute(_ *exchange, r *http.Request) error {
	return afterword.Errorf(afterword.NotFound, "there is no route %.80q: operations are at POST /v1/NAME, and /openapi.json lists them", r.URL.Path)
}

func (s *server) page(w *exchange, r *http.Request) error {
	if s.Dashboard == nil {
		return noRoute(w, r)
	}
	s.Dashboard.ServeHTTP(w, r)
	return nil
}

func (s *server) health(w *exchange, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if err := s.Engine.Ping(ctx); err != nil {
		w.cause = err
		return afterword.Errorf(afterword.Unavailable, "the database is unavailable")
	}
	return w.reply(http.StatusOK, map[string]string{"status": "ok"})
}

type principalKey struct{}

// mcpClient takes the project from the URL, since an agent's MCP settings hold little else.
func (s *server) mcpClient(r *http.Request) *afterword.Client {
	principal, _ := r.Context().Value(principalKey{}).(op.Principal)
	query := r.URL.Query()
	caller := afterword.Caller{Project: query.Get("project"), Worker: query.Get("worker")}
	return afterword.NewClient(s.Engine.Transport(principal), placed(caller, principal))
}

// placed gives a caller that says nothing of where it is the one project that its token is limited to.
func placed(caller afterword.Caller, principal op.Principal) afterword.Caller {
	if caller.Project == "" && caller.Checkout == (afterword.Checkout{}) && len(principal.Only) == 1 {
		caller.Project = principal.Only[0]
	}
	return caller
}
