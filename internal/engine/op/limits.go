package op

import (
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

// Within refuses a text over its limit. What names it: "the note".
func Within(what, text string, limit int) error {
	if len(text) <= limit {
		return nil
	}
	return afterword.Errorf(afterword.Invalid, "%s is %d bytes, over the limit of %s; nothing was stored", what, len(text), textfile.Size(int64(limit)))
}

// Limit returns how many rows a request asks for.
func Limit(asked, fallback int) (int, error) {
	if asked < 0 {
		return 0, afterword.Errorf(afterword.Invalid, "the limit is %d, but must be a positive number", asked)
	}
	if asked == 0 {
		return fallback, nil
	}
	return asked, nil
}

// CheckID refuses an imported id that could not be typed or shown. Whose names its owner: "a note's".
func CheckID(whose, id string) error {
	if len(id) > 64 || strings.ContainsFunc(id, func(char rune) bool { return char <= ' ' || char > '~' }) {
		return afterword.Errorf(afterword.Invalid, "%.70q is not %s id", id, whose)
	}
	return nil
}
