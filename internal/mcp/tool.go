package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/secret"
)

// tool is one thing that an agent can call.
type tool struct {
	name, description string
	parameters        []parameter
	readOnly          bool
	// upFront keeps Claude Code from hiding the tool behind a search.
	upFront bool
	run     runner
}

// runner answers in text alone: given structured content too, some clients show the model only that, and others never.
type runner func(ctx context.Context, s session, arguments []byte) (string, error)

// taking makes a runner from a function with typed arguments.
func taking[Arguments any](run func(context.Context, session, Arguments) (string, error)) runner {
	return func(ctx context.Context, s session, encoded []byte) (string, error) {
		var arguments Arguments
		if err := op.Decode(encoded, &arguments); err != nil {
			return "", err
		}
		return run(ctx, s, arguments)
	}
}

// parameter is a property of a tool's schema. Schemas are written by hand because clients choke on what a generator
// emits: lists of types, boolean schemas and additionalProperties.
type parameter struct {
	name, about string
	kind        string // a JSON type; the default is "string", and an "array" holds strings
	choices     []string
	required    bool
	// unlisted passes an argument on without offering it, so that the engine can say why it is refused.
	unlisted bool
}

func (p parameter) schema() map[string]any {
	schema := map[string]any{"type": "string"}
	if p.kind != "" {
		schema["type"] = p.kind
	}
	if p.kind == "array" {
		schema["items"] = map[string]any{"type": "string"}
	}
	if p.about != "" {
		schema["description"] = p.about
	}
	if p.choices != nil {
		schema["enum"] = p.choices
	}
	return schema
}

func (t tool) describe() *sdk.Tool {
	properties, required := map[string]any{}, []string{}
	for _, p := range t.parameters {
		if !p.unlisted {
			properties[p.name] = p.schema()
		}
		if p.required {
			required = append(required, p.name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	// No tool erases anything: every change can be undone.
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.readOnly, OpenWorldHint: new(false)}
	if !t.readOnly {
		annotations.DestructiveHint = new(false)
	}
	described := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: annotations}
	if t.upFront {
		described.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
	}
	return described
}

// handler reports every failure as the tool's result, where the model can read it and try again.
func (t tool) handler(open opener) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var text string
		arguments, ignored, err := t.sift(request.Params.Arguments)
		if err == nil {
			err = open(func(s session) (err error) {
				text, err = t.run(ctx, s.asAgent(ctx, request.Params.Meta), arguments)
				return err
			})
		}
		if err != nil {
			text, _ = secret.Mask(brief.Block(err.Error()))
		}
		text = strings.TrimSpace(text)
		if len(ignored) > 0 {
			text += fmt.Sprintf("\nIgnored, as %s has no such argument: %.200s.", t.name, brief.Line(strings.Join(ignored, ", ")))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
	}
}

// sift keeps the arguments that the tool takes, and names the rest. Models send null for what they leave out.
func (t tool) sift(encoded json.RawMessage) (kept []byte, ignored []string, err error) {
	var given map[string]json.RawMessage
	if len(encoded) > 0 {
		if err := op.Decode(encoded, &given); err != nil {
			return nil, nil, err
		}
	}
	maps.DeleteFunc(given, func(name string, value json.RawMessage) bool {
		return string(value) == "null" || name == "wait_for_previous" // Gemini CLI adds that to every tool
	})
	known := map[string]json.RawMessage{}
	var missing []string
	for _, p := range t.parameters {
		if value, ok := given[p.name]; ok {
			known[p.name] = value
			delete(given, p.name)
		} else if p.required {
			missing = append(missing, p.name)
		}
	}
	ignored = slices.Sorted(maps.Keys(given))
	if len(missing) > 0 {
		return nil, ignored, afterword.Errorf(afterword.Invalid, "%s needs a value for: %s", t.name, strings.Join(missing, ", "))
	}
	kept, err = json.Marshal(known)
	return kept, ignored, err
}
