package engine_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
)

// Every operation is an HTTP route, so any body must be either done or refused as the caller's mistake.
func FuzzNoRequestIsAnInternalError(f *testing.F) {
	for _, operation := range engine.Operations() {
		request := reflect.New(operation.Request)
		f.Add(operation.Name, "{}")
		fillEveryField(request.Elem())
		f.Add(operation.Name, string(enginetest.Must(json.Marshal(request.Interface()))(f)))
	}
	world := enginetest.Open(f)
	f.Fuzz(func(t *testing.T, operation, body string) {
		response, err := world.Engine.Invoke(t.Context(), engine.Invocation{Principal: op.Owner(), Caller: world.Caller(), Operation: operation, Body: []byte(body)})
		if err == nil {
			_, err = json.Marshal(response)
		}
		if afterword.ErrorCode(err) == afterword.Internal {
			t.Fatalf("%s %s: %v", operation, body, err)
		}
	})
}

func fillEveryField(value reflect.Value) {
	switch {
	case !value.CanSet():
	case value.CanInt():
		value.SetInt(1)
	case value.CanFloat():
		value.SetFloat(0.5)
	case value.Kind() == reflect.String:
		value.SetString("cart")
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fillEveryField(value.Elem())
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fillEveryField(value.Index(0))
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			fillEveryField(value.Field(i))
		}
	}
}

func FuzzWhatIsImportedCanBeExportedAndImported(f *testing.F) {
	export := string(enginetest.Must(os.ReadFile("../compat/testdata/format1/export.jsonl"))(f))
	sorts := map[string]bool{}
	for line := range strings.Lines(export) {
		if sort, _, _ := strings.Cut(line, ","); !sorts[sort] {
			sorts[sort] = true
			f.Add(line)
		}
	}
	f.Add("\ufeff{\"text\": \"Use tabs\", \"kind\": \"preference\", \"files\": [\"a.go\"]}\r\n\n")
	// Most inputs are refused, and a new store costs far more than a refusal.
	sieve := enginetest.Open(f)
	f.Fuzz(func(t *testing.T, lines string) {
		if _, err := sieve.Import(t.Context(), strings.NewReader(lines), afterword.ImportOptions{}); afterword.ErrorCode(err) == afterword.Invalid {
			return
		}
		world := enginetest.Open(t)
		if _, err := world.Import(t.Context(), strings.NewReader(lines), afterword.ImportOptions{}); afterword.ErrorCode(err) == afterword.Internal {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		var exported strings.Builder
		if err := world.Export(t.Context(), &exported, afterword.ExportRequest{AllProjects: true}); err != nil {
			t.Fatal(err)
		}
		if again, err := world.Import(t.Context(), strings.NewReader(exported.String()), afterword.ImportOptions{}); err != nil || again.Added > 0 {
			t.Fatalf("importing the store's own export gave %+v, %v:\n%s", again, err, &exported)
		}
	})
}
