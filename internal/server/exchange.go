package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/secret"
)

// exchange is a response in the making, and what the log will say of its request.
type exchange struct {
	http.ResponseWriter
	status    int
	principal op.Principal
	// route is the operation or the pattern: never text that a client chose, which would swell the metrics.
	route string
	// cause is for the log alone.
	cause error
}

func (w *exchange) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (w *exchange) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *exchange) reply(status int, body any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return err
	}
	w.begin(status)
	_, w.cause = encoded.WriteTo(w)
	return nil
}

func (w *exchange) begin(status int) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
}

// statusError is an error whose status is not the one that its code has.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

func withStatus(status int, code afterword.Code, format string, args ...any) error {
	return statusError{afterword.Errorf(code, format, args...), status}
}

func statusOf(err error) int {
	if special, ok := errors.AsType[statusError](err); ok {
		return special.status
	}
	switch afterword.ErrorCode(err) {
	case afterword.Invalid:
		return http.StatusBadRequest
	case afterword.Unauthorized:
		return http.StatusUnauthorized
	case afterword.Forbidden:
		return http.StatusForbidden
	case afterword.NotFound:
		return http.StatusNotFound
	case afterword.Conflict:
		return http.StatusConflict
	case afterword.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

func (w *exchange) fail(err error) {
	status, cause := statusOf(err), w.cause
	if status >= http.StatusInternalServerError {
		cause = cmp.Or(cause, err)
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	message, _ := secret.Mask(err.Error())
	_ = w.reply(status, errorBody{afterword.Error{Code: afterword.ErrorCode(err), Message: message}}) // two strings always encode
	w.cause = cause
}

type errorBody struct {
	Error afterword.Error `json:"error"`
}

// observed gives a route its time limit, turns its error or panic into a response, and counts and logs the request.
func (s *server) observed(route handler) http.Handler {
	return http.HandlerFunc(func(writer http.ResponseWriter, r *http.Request) {
		w, started := &exchange{ResponseWriter: writer, route: r.Pattern}, time.Now()
		w.Header().Set("X-Content-Type-Options", "nosniff")
		ctx, cancel := context.WithTimeout(r.Context(), s.Timeout)
		defer cancel()
		s.metrics.inFlight.Add(1)
		err := survive(route, w, r.WithContext(ctx))
		s.metrics.inFlight.Add(-1)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = afterword.Errorf(afterword.Unavailable, "the request took longer than the server's limit of %s", s.Timeout)
		} else if err != nil && ctx.Err() != nil {
			const clientClosedRequest = 499 // as proxies log it; no one is there to read it
			err = withStatus(clientClosedRequest, afterword.Unavailable, "the client went away")
		}
		if err != nil {
			w.fail(err)
		}
		w.status = cmp.Or(w.status, http.StatusOK)
		s.metrics.observe(w.route, w.status, time.Since(started))
		s.log(w, r, time.Since(started))
	})
}

func survive(route handler, w *exchange, r *http.Request) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			w.cause, err = fmt.Errorf("%v\n%s", fault, debug.Stack()), errors.New("the server failed; its log has the details")
		}
	}()
	return route(w, r)
}

// log records who did what, and no text of theirs.
func (s *server) log(w *exchange, r *http.Request, took time.Duration) {
	level := slog.LevelInfo
	attributes := []slog.Attr{
		slog.String("method", r.Method), slog.String("route", w.route), slog.Int("status", w.status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("token", w.principal.Name), slog.String("from", r.RemoteAddr),
	}
	if w.cause != nil {
		message, _ := secret.Mask(w.cause.Error())
		level, attributes = slog.LevelError, append(attributes, slog.String("error", message))
	} else if w.route == "/healthz" {
		level = slog.LevelDebug
	}
	s.Logger.LogAttrs(r.Context(), level, "request", attributes...)
}
