package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// document is a JSON file, comments allowed, that is edited in its own layout.
type document struct {
	root            hujson.Value
	mark            string
	newline, indent string // both empty in a file on one line
}

func parseDocument(data []byte) (*document, error) {
	d := &document{newline: lineEnd(data), indent: "  "}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return nil, errors.New("the file is UTF-16, which the agent cannot read: save it as UTF-8")
	}
	if rest, ok := bytes.CutPrefix(data, []byte(byteOrderMark)); ok {
		d.mark, data = byteOrderMark, rest
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}" + d.newline)
	}
	var err error
	if d.root, err = hujson.Parse(bytes.Clone(data)); err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("the settings are not a JSON object")
	}
	if at, found := trailingComma(&d.root); found {
		return nil, fmt.Errorf("not valid JSON: line %d: a comma after the last entry", 1+bytes.Count(data[:at], []byte("\n")))
	}
	if len(top.Members) > 0 {
		if _, lastLine := splitExtra(top.Members[0].Name.BeforeExtra); bytes.ContainsRune(lastLine, '\n') {
			d.indent = string(bytes.TrimLeft(lastLine, "\r\n"))
		} else {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

func lineEnd(data []byte) string {
	if bytes.Contains(data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// trailingComma finds the one extension of hujson that the agents do not share.
func trailingComma(root *hujson.Value) (offset int, found bool) {
	for value := range root.All() {
		if values := children(value); len(values) > 0 && values[len(values)-1].AfterExtra != nil {
			return values[len(values)-1].EndOffset, true
		}
	}
	return 0, false
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// children returns the values of an object or an array.
func children(container *hujson.Value) []*hujson.Value {
	if container == nil {
		return nil
	}
	var values []*hujson.Value
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			values = append(values, &c.Members[i].Value)
		}
	case *hujson.Array:
		for i := range c.Elements {
			values = append(values, &c.Elements[i])
		}
	}
	return values
}

// lookup follows names through objects, to nil if one is missing. Of two equal names the last counts.
func lookup(value *hujson.Value, names ...string) *hujson.Value {
	for _, name := range names {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			return nil
		}
		value = nil
		for i := range object.Members {
			if text(&object.Members[i].Name) == name {
				value = &object.Members[i].Value
			}
		}
		if value == nil {
			return nil
		}
	}
	return value
}

// text returns a string's content, or another literal as it is written.
func text(value *hujson.Value) string {
	if value != nil {
		if literal, ok := value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// add appends content to a container that is depth levels below the root; name is for an object.
// A comment after the last entry stays with that entry.
func (d *document) add(container *hujson.Value, depth int, name string, content any) error {
	value, err := d.encode(content, depth+1)
	if err != nil {
		return err
	}
	closing := closingExtra(container)
	comment, last := splitExtra(*closing)
	if len(children(container)) == 0 && !bytes.ContainsRune(last, '\n') {
		last = append(last, d.lineStart(depth)...)
	}
	lead := append(comment, d.lineStart(depth+1)...)
	if len(comment) > 0 && d.newline == "" {
		lead = append(lead, '\n') // a // comment needs its line end
	}
	*closing = last
	switch c := container.Value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(" ")
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: value})
	case *hujson.Array:
		value.BeforeExtra = lead
		c.Elements = append(c.Elements, value)
	}
	return nil
}

func (d *document) lineStart(depth int) string { return d.newline + strings.Repeat(d.indent, depth) }

func (d *document) encode(content any, depth int) (hujson.Value, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	if err := encoder.Encode(content); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(out.Bytes()), []byte("\n"), []byte(d.newline)))
}

// drop undoes add: it removes a child and hands the comments before it to what follows.
func drop(container, child *hujson.Value) {
	i := slices.Index(children(container), child)
	var lead hujson.Extra
	next := closingExtra(container)
	switch c := container.Value.(type) {
	case *hujson.Object:
		lead = c.Members[i].Name.BeforeExtra
		if c.Members = slices.Delete(c.Members, i, i+1); i < len(c.Members) {
			next = &c.Members[i].Name.BeforeExtra
		}
	case *hujson.Array:
		lead = c.Elements[i].BeforeExtra
		if c.Elements = slices.Delete(c.Elements, i, i+1); i < len(c.Elements) {
			next = &c.Elements[i].BeforeExtra
		}
	}
	comment, last := splitExtra(lead)
	if len(comment) > 0 && !bytes.ContainsRune(*next, '\n') {
		comment = append(comment, last...)
	}
	*next = append(comment, *next...)
	rest := children(container)
	if len(rest) == 0 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	} else if len(rest) > 0 && i == len(rest) { // hujson writes a comma if the last value has anything after it
		*next, rest[i-1].AfterExtra = slices.Concat(rest[i-1].AfterExtra, *next), nil
	}
}

func closingExtra(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// splitExtra cuts the text between two values before its last line end, if only spaces follow that.
func splitExtra(extra hujson.Extra) (comment, last hujson.Extra) {
	at := len(bytes.TrimRight(extra, " \t"))
	if at > 0 && extra[at-1] == '\n' {
		at = len(bytes.TrimSuffix(extra[:at-1], []byte("\r")))
	}
	return bytes.Clone(extra[:at]), bytes.Clone(extra[at:])
}
