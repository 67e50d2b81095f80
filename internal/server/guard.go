package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"github.com/afterword/afterword"
)

// sameSite refuses a request that a browser makes for another site: from its page, or under its name after DNS rebinding.
func (s *server) sameSite(route handler) handler {
	return func(w *exchange, r *http.Request) error {
		if name := hostname(r.Host); !s.answersTo(name) {
			return afterword.Errorf(afterword.Forbidden, "this server does not answer to the host %.100q; if that is its name, start it with --host", name)
		}
		if origin := r.Header.Get("Origin"); origin != "" {
			from, err := url.Parse(origin)
			// A proxy may have rewritten Host, and then the page's own name is among those that were given.
			if err != nil || !strings.EqualFold(from.Host, r.Host) && !s.named(hostname(from.Host)) {
				return afterword.Errorf(afterword.Forbidden, "requests from the origin %.100q are refused", origin)
			}
		}
		return route(w, r)
	}
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

func (s *server) named(name string) bool {
	return name != "" && slices.ContainsFunc(s.Hosts, func(host string) bool { return hostname(host) == name })
}

func (s *server) answersTo(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || s.named(name) || err == nil && (s.AnyAddress || address.IsLoopback())
}

// authenticated lets in the holders of tokens, each at no more than the rate.
func (s *server) authenticated(route handler) handler {
	return func(w *exchange, r *http.Request) (err error) {
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") || secret == "" {
			return afterword.Errorf(afterword.Unauthorized, "a token is needed: set AFTERWORD_TOKEN, or send the header Authorization: Bearer TOKEN")
		}
		if w.principal, err = s.Authenticate(r.Context(), secret); err != nil {
			if afterword.ErrorCode(err) == afterword.Unauthorized {
				return err
			}
			// Whoever this is has not been let in, and is told nothing of where the database is.
			w.cause = err
			return afterword.Errorf(afterword.Unavailable, "the server's database is unavailable; nothing was done")
		}
		if !s.allow(w.principal.Name) {
			return withStatus(http.StatusTooManyRequests, afterword.Unavailable, "the token %q is over its limit of %g requests a second", w.principal.Name, s.Rate)
		}
		return route(w, r)
	}
}

func (s *server) allow(token string) bool {
	if s.Rate <= 0 {
		return true
	}
	limiter, known := s.limiters.Load(token)
	if !known {
		limiter, _ = s.limiters.LoadOrStore(token, rate.NewLimiter(rate.Limit(s.Rate), max(1, int(2*s.Rate))))
	}
	return limiter.(*rate.Limiter).Allow()
}
