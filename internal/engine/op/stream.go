package op

import (
	"cmp"
	"encoding/json"

	"github.com/afterword/afterword"
)

// LinesResponse is the response of an operation that streams.
type LinesResponse struct {
	Lines []json.RawMessage `json:"lines"`
}

// Stream declares a read whose answer may be too large to hold: lines of JSON, which it gives to emit for good.
func Stream[Request any](name, summary string, handler func(c *Call, request Request, emit func(line []byte) error) error) Operation {
	operation := Read(name, summary, func(c *Call, request Request) (response LinesResponse, err error) {
		begun := false
		err = handler(c, request, func(line []byte) error {
			if c.Emit == nil {
				response.Lines = append(response.Lines, line)
				return nil
			}
			begun = true
			return c.Emit(line)
		})
		if err != nil && begun { // the cause is flattened, or the transaction might be run again and repeat its lines
			err = cmp.Or(c.Context().Err(), afterword.Errorf(afterword.Internal, "the %s is incomplete: %v", name, err))
		}
		return response, err
	})
	operation.Streams = true
	return operation
}
