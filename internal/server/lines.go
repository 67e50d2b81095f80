package server

import (
	"io"
	"net/http"
)

// lineAnswer sends {"lines": [...]} a line at a time. One that breaks off is not valid JSON, so no client can take it for whole.
type lineAnswer struct {
	to    *exchange
	begun bool
}

func (a *lineAnswer) add(line []byte) error {
	separator := ",\n"
	if !a.begun {
		a.begun, separator = true, `{"lines":[`
		a.to.begin(http.StatusOK)
	}
	if _, err := io.WriteString(a.to, separator); err != nil {
		return err
	}
	_, err := a.to.Write(line)
	return err
}

// end closes the answer, or leaves it open after a failure, which by now only the log can be told of.
func (a *lineAnswer) end(failure error) {
	if a.to.cause = failure; failure == nil {
		_, a.to.cause = io.WriteString(a.to, "]}\n")
	}
}
