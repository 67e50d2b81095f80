package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
)

const maxBody = 32 << 20

// envelope is what a body holds beside the request's own fields.
type envelope struct {
	// Project is short for a caller that has only a project, and wins over the caller's.
	Project string           `json:"project,omitempty"`
	Caller  afterword.Caller `json:"caller,omitzero"`
}

// operate is the one route of all operations.
func (s *server) operate(w *exchange, r *http.Request) error {
	name := r.PathValue("operation")
	if err := s.Engine.Has(name); err != nil {
		return err
	}
	w.route = "/v1/" + name
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	caller, request, err := unwrap(body)
	if err != nil {
		return err
	}
	lines := lineAnswer{to: w}
	response, err := s.Engine.Invoke(r.Context(), engine.Invocation{
		Principal: w.principal, Caller: placed(caller, w.principal), Operation: name, Body: request, Key: r.Header.Get("Idempotency-Key"), Emit: lines.add,
	})
	if lines.begun {
		lines.end(err)
		return nil
	}
	if err != nil {
		return err
	}
	return w.reply(http.StatusOK, response)
}

// unwrap takes the envelope off a request. Unlike the request, the caller may have fields that this version lacks:
// it goes with every call, so refusing one would shut a newer client out altogether.
func unwrap(body []byte) (caller afterword.Caller, request []byte, err error) {
	var around envelope
	var fields map[string]json.RawMessage
	if err := cmp.Or(op.Decode(body, &around), op.Decode(body, &fields)); err != nil {
		return caller, nil, err
	}
	delete(fields, "project")
	delete(fields, "caller")
	around.Caller.Project = cmp.Or(around.Project, around.Caller.Project)
	request, err = json.Marshal(fields)
	return around.Caller, request, err
}

func readBody(w *exchange, r *http.Request) ([]byte, error) {
	tooLarge := withStatus(http.StatusRequestEntityTooLarge, afterword.Invalid, "the request is over the limit of 32 MiB; nothing was stored")
	if r.ContentLength > maxBody {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w.ResponseWriter, r.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, afterword.Errorf(afterword.Invalid, "the request's body could not be read: %v", err)
	}
	if body = bytes.TrimPrefix(body, []byte("\uFEFF")); len(bytes.TrimSpace(body)) == 0 {
		return []byte("{}"), nil
	}
	return body, nil
}
