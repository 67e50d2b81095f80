package op

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

// Decode reads JSON into a value, with an error that speaks of the JSON and not of Go. It ignores unknown fields.
func Decode(data []byte, value any) error { return explainJSON(json.Unmarshal(data, value)) }

// DecodeRequest is [Decode] that refuses an unknown field. Whether it is a slip or comes from a newer client,
// going on without it would do something other than what was asked.
func DecodeRequest(data []byte, request any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(request)
	if err == nil {
		return nil
	}
	quoted, unknown := strings.CutPrefix(err.Error(), "json: unknown field ") // it has no type of its own
	if !unknown {
		return explainJSON(err)
	}
	name, _ := strconv.Unquote(quoted)
	if near := suggest.Nearest(name, fieldNames(reflect.TypeOf(request))); near != "" && near != name {
		return afterword.Errorf(afterword.Invalid, "the request has no field %.60q: did you mean %q?", name, near)
	}
	return afterword.Errorf(afterword.Invalid,
		"the request has no field %.60q in that place: /openapi.json lists the fields; if the client is the newer of the two, upgrade the server", name)
}

// fieldNames returns the names in the JSON of a type, at any depth.
func fieldNames(t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return fieldNames(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				names = append(append(names, name), fieldNames(field.Type)...)
			} else if field.Anonymous {
				names = append(names, fieldNames(field.Type)...)
			}
		}
	default:
	}
	return names
}

func explainJSON(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return afterword.Errorf(afterword.Invalid, "expected a JSON object, but got a JSON %s", mismatch.Value)
		}
		return afterword.Errorf(afterword.Invalid, "the field %q must be %s, but is a JSON %s", jsonPath(mismatch.Field), jsonName(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "not valid JSON: %v", err)
	}
	return nil
}

// jsonPath leaves out the names of embedded structs, which the JSON does not have.
func jsonPath(path string) string {
	var names []string
	for name := range strings.SplitSeq(path, ".") {
		if name == strings.ToLower(name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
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
