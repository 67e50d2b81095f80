package server_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/mcp"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/wire"
)

const shop = "git.example.com/acme/shop"

type site struct {
	*enginetest.World
	t       *testing.T
	handler http.Handler
	url     string
}

func serve(t *testing.T, options server.Options) site {
	t.Parallel()
	world := enginetest.Open(t)
	options.Engine, options.MCP = world.Engine, mcp.Handler
	handler := server.New(options)
	served := httptest.NewServer(handler)
	t.Cleanup(served.Close)
	return site{World: world, t: t, handler: handler, url: served.URL}
}

func (s site) token(name, role string, only ...string) string {
	return enginetest.Must(wire.CreateToken(s.t.Context(), s.Client, wire.CreateTokenRequest{Name: name, Role: role, Only: only}))(s.t).Secret
}

func (s site) dial(token string, caller afterword.Caller) *afterword.Client {
	return enginetest.Must(afterword.Dial(afterword.Remote{URL: s.url, Token: token, Patience: -1}, caller))(s.t)
}

// send makes a request, such as "POST /v1/list", with headers given in pairs.
func (s site) send(route, token, body string, headers ...string) (int, string) {
	method, path, _ := strings.Cut(route, " ")
	request := enginetest.Must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body)))(s.t)
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

func TestEachFaultGetsItsStatusAndItsCause(t *testing.T) {
	s := serve(t, server.Options{Hosts: []string{"memory.example.com"}})
	writer, reader := s.token("writer", "write"), s.token("reader", "read")
	for _, c := range []struct {
		route, token, body string
		headers            []string
		status             int
		words              string
	}{
		{"GET /healthz", "", "", []string{"Host", "balancer.example.com"}, 200, "ok"},
		{"POST /v1/list", reader, `{"project": "p"}`, nil, 200, `"notes":[]`},
		{"POST /v1/list", reader, `{"project": "p"}`, []string{"Host", "memory.example.com", "Origin", "https://memory.example.com"}, 200, "notes"},
		{"POST /v1/list", "", "{}", nil, 401, "a token is needed"},
		{"POST /mcp", "", "{}", nil, 401, "a token is needed"},
		{"GET /metrics", "", "", nil, 401, "a token is needed"},
		{"POST /v1/list", "awt_wrong", "{}", nil, 401, "wrong or was revoked"},
		{"POST /v1/list", reader, "{}", []string{"Host", "evil.example.com"}, 403, "evil.example.com"},
		{"POST /v1/list", reader, "{}", []string{"Origin", "http://evil.example.com"}, 403, "origin"},
		{"POST /v1/list", reader, "{}", []string{"Origin", "http://localhost:1"}, 403, "origin"},
		{"POST /v1/list", reader, "{}", []string{"Origin", "null"}, 403, "origin"},
		{"POST /v1/remember", reader, `{"project": "p", "text": "x"}`, nil, 403, "write role"},
		{"POST /v1/remember", writer, `{"project": "p", "text": "x", "scope": "global"}`, nil, 403, "admin role"},
		{"POST /v1/create_token", writer, `{"name": "x", "role": "admin"}`, nil, 403, "admin role"},
		{"POST /v1/list", reader, "{", nil, 400, "not valid JSON"},
		{"POST /v1/list", reader, "[]", nil, 400, "JSON object"},
		{"POST /v1/list", reader, `{"project": "p", "limit": "ten"}`, nil, 400, "limit"},
		{"POST /v1/list", reader, "{}", nil, 400, "names no project"},
		{"POST /v1/list", reader, `{"project": "p", "limt": 1}`, nil, 400, `did you mean \"limit\"`},
		{"POST /v1/list", reader, `{"projet": "p"}`, nil, 400, `no field \"projet\"`},
		{"POST /v1/update_run", writer, `{"project": "p", "usage": [{"token_input": 1}]}`, nil, 400, `did you mean \"tokens_input\"`},
		{"POST /v1/update_run", writer, `{"project": "p", "usage": [{"tokens_input": "1"}]}`, nil, 400, `\"usage.tokens_input\" must be a whole number`},
		{"POST /v1/list", reader, `{"project": "p", "colour": "red"}`, nil, 400, "upgrade the server"},
		{"POST /v1/list", reader, `{"caller": {"project": "p", "colour": "red"}}`, nil, 200, "notes"},
		{"POST /v1/show", reader, `{"project": "p", "id": "\u0000"}`, nil, 404, "no note"},
		{"POST /v1/wake", s.token("limited", "read", "only-this"), "{}", nil, 200, "wake: only-this"},
		{"POST /v1/wake", reader, `{"project": "inner", "caller": {"project": "outer"}}`, nil, 200, "wake: inner"},
		{"POST /v1/list", reader, `{"project": "https://git.example.com/acme/shop.git"}`, nil, 400, "host/owner/repo"},
		{"POST /v1/show", reader, `{"project": "p", "id": "n_x"}`, nil, 404, "n_x"},
		{"POST /v1/recal", reader, "{}", nil, 404, "did you mean"},
		{"GET /nowhere", reader, "", nil, 404, "no route"},
		{"GET /v1/list", reader, "", nil, 405, "takes POST"},
	} {
		if status, answer := s.send(c.route, c.token, c.body, c.headers...); status != c.status || !strings.Contains(answer, c.words) {
			t.Errorf("%s %s %v: got %d %s, want %d with %q", c.route, c.body, c.headers, status, answer, c.status, c.words)
		}
	}
	_, exposed := s.send("GET /metrics", reader, "")
	if !strings.Contains(exposed, `afterword_requests_total{route="/v1/remember",status="403"} 2`) || strings.Contains(exposed, "recal") {
		t.Errorf("the metrics are:\n%s", exposed)
	}
}

func TestLimitsOnSizeRateAndTime(t *testing.T) {
	s := serve(t, server.Options{Rate: 0.001})
	first, second := s.token("first", "write"), s.token("second", "write")
	huge := httptest.NewRequest(http.MethodPost, "http://localhost/v1/remember", io.MultiReader(strings.NewReader(strings.Repeat(" ", 32<<20+1))))
	huge.Header.Set("Authorization", "Bearer "+first)
	answer := httptest.NewRecorder()
	if s.handler.ServeHTTP(answer, huge); answer.Code != http.StatusRequestEntityTooLarge || !strings.Contains(answer.Body.String(), "32 MiB") {
		t.Errorf("a huge body got %d %s", answer.Code, answer.Body)
	}
	if status, body := s.send("POST /v1/whoami", first, ""); status != http.StatusTooManyRequests {
		t.Errorf("over the rate: %d %s", status, body)
	}
	if status, body := s.send("POST /v1/whoami", second, ""); status != http.StatusOK {
		t.Errorf("another token: %d %s", status, body)
	}
	hasty := httptest.NewServer(server.New(server.Options{Engine: s.Engine, Timeout: time.Nanosecond}))
	defer hasty.Close()
	s.url = hasty.URL
	if status, body := s.send("POST /v1/whoami", second, ""); status != http.StatusServiceUnavailable || !strings.Contains(body, "limit of 1ns") {
		t.Errorf("out of time: %d %s", status, body)
	}
}

func TestADocumentFullOfMarkupFitsInARequest(t *testing.T) {
	s := serve(t, server.Options{})
	request := wire.SyncDocumentsRequest{Documents: []wire.DocumentText{{Path: "page.html", Text: strings.Repeat("<&>\n", wire.MaxDocument/4)}}}
	// A reader's request is refused only once it has arrived whole, which spares storing it.
	enginetest.Refused(wire.SyncDocuments(t.Context(), s.dial(s.token("reader", "read"), s.Caller()), request))(t, afterword.Forbidden, "write role")
}

func TestTheTokenNamesTheAuthorAndPreferencesArePersonal(t *testing.T) {
	s := serve(t, server.Options{})
	caller := s.Caller()
	caller.Actor = "someone else"
	first, second := s.dial(s.token("first", "write"), caller), s.dial(s.token("second", "write"), caller)
	liking := afterword.Draft{Kind: afterword.KindPreference, Text: "Report in basis points"}
	if note := enginetest.Must(first.Remember(t.Context(), liking))(t).Note; note.Source.Actor != "first" {
		t.Errorf("the author is %q", note.Source.Actor)
	}
	briefed := func(client *afterword.Client) int {
		return len(enginetest.Must(client.Brief(t.Context(), afterword.BriefRequest{Task: "report in basis points"}))(t).Notes)
	}
	if briefed(first) != 1 || briefed(second) != 0 {
		t.Error("a preference is not briefed to its author alone")
	}
	if enginetest.Must(second.Remember(t.Context(), liking))(t); briefed(second) != 1 {
		t.Error("the same preference of a second person is not briefed to them")
	}
	enginetest.Must(wire.RevokeToken(t.Context(), s.Client, wire.RevokeTokenRequest{Name: "first"}))(t)
	enginetest.Refused(first.List(t.Context(), afterword.ListRequest{}))(t, afterword.Unauthorized, "revoked")
}

// TestALimitedTokenLearnsNothingOfOtherProjects calls every operation, so that a new one cannot be forgotten.
func TestALimitedTokenLearnsNothingOfOtherProjects(t *testing.T) {
	s := serve(t, server.Options{})
	const hidden = "quokkaburrow"
	note := s.Note(afterword.Draft{Text: "The codename is " + hidden, Files: []string{"main.go"}})
	s.Note(afterword.Draft{Text: "The org's codename is " + hidden, Scope: afterword.ScopeOrg, Kind: afterword.KindConstraint})
	run := enginetest.Must(s.StartRun(t.Context(), afterword.StartRunRequest{Task: "rename " + hidden}))(t).Run
	enginetest.Must(s.AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: hidden}))(t)
	before, token := exportOf(t, s.Client), s.token("outsider", "admin", "elsewhere")

	own := fmt.Sprintf(`{"project": "elsewhere", "org": "git.example.com/acme", "checkout": {"remote": %q}`, shop)
	for _, operation := range engine.Operations() {
		for _, id := range []string{note.ID, run.ID} {
			fields := fmt.Sprintf(`"id": %q, "run": %[1]q, "query": "codename", "task": "codename main.go", "text": "x", "verdict": "harmful", "status": "failed",
				"other": %q, "all_projects": true, "names": ["notes", "runs", "journal"], "name": "x", "role": "admin"`, id, shop)
			request := reflect.New(operation.Request).Interface()
			_ = json.Unmarshal([]byte("{"+fields+"}"), request) // it takes the fields that fit
			for _, caller := range []string{own + "}", own + fmt.Sprintf(`, "run": %q}`, run.ID)} {
				var who afterword.Caller
				var answer json.RawMessage
				err := cmp.Or(json.Unmarshal([]byte(caller), &who), s.dial(token, who).Call(t.Context(), operation.Name, request, &answer))
				if said := fmt.Sprint(string(answer), err); strings.Contains(said, hidden) || strings.Contains(said, "JSON") {
					t.Errorf("%s gave %s", operation.Name, said)
				}
			}
			if status, answer := s.send("POST /v1/"+operation.Name, token, fmt.Sprintf(`{"project": %q}`, shop)); status != http.StatusForbidden {
				t.Errorf("%s in the other project: %d %s", operation.Name, status, answer)
			}
		}
	}
	if exportOf(t, s.Client) != before {
		t.Error("the other project changed")
	}
	outsider := s.dial(token, afterword.Caller{Project: "elsewhere"})
	enginetest.Refused(outsider.Remember(t.Context(), afterword.Draft{Text: "x", Scope: afterword.ScopeGlobal}))(t, afterword.Forbidden, "limited")
	enginetest.Refused(wire.CreateToken(t.Context(), outsider, wire.CreateTokenRequest{Name: "y", Role: "read"}))(t, afterword.Forbidden, "limited")
}

func TestARetriedWriteIsAppliedOnce(t *testing.T) {
	s := serve(t, server.Options{})
	token := s.token("writer", "write")
	var lost atomic.Bool
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if lost.CompareAndSwap(false, true) {
			s.handler.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler) // it commits, and the answer never arrives
		}
		s.handler.ServeHTTP(w, r)
	}))
	defer flaky.Close()
	client := enginetest.Must(afterword.Dial(afterword.Remote{URL: flaky.URL, Token: token, Patience: time.Minute}, s.Caller()))(t)
	if entry := enginetest.Must(client.AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: "once"}))(t).Entry; entry.ID != 1 {
		t.Errorf("the retry made journal#%d", entry.ID)
	}

	line := fmt.Sprintf(`{"project": %q, "text": "side by side"}`, shop)
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if status, answer := s.send("POST /v1/append_journal", token, line, "Idempotency-Key", "k"); !strings.Contains(answer, `"id":2`) {
				t.Errorf("got %d %s", status, answer)
			}
		})
	}
	racers.Wait()
	for _, other := range []string{strings.Replace(line, "side by", "back to", 1), strings.Replace(line, shop, "elsewhere", 1)} {
		if status, _ := s.send("POST /v1/append_journal", token, other, "Idempotency-Key", "k"); status != http.StatusConflict {
			t.Errorf("the same key for %s got %d", other, status)
		}
	}
	enginetest.Must(s.Purge(t.Context(), afterword.PurgeRequest{ID: "journal#2"}))(t)
	if _, answer := s.send("POST /v1/append_journal", token, line, "Idempotency-Key", "k"); !strings.Contains(answer, "applied already") {
		t.Errorf("after a purge, the retry got %s", answer)
	}
	if total := enginetest.Must(s.ReadJournal(t.Context(), afterword.ReadJournalRequest{}))(t).Total; total != 2 {
		t.Errorf("the journal has %d lines", total)
	}
}

func TestMCPActsAsTheTokenInTheProjectOfTheURL(t *testing.T) {
	s := serve(t, server.Options{})
	remember := func(token string) string {
		const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "remember", "arguments": {"text": "Invoices round half to even"}}}`
		_, answer := s.send("POST /mcp?project="+shop, token, call, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
		return answer
	}
	if answer := remember(s.token("reader", "read")); !strings.Contains(answer, "write role") {
		t.Errorf("a reader got %s", answer)
	}
	answer := remember(s.token("agent", "write"))
	if notes := enginetest.Must(s.List(t.Context(), afterword.ListRequest{}))(t).Notes; len(notes) != 1 || notes[0].Source.Actor != "agent" {
		t.Errorf("after %s the notes are %+v", answer, notes)
	}
}

func TestOpenAPIDescribesEveryOperationAndDanglesNowhere(t *testing.T) {
	s := serve(t, server.Options{})
	_, text := s.send("GET /openapi.json", s.token("reader", "read"), "")
	var document struct {
		Paths      map[string]any
		Components struct {
			Schemas map[string]struct{ Required []string }
		}
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	for _, operation := range engine.Operations() {
		if document.Paths["/v1/"+operation.Name] == nil {
			t.Errorf("%s is missing", operation.Name)
		}
	}
	for _, reference := range strings.Split(text, `"#/components/schemas/`)[1:] {
		name, _, _ := strings.Cut(reference, `"`)
		if _, ok := document.Components.Schemas[name]; !ok {
			t.Errorf("%s is not defined", name)
		}
	}
	for name, want := range map[string]string{"Draft": "text", "Usage": "", "Changes": "", "LinkRequest": "from to", "AckMessageRequest": "id", "Edge": "from to relation"} {
		if required := strings.Join(document.Components.Schemas[name].Required, " "); required != want {
			t.Errorf("%s requires %q, want %q", name, required, want)
		}
	}
}

func TestATokenCanBeLimitedToAProjectThatIsListedUnderItsFolder(t *testing.T) {
	s := serve(t, server.Options{})
	ours := afterword.Caller{Checkout: afterword.Checkout{Folder: "/src/tool", RootCommit: "aaaa"}}
	enginetest.Must(s.As(ours).Remember(t.Context(), afterword.Draft{Text: "Invoices round half to even"}))(t)
	token := s.token("limited", "read", "/src/tool")
	if listed := enginetest.Must(s.dial(token, ours).List(t.Context(), afterword.ListRequest{}))(t); listed.Total != 1 {
		t.Errorf("it sees %d notes", listed.Total)
	}
	another := afterword.Caller{Checkout: afterword.Checkout{Folder: "/src/tool", RootCommit: "bbbb"}}
	enginetest.Refused(s.dial(token, another).List(t.Context(), afterword.ListRequest{}))(t, afterword.Forbidden, `does not reach the project "/src/tool"`)
}

func TestAReadTokenMayAskWhatAWriteWouldDo(t *testing.T) {
	s := serve(t, server.Options{})
	reader := s.dial(s.token("reader", "read"), s.Caller())
	request := wire.LearnRequest{Findings: []wire.Finding{{Draft: afterword.Draft{Text: "Invoices round half to even"}}}}
	enginetest.Refused(wire.Learn(t.Context(), reader, request))(t, afterword.Forbidden, "write role")
	request.DryRun = true
	if outcome := enginetest.Must(wire.Learn(t.Context(), reader, request))(t).Results[0].Outcome; outcome != wire.Created {
		t.Errorf("the outcome is %s", outcome)
	}
	if projects := enginetest.Must(s.ListProjects(t.Context()))(t).Projects; len(projects) != 0 {
		t.Errorf("the dry run stored %+v", projects)
	}
}

func TestOnlyAnAdminImportsUnderOtherNames(t *testing.T) {
	s := serve(t, server.Options{})
	ctx := t.Context()
	enginetest.Must(s.StartCampaign(ctx, afterword.StartCampaignRequest{Name: "speed"}))(t)
	enginetest.Must(s.AddIdea(ctx, afterword.AddIdeaRequest{Title: "Cache it", Family: "caching"}))(t)
	enginetest.Must(s.AddCandidate(ctx, afterword.AddCandidateRequest{Verdict: "keep"}))(t)
	enginetest.Must(s.AppendJournal(ctx, afterword.AppendJournalRequest{Text: "Began"}))(t)
	enginetest.Must(s.SendMessage(ctx, afterword.SendMessageRequest{Text: "Stop at noon"}))(t)
	enginetest.Must(s.StartRun(ctx, afterword.StartRunRequest{Task: "Go faster"}))(t)
	enginetest.Must(s.Link(ctx, afterword.LinkRequest{From: "a.go", To: "b.go"}))(t)
	s.Note(afterword.Draft{Text: "Invoices round half to even"})
	file := exportOf(t, s.Client)
	for role, stranger := range map[string]string{"write": `"dev"`, "admin": `"admin"`} {
		other := enginetest.Open(t)
		importer := other.Holder(op.Principal{Name: role, Role: op.Role(role)})
		for _, want := range []int{8, 0} {
			if added := enginetest.Must(importer.Import(ctx, strings.NewReader(file), afterword.ImportOptions{}))(t).Added; added != want {
				t.Errorf("%s added %d records, want %d", role, added, want)
			}
		}
		if stored := exportOf(t, other.Client); strings.Contains(stored, stranger) {
			t.Errorf("after an import by %s, %s is an author in:\n%s", role, stranger, stored)
		}
	}
}

func exportOf(t *testing.T, client *afterword.Client) string {
	var dump strings.Builder
	if err := client.Export(t.Context(), &dump, afterword.ExportRequest{}); err != nil {
		t.Fatal(err)
	}
	return dump.String()
}

func TestTheGoClientNamesWhatWentWrong(t *testing.T) {
	s := serve(t, server.Options{})
	client := s.dial(s.token("writer", "write"), s.Caller())
	enginetest.Refused(afterword.Dial(afterword.Remote{URL: s.url + "/?token=x"}, s.Caller()))(t, afterword.Invalid, "no query")
	enginetest.Refused(client.Remember(t.Context(), afterword.Draft{Text: strings.Repeat("x", 33<<20)}))(t, afterword.Invalid, "32 MiB")
	enginetest.Refused(client.AddCandidate(t.Context(), afterword.AddCandidateRequest{Value: new(math.NaN())}))(t, afterword.Invalid, "NaN is not a finite")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.List(ended, afterword.ListRequest{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}

func TestFailedRunsCannotWearDownARuleThatTheirTokenMayNotChange(t *testing.T) {
	s := serve(t, server.Options{})
	global := s.Note(afterword.Draft{Text: "Never log card numbers", Kind: afterword.KindConstraint, Scope: afterword.ScopeGlobal})
	own := s.Note(afterword.Draft{Text: "Invoices round half to even"})
	client := s.dial(s.token("agent", "write", shop), s.Caller())
	run := enginetest.Must(client.StartRun(t.Context(), afterword.StartRunRequest{Task: "Fix the cart"}))(t).Run
	report := afterword.RunReport{Used: []string{global.ID, own.ID}}
	enginetest.Must(client.FinishRun(t.Context(), afterword.FinishRunRequest{ID: run.ID, Status: afterword.RunFailed, RunReport: report}))(t)
	if got := fmt.Sprint(s.Get(global.ID).Confidence, s.Get(own.ID).Confidence); got != "1 0.85" {
		t.Errorf("the global note and the project's have the confidence %s", got)
	}
}
