package compat

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/cli"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/mcp"
	"github.com/afterword/afterword/internal/server"
)

func eachCommand(command *cobra.Command, visit func(*cobra.Command)) {
	visit(command)
	for _, child := range command.Commands() {
		eachCommand(child, visit)
	}
}

func commands() listing {
	l, root := listing{}, cli.Root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	eachCommand(root, func(command *cobra.Command) {
		l[command.CommandPath()] = true
		for _, alias := range command.Aliases {
			l.addf("%s %s", command.Parent().CommandPath(), alias)
		}
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			short := ""
			if flag.Shorthand != "" {
				short = ", short -" + flag.Shorthand
			}
			l.addf("%s --%s %s%s", command.CommandPath(), flag.Name, flag.Value.Type(), short)
		})
	})
	return l
}

// schema is the part of JSON Schema that the tools and the OpenAPI document use.
type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Format     string
	Enum       []string
	Required   []string
	Properties map[string]schema
	Items      *schema
	Values     json.RawMessage `json:"additionalProperties"`
	AnyOf      []schema
	AllOf      []schema
}

func reread[T any](t testing.TB, value any) (result T) {
	t.Helper()
	check(t, json.Unmarshal(enginetest.Must(json.Marshal(value))(t), &result))
	return result
}

// endings are what a property's line ends with. Only the case that a program can come to rely on has one.
type endings struct{ required, optional string }

// addSchema lists a value and all within it.
func (l listing) addSchema(name string, s schema, suffix string, end endings) {
	var values schema
	switch {
	case s.Ref != "":
		l.addf("%s %s%s", name, path.Base(s.Ref), suffix)
	case s.Items != nil:
		l.addSchema(name+"[]", *s.Items, suffix, end)
	case json.Unmarshal(s.Values, &values) == nil:
		l.addSchema(name+".*", values, suffix, end)
	case len(s.AnyOf)+len(s.AllOf) > 0:
		for _, part := range slices.Concat(s.AnyOf, s.AllOf) {
			l.addSchema(name, part, suffix, end)
		}
	case s.Format != "":
		l.addf("%s %s%s", name, s.Format, suffix)
	case s.Type == nil:
		l.addf("%s any%s", name, suffix)
	default:
		l.addf("%s %v%s", name, s.Type, suffix)
	}
	for _, value := range s.Enum {
		l.addf("%s may be %s", name, value)
	}
	for key, property := range s.Properties {
		if slices.Contains(s.Required, key) {
			l.addSchema(name+"."+key, property, end.required, end)
		} else {
			l.addSchema(name+"."+key, property, end.optional, end)
		}
	}
}

func tools(t *testing.T) listing {
	served := httptest.NewServer(mcp.Handler("test", func(*http.Request) *afterword.Client { return nil }))
	defer served.Close()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session := enginetest.Must(client.Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: served.URL}, nil))(t)
	defer session.Close()
	l := listing{}
	for _, tool := range enginetest.Must(session.ListTools(t.Context(), nil))(t).Tools {
		arguments := reread[schema](t, tool.InputSchema)
		l.addSchema(tool.Name, arguments, "", endings{optional: ", optional"})
		// One line, so that a new required argument shows as a change.
		l.addf("%s requires %v", tool.Name, slices.Sorted(slices.Values(arguments.Required)))
	}
	return l
}

func routes(t *testing.T) listing {
	type body struct {
		Content map[string]struct{ Schema schema }
	}
	document := reread[struct {
		Components struct{ Schemas map[string]schema }
		Paths      map[string]struct {
			Post struct {
				RequestBody body
				Responses   map[string]body
			}
		}
	}](t, server.OpenAPI("test"))

	l := listing{}
	for route := range findInSource(t, "internal/server", `\.Handle(?:Func)?\("([^"]+)"`) {
		l.addf("route %s", route)
	}
	for _, operation := range engine.Operations() {
		post := document.Paths["/v1/"+operation.Name].Post
		l.addf("operation %s needs the role %s", operation.Name, operation.Role)
		l.addSchema("operation "+operation.Name+" takes", post.RequestBody.Content["application/json"].Schema.AllOf[0], "", endings{})
		l.addSchema("operation "+operation.Name+" returns", post.Responses["200"].Content["application/json"].Schema, "", endings{required: ", always"})
	}
	for name, each := range document.Components.Schemas {
		l.addSchema("schema "+name, each, "", endings{required: ", always"})
	}
	for _, event := range op.EventTypes() {
		l.addf("webhook %s", event)
	}
	maps.Copy(l, serverMetrics(t))
	return l
}

func serverMetrics(t *testing.T) listing {
	world := enginetest.Open(t)
	var token struct {
		Secret string `json:"token"`
	}
	check(t, world.Call(t.Context(), "create_token", map[string]string{"name": "metrics", "role": "admin"}, &token))
	request, response := httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token.Secret)
	server.New(server.Options{Engine: world.Engine}).ServeHTTP(response, request)
	l := listing{}
	for _, match := range regexp.MustCompile(`# TYPE (.*)`).FindAllStringSubmatch(response.Body.String(), -1) {
		l.addf("metric %s", strings.TrimSpace(match[1]))
	}
	return l
}
