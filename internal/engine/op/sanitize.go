package op

import (
	"reflect"
	"strings"

	"github.com/afterword/afterword/internal/secret"
)

// Sanitize masks the secrets in every string that a pointer leads to, and returns how many there were.
// The engine applies it to the whole of each write, so that no field can be forgotten. A field tagged
// `mask:"-"` is left to its handler.
func Sanitize(pointer any) (count int) {
	rewrite(reflect.ValueOf(pointer), func(text string) string {
		masked, found := secret.Mask(storable(text))
		count += found
		return masked
	})
	return count
}

// Sanitize is for what a handler decodes itself. It adds to [Call.Masked].
func (c *Call) Sanitize(pointer any) { c.state.masked += Sanitize(pointer) }

// MakeStorable is [Sanitize] without the masking. It is for a read, whose strings become the parameters of queries.
func MakeStorable(pointer any) { rewrite(reflect.ValueOf(pointer), storable) }

// storable replaces what PostgreSQL refuses in text.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

func rewrite(value reflect.Value, change func(string) string) {
	switch value.Kind() {
	case reflect.String:
		if value.Len() > 0 && value.CanSet() {
			value.SetString(change(value.String()))
		}
	case reflect.Pointer:
		rewrite(value.Elem(), change)
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Type().Field(i).Tag.Get("mask") != "-" {
				rewrite(value.Field(i), change)
			}
		}
	case reflect.Slice:
		for i := 0; value.Type().Elem().Kind() != reflect.Uint8 && i < value.Len(); i++ {
			rewrite(value.Index(i), change)
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			rewrite(entry, change)
			value.SetMapIndex(key, entry)
		}
	default:
	}
}
