package main

import (
	"fmt"
	"strings"
)

func typeScript(list string) notation {
	return notation{
		scalars: map[string]string{"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null", "": "unknown"},
		list:    list, mapping: "Record<string, %s>",
	}
}

func pascalCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func camelCase(name string) string { return name[:1] + pascalCase(name)[1:] }

func typeScriptDeclarations(a *api) string {
	var out, methods strings.Builder
	fmt.Fprintf(&out, "// %s\n// Times are RFC 3339 strings.\nimport type { CallOptions } from \"./index.js\";\n", notice)
	for _, record := range a.records {
		typeScriptInterface(&out, record, typeScript("%s[]"), "")
	}
	for _, o := range a.operations {
		request := record{pascalCase(o.name) + "Request", o.request}
		parameter := "request?: " + request.name
		if len(o.request) == 0 {
			parameter = "request?: Record<string, never>"
		} else if typeScriptInterface(&out, request, typeScript("readonly %s[]"), " | undefined"); o.request[0].required {
			parameter = "request: " + request.name
		}
		fmt.Fprintf(&methods, "  /** %s */\n  %s(%s, options?: CallOptions): Promise<%s>;\n", o.summary, camelCase(o.name), parameter, o.response)
	}
	fmt.Fprintf(&out, "\nexport class Operations {\n%s}\n", &methods)
	return out.String()
}

func typeScriptInterface(out *strings.Builder, r record, types notation, orUnset string) {
	fmt.Fprintf(out, "\nexport interface %s {\n", r.name)
	for _, field := range r.fields {
		if field.required {
			fmt.Fprintf(out, "  %s: %s;\n", field.name, types.of(field.schema))
		} else {
			fmt.Fprintf(out, "  %s?: %s%s;\n", field.name, types.of(field.schema), orUnset)
		}
	}
	out.WriteString("}\n")
}

func javaScriptMethods(a *api) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\nexport class Operations {\n", notice)
	for _, o := range a.operations {
		fmt.Fprintf(&out, "  %s(request, options) { return this.call(%q, request, options); }\n", camelCase(o.name), o.name)
	}
	return out.String() + "}\n"
}
