package afterword

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Remote says how to reach a server.
type Remote struct {
	URL   string
	Token string
	// HTTPClient, if set, replaces a client that follows no redirect.
	HTTPClient *http.Client
	// Patience is how long a call is retried while the server is busy or out of reach. The default is five seconds;
	// a negative one retries nothing. A retried write is applied once.
	Patience time.Duration
}

// Dial returns a client of a server. It connects with the first call.
func Dial(remote Remote, caller Caller) (*Client, error) {
	address, err := url.Parse(remote.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || strings.ContainsAny(remote.URL, "?#") {
		return nil, Errorf(Invalid, "the server's URL must have the form https://host:port, with no query")
	}
	address.User = nil // it would show in errors, and the token does its job
	remote.URL, remote.Token = strings.TrimSuffix(address.String(), "/"), strings.TrimSpace(remote.Token)
	if remote.HTTPClient == nil {
		remote.HTTPClient = &http.Client{
			Timeout:       5 * time.Minute,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
	}
	if remote.Patience == 0 {
		remote.Patience = 5 * time.Second
	}
	return NewClient(httpTransport{remote}, caller), nil
}

type httpTransport struct{ Remote }

func (t httpTransport) Call(ctx context.Context, caller Caller, operation string, request, response any) error {
	body, err := requestBody(caller, request)
	if err != nil {
		return err
	}
	key, deadline := rand.Text(), time.Now().Add(t.Patience)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := t.post(ctx, operation, key, body, response)
		if ErrorCode(err) != Unavailable || ctx.Err() == nil && time.Now().Add(pause).After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return cutShort{err, ctx.Err()}
		case <-time.After(pause):
		}
	}
}

// cutShort is a failure that would have been retried, had the context not ended. It is both errors.
type cutShort struct {
	error
	cause error
}

func (e cutShort) Unwrap() []error { return []error{e.error, e.cause} }

// requestBody returns the request's fields and, beside them, the caller.
func requestBody(caller Caller, request any) ([]byte, error) {
	var fields map[string]json.RawMessage
	encoded, err := plainJSON(request)
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	if err != nil {
		return nil, err
	}
	body := map[string]any{"caller": caller}
	for name, value := range fields {
		body[name] = value
	}
	return plainJSON(body)
}

// plainJSON leaves <, > and & as they are. Escaped, they would take a document that is within its limit over the server's.
func plainJSON(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return encoded.Bytes(), err
}

func (t httpTransport) post(ctx context.Context, operation, key string, body []byte, response any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.URL+"/v1/"+url.PathEscape(operation), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+t.Token)
	request.Header.Set("Idempotency-Key", key)
	reply, err := t.HTTPClient.Do(request)
	if err != nil {
		return Errorf(Unavailable, "cannot reach the server at %s: %v", t.URL, errors.Unwrap(err))
	}
	defer reply.Body.Close()
	if to, ok := response.(io.Writer); ok && reply.StatusCode == http.StatusOK {
		return t.copyLines(to, reply.Body)
	}
	answer, err := io.ReadAll(reply.Body)
	if err != nil {
		return Errorf(Unavailable, "the server at %s broke off its answer: %v", t.URL, err)
	}
	if reply.StatusCode != http.StatusOK {
		return t.failure(reply, answer)
	}
	if response == nil {
		return nil
	}
	if err := json.Unmarshal(answer, response); err != nil {
		return fmt.Errorf("%s does not answer as an Afterword server does: %w", t.URL, err)
	}
	return nil
}

func (t httpTransport) failure(reply *http.Response, answer []byte) error {
	var failure struct{ Error *Error }
	if json.Unmarshal(answer, &failure) == nil && failure.Error != nil && failure.Error.Code != "" {
		return failure.Error
	}
	// Something in between answered, such as a proxy.
	code := Internal
	if reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode >= http.StatusBadGateway {
		code = Unavailable
	}
	return Errorf(code, "%s answered %q; check that it is the URL of an Afterword server", t.URL, reply.Status)
}
