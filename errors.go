package afterword

import (
	"errors"
	"fmt"
)

// Code says what sort of failure an [Error] is.
type Code string

// The codes of errors. A later release may add more.
const (
	Invalid      Code = "invalid"      // bad input: the same call will fail again
	NotFound     Code = "not_found"    // no such thing, or none that the caller may see
	Conflict     Code = "conflict"     // the thing's state does not allow it
	Unauthorized Code = "unauthorized" // a missing or wrong token
	Forbidden    Code = "forbidden"    // the caller may not do this
	Unavailable  Code = "unavailable"  // the store is busy or out of reach: try again
	Internal     Code = "internal"     // anything else, such as a damaged store
)

// Error is a failure with a message for people and a code for programs.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// ErrorCode returns the code of err: "" for nil, and [Internal] for an error that wraps no [*Error].
func ErrorCode(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}
