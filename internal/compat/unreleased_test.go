package compat

import (
	"os"
	"testing"
)

func skipUnlessAsked(t *testing.T) {
	if os.Getenv("AFTERWORD_TEST_PROMISES") == "" && !*update {
		t.Skip("until the first release this needs AFTERWORD_TEST_PROMISES=1")
	}
}
