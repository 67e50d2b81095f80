package main

import (
	"fmt"
	"strings"
)

func python(list, recordPrefix string) notation {
	return notation{
		scalars: map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None", "": "object"},
		list:    list, mapping: "dict[str, %s]", recordPrefix: recordPrefix,
	}
}

func pythonTypes(a *api) string {
	var out strings.Builder
	fmt.Fprintf(&out, `# %s
"""The shapes of the dictionaries that the server takes and returns. Times are RFC 3339 strings."""

from typing import NotRequired, TypedDict
`, notice)
	types := python("list[%s]", "")
	for _, record := range a.records {
		fmt.Fprintf(&out, "\n\nclass %s(TypedDict):\n", record.name)
		for _, field := range record.fields {
			written := types.of(field.schema)
			if !field.required {
				written = "NotRequired[" + written + "]"
			}
			fmt.Fprintf(&out, "    %s: %s\n", field.name, written)
		}
	}
	return out.String()
}

func pythonMethods(a *api) string {
	var out strings.Builder
	fmt.Fprintf(&out, `# %s
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

from afterword import types


class Operations(ABC):
    @abstractmethod
    def call(
        self, operation: str, request: Mapping[str, object] | None = None, *, idempotency_key: str | None = None
    ) -> dict[str, Any]: ...
`, notice)
	for _, operation := range a.operations {
		pythonMethod(&out, operation)
	}
	return out.String()
}

func pythonMethod(out *strings.Builder, o operation) {
	types := python("Sequence[%s]", "types.")
	parameters, keywords, entries, key := []string{"self"}, []string{"*"}, "", ""
	for _, field := range o.request {
		if parameter := field.name + ": " + types.of(field.schema); field.required {
			parameters = append(parameters, parameter)
		} else if field.name == "task" && !o.request[0].required { // as in `afterword brief TASK`
			parameters = append(parameters, parameter+" | None = None")
		} else {
			keywords = append(keywords, parameter+" | None = None")
		}
		entries += fmt.Sprintf("\n            %q: %s,", field.name, field.name)
	}
	if o.writes {
		keywords, key = append(keywords, "idempotency_key: str | None = None"), ", idempotency_key=idempotency_key"
	}
	if len(keywords) > 1 {
		parameters = append(parameters, keywords...)
	}
	if entries != "" {
		entries += "\n        "
	}
	fmt.Fprintf(out, `
    def %[1]s(
        %[2]s,
    ) -> types.%[3]s:
        """%[4]s"""
        request: dict[str, object] = {%[5]s}
        response = self.call(%[1]q, request%[6]s)
        return cast("types.%[3]s", response)
`, o.name, strings.Join(parameters, ",\n        "), o.response, o.summary, entries, key)
}
