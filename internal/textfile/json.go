package textfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// JSONError words an error from decoding text, with the line at fault and without the names of Go's types.
func JSONError(text string, err error) error {
	lineAt := func(offset int64) int {
		return 1 + strings.Count(strings.TrimRight(text[:min(int(offset), len(text))], "\n"), "\n")
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.ToLower(mistyped.Field[strings.LastIndexByte(mistyped.Field, '.')+1:])
		if field != "" {
			field = " for " + field
		}
		return fmt.Errorf("line %d: unexpected %.40s%s", lineAt(mistyped.Offset), mistyped.Value, field)
	}
	offset := int64(len(text)) // where a text that breaks off is at fault
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	return fmt.Errorf("line %d: bad JSON: %w", lineAt(offset), err)
}
