// Package afterword is memory for autonomous and coding agents: it keeps what a run learned and hands the next
// run the few things that matter, or nothing.
//
// Get a [Client] from local.Open, which embeds the engine, or from [Dial], which talks to a server. Then write with
// [Client.Remember] and start each task with [Client.Brief].
package afterword

import (
	"context"
	"encoding/json"
	"errors"
)

// Transport carries one named operation to an engine. The request is a struct, and the response a pointer to one,
// or for "export" an io.Writer that takes the lines.
// A transport that is also an io.Closer is closed by [Client.Close].
type Transport interface {
	Call(ctx context.Context, caller Caller, operation string, request, response any) error
}

// Client runs operations as one [Caller]. It is safe for concurrent use.
type Client struct {
	transport Transport
	caller    Caller
}

// NewClient returns a client that sends every operation through the transport.
func NewClient(transport Transport, caller Caller) *Client {
	return &Client{transport: transport, caller: caller}
}

// Caller returns who the client acts as.
func (c *Client) Caller() Caller { return c.caller }

// As returns a client for another caller, such as a run or a worker, on the same connection.
func (c *Client) As(caller Caller) *Client { return NewClient(c.transport, caller) }

// Call runs an operation by its name. Prefer the typed methods.
func (c *Client) Call(ctx context.Context, operation string, request, response any) error {
	err := c.transport.Call(ctx, c.caller, operation, request, response)
	if unsupported, ok := errors.AsType[*json.UnsupportedValueError](err); ok {
		return Errorf(Invalid, "%s is not a finite number", unsupported.Str)
	}
	return err
}

// Close releases the store, also for the clients made with [Client.As].
func (c *Client) Close() error {
	if closer, ok := c.transport.(interface{ Close() error }); ok {
		return closer.Close()
	}
	return nil
}

func call[Response any](ctx context.Context, c *Client, operation string, request any) (Response, error) {
	var response Response
	err := c.Call(ctx, operation, request, &response)
	return response, err
}
