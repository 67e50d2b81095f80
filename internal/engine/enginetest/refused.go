package enginetest

import (
	"strings"
	"testing"

	"github.com/afterword/afterword"
)

// Refused fails the test unless a call failed with the code and the words: Refused(client.Show(ctx, request))(t, afterword.NotFound, "no note").
func Refused[T any](_ T, err error) func(t testing.TB, code afterword.Code, words string) {
	return func(t testing.TB, code afterword.Code, words string) {
		t.Helper()
		if afterword.ErrorCode(err) != code || !strings.Contains(err.Error(), words) {
			t.Errorf("got the error %v (%s), want %s with %q", err, afterword.ErrorCode(err), code, words)
		}
	}
}
