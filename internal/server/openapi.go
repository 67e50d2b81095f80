package server

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
)

type object = map[string]any

// OpenAPI describes the operations. It is derived from their table, so it cannot fall behind.
func OpenAPI(version string) map[string]any {
	types := &schemas{named: object{}, names: map[reflect.Type]string{}}
	paths := object{"/healthz": object{"get": object{
		"operationId": "healthz", "summary": "Check that the server reaches its database.", "security": []any{},
		"responses": object{"200": object{"description": "It does."}, "503": object{"description": "It does not."}},
	}}}
	operations := engine.Operations()
	for _, operation := range operations {
		types.of(operation.Response)
	}
	types.sending = true
	for _, operation := range operations {
		paths["/v1/"+operation.Name] = object{"post": types.describe(operation)}
	}
	return object{
		"openapi": "3.1.0",
		"info": object{
			"title": "Afterword", "version": version, "license": object{"name": "Apache-2.0", "identifier": "Apache-2.0"},
			"description": "A body holds the request's fields and, beside them, `project` or a whole `caller`. A request with an unknown field is refused. Later versions may add fields.",
		},
		"security":   []any{object{"token": []any{}}},
		"paths":      paths,
		"components": object{"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}, "schemas": types.named},
	}
}

// schemas holds a schema for each named struct, made when it is first referred to.
type schemas struct {
	named object
	names map[reflect.Type]string
	// sending is set once the responses are described, so that each further struct is one that is only sent.
	sending bool
	// depth counts the structs around the one at hand.
	depth int
}

func (s *schemas) describe(operation op.Operation) object {
	content := func(schema any) object { return object{"application/json": object{"schema": schema}} }
	described := object{
		"operationId": operation.Name, "summary": operation.Summary, "description": "Needs a token with the " + string(operation.Role) + " role.",
		"requestBody": object{"required": true, "content": content(object{"allOf": []any{s.of(operation.Request), s.of(reflect.TypeFor[envelope]())}})},
		"responses": object{
			"200":     object{"description": "Done.", "content": content(s.of(operation.Response))},
			"default": object{"description": "Failed: 400, 401, 403, 404, 409, 413, 429, 500 or 503.", "content": content(s.of(reflect.TypeFor[errorBody]()))},
		},
	}
	if operation.Role != op.RoleRead {
		described["parameters"] = []any{object{
			"name": "Idempotency-Key", "in": "header", "schema": object{"type": "string"},
			"description": "A write that is sent again with the same key within an hour is applied once.",
		}}
	}
	return described
}

func (s *schemas) of(t reflect.Type) object {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[json.RawMessage]() || kind == reflect.Interface:
		return object{}
	case kind == reflect.Pointer:
		return s.of(t.Elem())
	case kind == reflect.String:
		return object{"type": "string"}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return object{"type": "number"}
	case kind == reflect.Slice || kind == reflect.Array:
		return object{"type": "array", "items": s.of(t.Elem())}
	case kind == reflect.Map:
		return object{"type": "object", "additionalProperties": s.of(t.Elem())}
	case kind != reflect.Struct:
		return object{"type": "integer"}
	case t.Name() == "":
		return s.fieldsOf(t)
	}
	name, known := s.names[t]
	if !known {
		name = strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		if _, taken := s.named[name]; taken {
			panic("two types of the operations are both named " + name)
		}
		s.named[name] = nil // it may refer to itself
		s.names[t] = name
		s.named[name] = s.fieldsOf(t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (s *schemas) fieldsOf(t reflect.Type) object {
	// The figures and lists within a request are spelled as in a response, where they are always there, but may be left out.
	lenient := s.sending && s.depth > 0
	s.depth++
	defer func() { s.depth-- }()
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || !promoted(t, field) {
			continue
		}
		schema, optional := s.of(field.Type), strings.Contains(options, "omit") || lenient && field.Type.Kind() != reflect.String
		if !optional && field.Type.Kind() == reflect.Pointer {
			schema = object{"anyOf": []any{schema, object{"type": "null"}}}
		}
		if properties[name] = schema; !optional {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required}
}

// promoted reports whether JSON has a field at the top level: an embedded struct with a name of its own keeps its fields.
func promoted(t reflect.Type, field reflect.StructField) bool {
	for depth := 1; depth < len(field.Index); depth++ {
		if t.FieldByIndex(field.Index[:depth]).Tag.Get("json") != "" {
			return false
		}
	}
	return true
}
