package session

import (
	"strings"
	"testing"
)

func TestWhichPassClosesAFailure(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		failed, passed, files string
		want                  bool
	}{
		{"pytest -q tests/a.py", "uv run pytest -x --tb=short ./tests/a.py", "", true},
		{"pytest tests/a.py::test_one", "pytest tests", "", true},
		{"pytest -k cart tests/", "pytest", "", true},
		{"pytest", "pytest tests/a.py", "tests/a.py", true},
		{"pytest", "pytest tests/a.py", "tests/a.py tests/b.py", false},
		{"pytest", "pytest tests/a.py", "", false},
		{"pytest tests/a.py", "pytest tests/a.py::test_other", "tests/a.py", false},
		{"pytest tests/ab.py", "pytest tests/a", "", false},
		{"pytest tests", "pytest -k other tests", "tests/a.py", false},
		{"pytest -m slow tests", "pytest -m fast tests", "tests/a.py", false},
		{"go test ./cart -run TestTotal -v", "go test -count=1 ./...", "", true},
		{"go test ./cart", "go test", "", false},
		{"go test ./cart/tax", "go test ./cart", "", false},
		{"go test ./...", "go test .", "", false},
		{"go test ./... -race", "go test ./...", "", false},
		{"go test ./...", "go vet ./...", "", false},
		{"ruff check src/a.py", "ruff check", "", true},
		{"make test", "make test", "", true},
		{"make test", "make", "", false},
		{"sh test.sh -q", "sh test.sh", "", false},
	} {
		failed, passed := stepOf(strings.Fields(c.failed)), stepOf(strings.Fields(c.passed))
		if got := passed.covers(failed, strings.Fields(c.files)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
