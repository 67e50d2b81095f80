package op

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/textfile"
)

// Decode reads JSON into a value, with an error that speaks of the JSON and not of Go.
func Decode(data []byte, value any) error {
	err := json.Unmarshal(data, value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return afterword.Errorf(afterword.Invalid, "expected a JSON object, but got a JSON %s", mismatch.Value)
		}
		return afterword.Errorf(afterword.Invalid, "the field %q must be %s, but is a JSON %s", mismatch.Field, jsonName(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "not valid JSON: %v", err)
	}
	return nil
}

func jsonName(wanted reflect.Type) string {
	switch wanted.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	case reflect.Bool:
		return "true or false"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// Sanitize masks the secrets in every string that a pointer leads to, and returns how many there were.
// The engine applies it to the whole of each write, so that no field can be forgotten. A field tagged
// `mask:"-"` is left to its handler.
func Sanitize(pointer any) int { return sanitize(reflect.ValueOf(pointer)) }

func sanitize(value reflect.Value) (count int) {
	switch value.Kind() {
	case reflect.String:
		if value.Len() > 0 && value.CanSet() {
			var masked string
			// PostgreSQL cannot store NUL.
			masked, count = secret.Mask(strings.ReplaceAll(value.String(), "\x00", "\uFFFD"))
			value.SetString(masked)
		}
	case reflect.Pointer:
		return sanitize(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Type().Field(i).Tag.Get("mask") != "-" {
				count += sanitize(value.Field(i))
			}
		}
	case reflect.Slice:
		for i := 0; value.Type().Elem().Kind() != reflect.Uint8 && i < value.Len(); i++ {
			count += sanitize(value.Index(i))
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			count += sanitize(entry)
			value.SetMapIndex(key, entry)
		}
	default:
	}
	return count
}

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

// Sanitize is for what a handler decodes itself. It adds to [Call.Masked].
func (c *Call) Sanitize(pointer any) { c.state.masked += Sanitize(pointer) }
