package engine

import (
	"context"
	"encoding/json"
	"io"
	"reflect"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

// Transport returns the in-process way to the engine for a principal. Closing it closes the engine.
func (e *Engine) Transport(principal op.Principal) afterword.Transport {
	return transport{engine: e, principal: principal}
}

type transport struct {
	engine    *Engine
	principal op.Principal
}

// Call sends the request as JSON, as HTTP would: both ways then behave alike, and masking never alters the caller's data.
func (t transport) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	invocation := Invocation{Principal: t.principal, Caller: caller, Operation: operation, Body: body}
	if to, ok := response.(io.Writer); ok {
		invocation.Emit = func(line []byte) error {
			_, err := to.Write(append(line, '\n'))
			return err
		}
	}
	result, err := t.engine.Invoke(ctx, invocation)
	if err != nil || response == nil || invocation.Emit != nil {
		return err
	}
	if reflect.TypeOf(result) == reflect.TypeOf(response) {
		reflect.ValueOf(response).Elem().Set(reflect.ValueOf(result).Elem())
		return nil
	}
	if body, err = json.Marshal(result); err != nil {
		return err
	}
	return json.Unmarshal(body, response)
}

func (t transport) Close() error { return t.engine.Close() }

// fillLists replaces the nil lists in a response with empty ones, so that JSON never has null for a list.
func fillLists(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		fillLists(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			field := value.Field(i)
			if field.Kind() != reflect.Slice || !field.IsNil() {
				fillLists(field)
			} else if field.CanSet() && !strings.Contains(value.Type().Field(i).Tag.Get("json"), ",omit") {
				field.Set(reflect.MakeSlice(field.Type(), 0, 0))
			}
		}
	case reflect.Slice:
		if kind := value.Type().Elem().Kind(); kind == reflect.Struct || kind == reflect.Pointer {
			for i := range value.Len() {
				fillLists(value.Index(i))
			}
		}
	default:
	}
}
