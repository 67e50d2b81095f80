package pilot

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
)

// Nobody can be asked to repair one row of a database, so whatever was read must be fit to store.
func mustImport(t *testing.T, client *afterword.Client, data *Data) {
	t.Helper()
	for _, note := range data.Notes {
		if note.Text == "" || len(note.Projects) == 0 {
			t.Errorf("got %+v", note)
		}
	}
	for again := range 2 {
		result, err := Import(t.Context(), client, data, func(string) (afterword.Caller, bool) { return afterword.Caller{}, false })
		if err != nil || again == 1 && result.Added > 0 {
			t.Fatalf("import %d gave %+v, %v", again+1, result, err)
		}
	}
}

func TestEverySpellingOfATimeIsTheSameInstant(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"2026-12-15 10:51:00", "2026-12-15T11:51:00+01:00", "2026-12-15T11:51:00.000+0100", "2026-12-15 11:51:00 +0100 CET m=+0.01"} {
		if got := parseTime(text); !got.Equal(time.Date(2026, 12, 15, 10, 51, 0, 0, time.UTC)) {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

// fromRows has one row in each table, whose columns of one sort share a value.
func fromRows(id, text, project, number, at string) *Data {
	r := row{"scope": "org", "status": "failed"}
	for columns, value := range map[string]string{
		"id pattern_id execution_id task_id": id,
		"task_title task_description title description content context examples model_name commit_sha task_branch pr_url": text,
		"project_path project_id": project,
		"duration_ms tokens_input tokens_output files_changed lines_added estimated_cost_usd confidence occurrences": number,
		"created_at completed_at": at,
	} {
		for column := range strings.FieldsSeq(columns) {
			r[column] = value
		}
	}
	return assemble(map[string][]row{"executions": {r}, "cross_patterns": {r}, "pattern_projects": {r}, "pattern_feedback": {r}, "memories": {r}}, nil, nil)
}

func TestOverlongValuesAreCut(t *testing.T) {
	t.Parallel()
	long, client := strings.Repeat("long/", 8000)+"a.go", enginetest.Open(t).Client
	mustImport(t, client, fromRows(long, long, long, "1", ""))
	mustImport(t, client, fromRows("e1", "category:"+long, "acme/mill", "1", ""))
}

func FuzzRowsCanBeImported(f *testing.F) {
	f.Add("e1", "Retry the uploads", "/gone/mill", "0.25", "2026-12-15 11:52:46.5 +0100 CET m=+0.01")
	f.Add("", "", "", "", "")
	f.Add("e2", "a/b.go", "mill", "NaN", "0000-01-01T00:00:00+01:00")
	f.Add("\x00", "\x01", " ", "1e300", "9999-12-31T23:59:59-01:00")
	f.Add("e3", "category:lint", "acme/mill", "Inf", "2026-12-15T10:51:00+0100")
	client := enginetest.Open(f).Client // making a store costs more than all the rest
	f.Fuzz(func(t *testing.T, id, text, project, number, at string) {
		mustImport(t, client, fromRows(id, text, project, number, at))
	})
}

func FuzzJSONFilesCanBeImported(f *testing.F) {
	for _, name := range []string{patternsFile, graphFile} {
		f.Add(string(enginetest.Must(os.ReadFile("testdata/" + name))(f)))
	}
	f.Add(`[{"id":"a","type":"pitfall","title":"t","relations":["a","b"` + strings.Repeat(`,"c"`, 300) + `]},{"id":"b","type":"file","title":"x.go"},
		{"id":"c","type":"topic","title":"` + strings.Repeat("long ", 300) + `"}]`)
	client := enginetest.Open(f).Client
	f.Fuzz(func(t *testing.T, text string) {
		var patterns []pattern
		var nodes []node
		if json.Unmarshal([]byte(text), &patterns) == nil && json.Unmarshal([]byte(text), &nodes) == nil {
			mustImport(t, client, assemble(nil, patterns, nodes))
		}
	})
}
