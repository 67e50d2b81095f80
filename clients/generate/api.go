package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/server"
)

// schema is the part of JSON Schema that the server's document uses.
type schema struct {
	Ref                         string `json:"$ref"`
	Type                        string
	Items, AdditionalProperties *schema
	AllOf, AnyOf                []schema
	Properties                  map[string]schema
	Required                    []string
}

type body struct {
	Content map[string]struct{ Schema schema }
}

func (b body) schema() schema { return b.Content["application/json"].Schema }

type document struct {
	Paths map[string]struct {
		Post *struct {
			Summary     string
			Parameters  []struct{ Name string }
			RequestBody body
			Responses   map[string]body
		}
	}
	Components struct{ Schemas map[string]schema }
}

// api is what the clients offer. Each record comes after those that it refers to.
type api struct {
	operations []operation
	records    []record
	schemas    map[string]schema
}

type operation struct {
	name, summary, response string
	request                 []field
	writes                  bool
}

type record struct {
	name   string
	fields []field
}

type field struct {
	name     string
	schema   schema
	required bool
}

func describe(names []string) (*api, error) {
	var doc document
	encoded, err := json.Marshal(server.OpenAPI(""))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(encoded, &doc); err != nil {
		return nil, err
	}
	a := &api{schemas: doc.Components.Schemas}
	for _, name := range names {
		post := doc.Paths["/v1/"+name].Post
		if post == nil {
			return nil, fmt.Errorf("the server has no operation %q", name)
		}
		response := post.Responses["200"].schema()
		a.collect(response)
		a.operations = append(a.operations, operation{
			name: name, summary: post.Summary, response: path.Base(response.Ref),
			request: a.fields(post.RequestBody.schema().AllOf[0]), writes: len(post.Parameters) > 0,
		})
	}
	for _, operation := range a.operations {
		for _, field := range operation.request {
			a.collect(field.schema)
		}
	}
	a.collect(schema{Ref: "Checkout"})
	a.collect(schema{Ref: "Settings"})
	return a, nil
}

// fields returns the required fields in the server's order, and then the others by name.
func (a *api) fields(s schema) (fields []field) {
	if s.Ref != "" {
		s = a.schemas[path.Base(s.Ref)]
	}
	for _, name := range s.Required {
		fields = append(fields, field{name, s.Properties[name], true})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if !slices.Contains(s.Required, name) {
			fields = append(fields, field{name, s.Properties[name], false})
		}
	}
	return fields
}

// collect adds the records that a schema leads to.
func (a *api) collect(s schema) {
	switch name := path.Base(s.Ref); {
	case s.Items != nil:
		a.collect(*s.Items)
	case s.AdditionalProperties != nil:
		a.collect(*s.AdditionalProperties)
	case s.AnyOf != nil:
		a.collect(s.AnyOf[0])
	case s.Ref != "" && !slices.ContainsFunc(a.records, func(r record) bool { return r.name == name }):
		fields := a.fields(s)
		for _, field := range fields {
			a.collect(field.schema)
		}
		a.records = append(a.records, record{name, fields})
	}
}

// notation is how a language writes types. List and mapping are formats.
type notation struct {
	scalars       map[string]string
	list, mapping string
	recordPrefix  string
}

func (n notation) of(s schema) string {
	switch {
	case s.Ref != "":
		return n.recordPrefix + path.Base(s.Ref)
	case s.Items != nil:
		return fmt.Sprintf(n.list, n.of(*s.Items))
	case s.AdditionalProperties != nil:
		return fmt.Sprintf(n.mapping, n.of(*s.AdditionalProperties))
	case s.AnyOf != nil:
		choices := make([]string, len(s.AnyOf))
		for i, choice := range s.AnyOf {
			choices[i] = n.of(choice)
		}
		return strings.Join(choices, " | ")
	}
	return n.scalars[s.Type]
}
