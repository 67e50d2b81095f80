package compat

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/cli"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
)

// withoutJSON are the commands that print no JSON object of their own. Every other one must be in the tour.
var withoutJSON = []string{"hook", "mcp", "serve", "ui", "export"}

// tour is what testdata/tour.txtar saw and left.
type tour struct {
	output, hooks, sql listing
	home, export       string
	visited            map[string]bool
}

func takeTour(t *testing.T) *tour {
	seen := &tour{output: listing{}, hooks: listing{}, sql: listing{}, home: t.TempDir(), visited: map[string]bool{}}
	// A receiver that is down leaves events in the store.
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer receiver.Close()
	gitHub := httptest.NewServer(http.HandlerFunc(emptyGitHub))
	defer gitHub.Close()
	models := map[string]string{"acme/small": embedtest.Static(t, []string{"cart", "basket"}, []string{"invoices"})}
	play(t, "tour.txtar", seen.home, scriptCommands{
		"aw": seen.command, "hooks": seen.installedHooks, "columns": seen.columns, "operate": seen.operate,
		"keep": func(ts *testscript.TestScript, _ bool, _ []string) { seen.export = ts.ReadFile("stdout") },
		"expand": func(ts *testscript.TestScript, _ bool, args []string) {
			_, _ = ts.Stdout().Write([]byte(strings.ReplaceAll(ts.ReadFile(args[0]), "$RECEIVER", receiver.URL)))
		},
	}, "HF_ENDPOINT="+embedtest.Hub(t, models, nil), "GITHUB_API_URL="+gitHub.URL, "GH_TOKEN=unused")

	eachCommand(cli.Root(), func(command *cobra.Command) {
		if name := nameOf(command); !command.HasSubCommands() && !seen.visited[name] && !slices.Contains(withoutJSON, name) {
			t.Errorf("the JSON of %q is unchecked: add the line `aw %s …` to internal/compat/testdata/tour.txtar", name, name)
		}
	})
	return seen
}

func emptyGitHub(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/runs") {
		_, _ = w.Write([]byte(`{"workflow_runs": []}`))
	} else {
		_, _ = w.Write([]byte(`[]`))
	}
}

func nameOf(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), "afterword ")
}

// command runs afterword with --json, and lists the fields that it prints.
func (seen *tour) command(ts *testscript.TestScript, _ bool, args []string) {
	command, _, err := cli.Root().Find(args)
	ts.Check(err)
	ts.Check(ts.Exec("afterword", append([]string{"--json"}, args...)...))
	var printed map[string]any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &printed))
	seen.visited[nameOf(command)] = true
	seen.output.addFields(nameOf(command)+" ", printed, true)
}

// addFields lists the fields in a JSON value. With foldNotes, a note is one line and the fields that it has besides.
func (l listing) addFields(path string, value any, foldNotes bool) {
	switch value := value.(type) {
	case map[string]any:
		if id, _ := value["id"].(string); foldNotes && strings.HasPrefix(id, "n_") && value["source"] != nil {
			l.addf("%s Note", path)
			for _, field := range reflect.VisibleFields(reflect.TypeFor[afterword.Note]()) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				delete(value, name)
			}
		}
		for key, field := range value {
			if strings.Contains(key, " ") {
				key = "*" // words for people, not the name of a field
			}
			l.addFields(path+"."+key, field, foldNotes)
		}
	case []any:
		l.addf("%s list", path)
		for _, element := range value {
			l.addFields(path+"[]", element, foldNotes)
		}
	case string:
		l.addf("%s string", path)
	case float64:
		l.addf("%s number", path)
	case bool:
		l.addf("%s boolean", path)
	default:
		l.addf("%s null", path)
	}
}

// installedHooks lists the commands that setup wrote into an agent's settings: hooks AGENT FILE.
func (seen *tour) installedHooks(ts *testscript.TestScript, _ bool, args []string) {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &settings))
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				seen.hooks.addf("%s %s runs afterword %s", args[0], event, regexp.MustCompile(`\bhook .*`).FindString(hook.Command))
			}
		}
	}
}

// columns lists the tables of `afterword sql`.
func (seen *tour) columns(ts *testscript.TestScript, _ bool, tables []string) {
	for _, table := range tables {
		var result struct{ Columns []string }
		ts.Check(ts.Exec("afterword", "--json", "sql", "SELECT * FROM "+table))
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
		for i, column := range result.Columns {
			seen.sql.addf("%s %02d %s", table, i+1, column) // SELECT * makes the order public
		}
	}
}

// operate calls an operation as a client of the server would, with a key for retries: operate NAME JSON.
func (seen *tour) operate(ts *testscript.TestScript, _ bool, args []string) {
	now, err := time.Parse(time.RFC3339, ts.Getenv("AFTERWORD_NOW"))
	ts.Check(err)
	store, err := engine.Open(engine.Options{Store: filepath.Join(seen.home, storeFile), Now: func() time.Time { return now }})
	ts.Check(err)
	defer store.Close()
	_, err = store.Invoke(context.Background(), engine.Invocation{
		Principal: op.Owner(), Caller: afterword.Caller{Actor: "dev", Checkout: afterword.Checkout{Remote: "git.example.com/acme/shop"}},
		Operation: args[0], Body: []byte(args[1]), Key: args[0],
	})
	ts.Check(err)
}

func recordFields(t *testing.T, export string) listing {
	l := listing{}
	for _, record := range decodeLines(t, export) {
		l.addFields(record["record"].(string)+" ", record, false)
	}
	return l
}

func decodeLines(t *testing.T, export string) (records []map[string]any) {
	for line := range strings.Lines(export) {
		var record map[string]any
		check(t, json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}
