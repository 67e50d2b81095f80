// Package wire holds the requests and responses of the operations that only Afterword's own doors call.
// They travel over HTTP like the public ones, but stay out of the Go API.
package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// None is the request or response of an operation that needs none.
type None struct{}

func call[Response any](ctx context.Context, client *afterword.Client, operation string, request any) (Response, error) {
	var response Response
	err := client.Call(ctx, operation, request, &response)
	return response, err
}
